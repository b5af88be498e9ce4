/** Names a place in a file, and goes there. */

import * as vscode from "vscode";
import { contractHome } from "../paths";

export function displayPath(file: string): string {
  const uri = vscode.Uri.file(file);
  return vscode.workspace.getWorkspaceFolder(uri) ? vscode.workspace.asRelativePath(uri) : contractHome(file);
}

/** `line` counts from 1. */
export async function goTo(file: string, line: number, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  // Unlike showTextDocument, this lets the document close with its tab. Later changes then go to the disk.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), { selection, ...options });
}
