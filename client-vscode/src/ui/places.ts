/** Names a place in a file, and goes there. */

import { existsSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { contractHome } from "../paths";

export function displayPath(file: string): string {
  const uri = vscode.Uri.file(file);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder) return contractHome(file);
  return folder.uri.fsPath === uri.fsPath ? folder.name : vscode.workspace.asRelativePath(uri);
}

/** A message with its paths from the workspace folder, if there is just one, or else from the home. */
export function withShortPaths(message: string): string {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  const shorten = (text: string, folder: string, to: string) =>
    ` ${text}`.replaceAll(` ${folder}${path.sep}`, () => ` ${to}`).slice(1);
  return shorten(first && !second ? shorten(message, first.uri.fsPath, "") : message, os.homedir(), `~${path.sep}`);
}

/** `line` counts from 1. */
export async function goTo(file: string, line: number, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  // Unlike showTextDocument, this lets the document close with its tab. Later changes then go to the disk.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), { selection, ...options });
}

/** Saving in the tab of a file that was moved or removed would bring it back. Says whether any tab was closed. */
export async function closeTabsOfMoved(files: string[]): Promise<boolean> {
  const gone = new Set(files.filter((file) => !existsSync(file)).map((file) => vscode.Uri.file(file).fsPath));
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input, isDirty }) => !isDirty && input instanceof vscode.TabInputText && gone.has(input.uri.fsPath));
  return tabs.length > 0 && vscode.window.tabGroups.close(tabs, true);
}
