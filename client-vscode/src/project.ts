/** Which project a command is about. Undefined leaves the choice to the server. */

import * as vscode from "vscode";
import { memoryAt } from "./hosts";
import { isInside } from "./paths";
import type { Folder, Store } from "./protocol";
import type { Server } from "./server";
import { count, inertLine } from "./text";
import { displayPath } from "./ui/places";

export function activeFile(): vscode.Uri | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document.uri;
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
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
  const folder = file && workspaceFolders().length > 1 ? vscode.workspace.getWorkspaceFolder(file) : undefined;
  return activeStorePath(server) ?? (file && memoryAt(file.fsPath)?.top) ?? folder?.uri.fsPath;
}

/** A search covers the whole workspace, unless the file being edited is the memory of a project outside it. */
export function searchRoot(): string | undefined {
  const file = activeFile();
  if (!file || vscode.workspace.getWorkspaceFolder(file)) return undefined;
  const memory = memoryAt(file.fsPath);
  return memory?.inStore || workspaceFolders().length === 0 ? memory && file.fsPath : memory?.top;
}

/** The `root` for what is done to a folder of the overview. */
export function rootOf(folder: Folder): string {
  return folder.store ? folder.path : folder.project;
}

/** Every `root` that a change may have been made from. */
export async function allRoots(server: Server): Promise<(string | undefined)[]> {
  const stores = await server.stores();
  const roots = [...workspaceFolders(), ...stores.map(({ root }) => root), searchRoot() ?? []].flat();
  return roots.length > 0 ? [...new Set(roots)] : [undefined];
}

/** The `root` for a command that writes to a store. Asks when there are several and the editor is in none. */
export async function chooseStore(server: Server): Promise<string | undefined> {
  const stores = await server.stores();
  return activeStorePath(server) ?? choose(stores.map(storeItem), "Which store?");
}

/** As `chooseStore`, but a workspace folder that is no store may be chosen too, for its topics. */
export function chooseMemory(server: Server, question: string): Promise<string | undefined> {
  return chooseAmong(server, question, (folder, store) => isInside(store, folder));
}

/** The review of a store takes in the topics of the project around it. */
export function chooseReviewed(server: Server): Promise<string | undefined> {
  return chooseAmong(server, "Review which?", (folder, store) => isInside(store, folder) || isInside(folder, store));
}

export function chooseFolder(question: string): Promise<string | undefined> {
  return choose(workspaceFolders().map(folderItem), question);
}

async function chooseAmong(server: Server, question: string, isCovered: (folder: string, store: string) => boolean) {
  const stores = await server.stores();
  const folders = workspaceFolders().filter((folder) => !stores.some(({ root }) => isCovered(folder, root)));
  const active = activeFile();
  const around = active && vscode.workspace.getWorkspaceFolder(active)?.uri.fsPath;
  const known = activeStorePath(server) ?? folders.find((folder) => folder === around) ?? searchRoot();
  return known ?? choose([...stores.map(storeItem), ...folders.map(folderItem)], question);
}

interface Item extends vscode.QuickPickItem {
  root: string;
}

function folderItem(root: string): Item {
  return { root, label: inertLine(displayPath(root)) };
}

function storeItem({ root, untagged }: Store): Item {
  return { ...folderItem(root), description: count(untagged, "untagged entry", "untagged entries") };
}

async function choose(items: Item[], placeHolder: string): Promise<string | undefined> {
  if (items.length < 2) return items[0]?.root;
  const item = await vscode.window.showQuickPick(items, { placeHolder });
  if (!item) throw new vscode.CancellationError();
  return item.root;
}
