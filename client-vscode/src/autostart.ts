/** Starts the server when there is memory in sight, and not for other Markdown. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { GLOBS, isBesideIndex, MARKERS, memoryAt } from "./hosts";
import { isInside } from "./paths";
import type { Server } from "./server";
import { topicFolders } from "./settings";

export function startWhenNeeded(server: Server): vscode.Disposable {
  const onDocument = (document: vscode.TextDocument) => {
    if (server.state === "idle" && isMemory(document.uri)) server.start();
  };
  const onFolders = async () => {
    if (server.state === "idle" && (await workspaceHoldsMemory())) server.start();
  };
  vscode.workspace.textDocuments.forEach(onDocument);
  void onFolders();
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidChangeWorkspaceFolders(onFolders),
  );
}

function isMemory(uri: vscode.Uri): boolean {
  const file = uri.fsPath;
  if (uri.scheme !== "file" || path.extname(file).toLowerCase() !== ".md") return false;
  if (memoryAt(file) || topicFolders().some((folder) => isInside(folder, file))) return true;
  // A project may have a file with an index's name for another purpose.
  return !vscode.workspace.getWorkspaceFolder(uri) && isBesideIndex(file);
}

async function workspaceHoldsMemory(): Promise<boolean> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.some(({ uri }) => MARKERS.some((marker) => existsSync(path.join(uri.fsPath, marker))))) return true;
  const anyGlob = `{${GLOBS.join(",")}}`;
  return folders.length > 0 && (await vscode.workspace.findFiles(anyGlob, "**/node_modules/**", 1)).length > 0;
}
