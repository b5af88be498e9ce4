/**
 * What a command of the view's menus is for. It asks when it is given no row: a key binding passes none, and neither
 * does a menu that is used while VS Code redraws the view.
 */

import * as vscode from "vscode";
import { activeFile, rootOf } from "../project";
import type { Action, Folder } from "../protocol";
import type { Server } from "../server";
import { inertLine } from "../text";
import { displayPath } from "../ui/places";
import { Row } from "../view/rows";

export interface Topics {
  root?: string;
  refs: string[];
}

type TopicAction = Action | "rename" | "forget";

/** A command's first argument, if it is a plain object. A button in the view's title passes the focused row. */
export function given<T extends object>(argument: unknown): Partial<T> {
  return argument && typeof argument === "object" && !(argument instanceof Row) ? argument : {};
}

/** The topics of a code action, or the selected rows that `action` fits. */
export async function topicsOf(
  server: Server,
  action: TopicAction,
  first: unknown,
  selected: unknown,
): Promise<Topics> {
  const { root, refs } = given<Topics>(first);
  if (refs) return { root, refs };
  const rows: unknown[] = Array.isArray(selected) && action !== "rename" ? selected : [first];
  if (!(first instanceof Row && rows.every((row) => row instanceof Row))) return chooseTopic(server, action);
  const paths = rows.flatMap(({ file }) => (file?.actions.includes(action) ? file.path : []));
  return { root: first.folder && rootOf(first.folder), refs: paths };
}

export async function folderOf(server: Server, row: unknown, question: string): Promise<Folder> {
  if (row instanceof Row && row.folder) return row.folder;
  const { folders } = await server.execute("recall.memory", {});
  if (folders.length === 0) throw new Error("This project has no memory yet.");
  const items = folders.map((folder) => ({
    folder,
    label: inertLine(folder.label),
    description: folder.shared ? "all projects" : undefined,
    detail: inertLine(displayPath(folder.path)),
  }));
  return (await pick(items, question)).folder;
}

/** The one being edited comes first. */
async function chooseTopic(server: Server, action: TopicAction): Promise<Topics> {
  const { folders } = await server.execute("recall.memory", {});
  const active = activeFile()?.fsPath;
  const isActive = ({ refs }: Topics) => Number(refs.some((ref) => vscode.Uri.file(ref).fsPath === active));
  const items = folders.flatMap((folder) =>
    folder.files
      .filter(({ actions }) => actions.includes(action))
      .map((file) => ({
        root: rootOf(folder),
        refs: [file.path],
        label: inertLine(file.name),
        description: inertLine(folder.label),
        detail: inertLine(file.description ?? ""),
      })),
  );
  if (items.length === 0) throw new Error(`This project's memory has no topic to ${action}.`);
  items.sort((a, b) => isActive(b) - isActive(a));
  return pick(items, `${action.charAt(0).toUpperCase()}${action.slice(1)} which topic?`);
}

async function pick<T extends vscode.QuickPickItem>(items: T[], placeHolder: string): Promise<T> {
  const item = await vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true });
  if (!item) throw new vscode.CancellationError();
  return item;
}
