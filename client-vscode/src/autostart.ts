/** Starts the server when there is memory in sight, and leaves other projects alone. */

import * as path from "node:path";
import * as vscode from "vscode";
import { GLOBS, isBesideIndex, memoryAt } from "./hosts";
import { isInside } from "./paths";
import { hasMemory, holdsMarkdown, userFileNamesFolders } from "./presence";
import { workspaceFolders } from "./project";
import type { Server } from "./server";
import { topicFolders } from "./settings";

/** An assistant may save a project's first memory at any time, in a folder that VS Code does not watch. */
const LOOK_AGAIN_MS = 15_000;

export function startWhenNeeded(server: Server): vscode.Disposable {
  const onDocument = (document: vscode.TextDocument) => {
    if (server.state === "idle" && isMemory(document.uri)) server.start();
    else if (isMarkdown(document.uri)) void startIf(inUserFile);
  };
  const startIf = async (...looks: (() => Promise<boolean>)[]) => {
    for (const look of looks) if (server.state === "idle" && (await look())) server.start();
  };
  const onFolders = () => startIf(inKnownPlaces, inUserFile, inSubfolders);
  const lookAgain = () => void (vscode.window.state.focused && startIf(inKnownPlaces, inUserFile));
  const timer = setInterval(lookAgain, LOOK_AGAIN_MS);
  vscode.workspace.textDocuments.forEach(onDocument);
  void onFolders();
  return vscode.Disposable.from(
    { dispose: () => clearInterval(timer) },
    vscode.window.onDidChangeWindowState(lookAgain),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidChangeWorkspaceFolders(onFolders),
  );
}

function isMarkdown(uri: vscode.Uri): boolean {
  return uri.scheme === "file" && path.extname(uri.fsPath).toLowerCase() === ".md";
}

function isMemory(uri: vscode.Uri): boolean {
  const file = uri.fsPath;
  if (!isMarkdown(uri)) return false;
  if (memoryAt(file) || topicFolders().some((folder) => isInside(folder, file))) return true;
  // A project may have a file with an index's name for another purpose.
  return !vscode.workspace.getWorkspaceFolder(uri) && isBesideIndex(file);
}

async function inKnownPlaces(): Promise<boolean> {
  const folders = workspaceFolders();
  const named = folders.length > 0 ? topicFolders() : [];
  return (await Promise.all([...folders.map(hasMemory), ...named.map(holdsMarkdown)])).includes(true);
}

/** The editor's own setting wins over that file. */
async function inUserFile(): Promise<boolean> {
  const isAtWork = workspaceFolders().length > 0 || vscode.workspace.textDocuments.some(({ uri }) => isMarkdown(uri));
  return isAtWork && topicFolders().length === 0 && (await userFileNamesFolders());
}

async function inSubfolders(): Promise<boolean> {
  if (workspaceFolders().length === 0) return false;
  return (await vscode.workspace.findFiles(`{${GLOBS.join(",")}}`, "**/node_modules/**", 1)).length > 0;
}
