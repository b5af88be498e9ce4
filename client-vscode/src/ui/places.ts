/** Where the user is in the editor, and going somewhere else. */

import * as vscode from "vscode";
import { contractHome } from "../paths";
import { documentAt, hasChangedOnDisk, reloadIfActive } from "./documents";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

export function activeFile(): string | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document.fileName;
}

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(({ input }) => input instanceof vscode.TabInputText && String(input.uri) === String(uri));
}

export function displayPath(file: string): string {
  const uri = vscode.Uri.file(file);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder) return contractHome(file);
  return folder.uri.fsPath === uri.fsPath ? folder.name : vscode.workspace.asRelativePath(uri);
}

/** `line` counts from 1, in the file as it is now. */
export async function goTo(file: string, line: number, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const [uri, selection] = [vscode.Uri.file(file), new vscode.Range(line - 1, 0, line - 1, 0)];
  // Unlike showTextDocument, this lets the document close with its tab. Later changes then go to the disk.
  const open = () => vscode.commands.executeCommand("vscode.open", uri, { selection, ...options });
  const document = documentAt(file);
  const isStale = document && (await hasChangedOnDisk(document));
  await open();
  if (!isStale) return;
  // VS Code has put the cursor in the old text, and the reload moves it.
  await reloadIfActive(file);
  await open();
}
