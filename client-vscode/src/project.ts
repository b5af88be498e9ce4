/** Which project a command is about. Undefined leaves the choice to the server. */

import * as vscode from "vscode";
import { memoryAt } from "./hosts";
import { isInside } from "./paths";
import type { Store } from "./protocol";
import type { Server } from "./server";
import { count, inertLine } from "./text";
import { displayPath } from "./ui/places";

function activeFile(): vscode.Uri | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document.uri;
}

/** The innermost store around the file being edited. */
export function activeStore(server: Server): Store | undefined {
  const file = activeFile()?.fsPath;
  const around = server.status?.stores.filter(({ root }) => file !== undefined && isInside(root, file));
  return around?.sort((a, b) => b.root.length - a.root.length)[0];
}

function activeStorePath(server: Server): string | undefined {
  const file = activeFile()?.fsPath;
  return file !== undefined && memoryAt(file)?.inStore ? file : activeStore(server)?.root;
}

/** The `root` for a command that reads. */
export function currentRoot(server: Server): string | undefined {
  const file = activeFile();
  const multiRoot = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const folder = file && multiRoot ? vscode.workspace.getWorkspaceFolder(file) : undefined;
  return activeStorePath(server) ?? (file && memoryAt(file.fsPath)?.top) ?? folder?.uri.fsPath;
}

/** The `root` for a command that writes. Asks when there are several stores and the editor is in none. */
export async function chooseStore(server: Server): Promise<string | undefined> {
  await server.ready();
  const stores = server.status?.stores ?? [];
  const active = activeStorePath(server);
  if (active !== undefined || stores.length < 2) return active ?? stores[0]?.root;
  const items = stores.map(({ root, untagged }) => ({
    root,
    label: inertLine(displayPath(root)),
    description: count(untagged, "untagged entry", "untagged entries"),
  }));
  const item = await vscode.window.showQuickPick(items, { placeHolder: "Which store?" });
  if (!item) throw new vscode.CancellationError();
  return item.root;
}
