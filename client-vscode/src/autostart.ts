/** Starts the server when there is memory in sight, and not for other Markdown. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { isInside, isStoreFile, isTopicFile } from "./paths";
import type { Server } from "./server";
import { topicFolders } from "./settings";

const MARKERS = [
  "CLAUDE.local.md",
  "memory/registers",
  "memory/archive",
  "memory/daily",
  "memory/.recall",
  ".claude/memory",
];
const NESTED_STORE = "{**/CLAUDE.local.md,**/memory/registers/*.md}";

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
  if (isStoreFile(file) || isTopicFile(file) || topicFolders().some((folder) => isInside(folder, file))) return true;
  // Claude Code's folder can be moved anywhere, and is then known by its index.
  return !vscode.workspace.getWorkspaceFolder(uri) && existsSync(path.join(path.dirname(file), "MEMORY.md"));
}

async function workspaceHoldsMemory(): Promise<boolean> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.some(({ uri }) => MARKERS.some((marker) => existsSync(path.join(uri.fsPath, marker))))) return true;
  return folders.length > 0 && (await vscode.workspace.findFiles(NESTED_STORE, "**/node_modules/**", 1)).length > 0;
}
