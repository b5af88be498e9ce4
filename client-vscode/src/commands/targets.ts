/**
 * Which project, folder or topics a command is for. A command of the view's menus asks when it is given no row: a key
 * binding passes none, and neither does a menu that is used while VS Code redraws the view.
 */

import * as vscode from "vscode";
import type { Folder, Project } from "../protocol";
import type { Server } from "../server";
import { inertLine, joined } from "../text";
import type { Page } from "../ui/pages";
import { pick } from "../ui/pickers";
import { activeFile, displayPath } from "../ui/places";
import type { Row } from "../view/rows";

/** What a command has to work with. */
export interface Context {
  server: Server;
  preview: Page;
  /** The arguments of a key binding, a code action or a button. */
  given: {
    root?: string;
    refs?: string[];
    folder?: string;
    query?: string;
    change?: string;
    file?: string;
    original?: string;
    path?: string;
    line?: number;
  };
  /** The rows that a menu or a title button of the view was used on. */
  rows: Row[];
  /** The file whose menu was used. */
  file: string | undefined;
  /** The path of the row or the file that the user has in hand. */
  inHand: string | undefined;
}

/** The server says which project is meant for its `command`, or gives the choices. */
export async function projectFor({ server, given, inHand }: Context, command: string): Promise<Partial<Project>> {
  const { project, choices } = await server.execute("recall.project", { path: given.root ?? inHand, command });
  if (given.root) return { ...project, root: given.root };
  if (project || choices.length === 0) return project ?? {};
  const items = choices.map((one) => ({ ...one, label: inertLine(one.name), detail: inertLine(one.detail) }));
  return pick(items, { placeHolder: "Which project?" });
}

/** The project's name, and the topics of a code action, or else the selected rows that `action` fits. */
export async function topicsFor({ server, given, rows }: Context, action: string) {
  if (given.refs) return { root: given.root, refs: given.refs, project: undefined };
  const folder = rows[0]?.folder;
  const refs = rows.flatMap(({ file }) => (file?.actions.includes(action) ? file.path : []));
  if (folder && refs.length > 0) return { root: folder.root, refs, project: folder.project_name };

  const { folders } = await server.execute("recall.memory", {});
  const items = folders.flatMap(({ files, root, project_name: project, label }) =>
    files
      .filter(({ actions }) => actions.includes(action))
      .map((file) => ({
        topics: { root, refs: [file.path], project },
        isActive: vscode.Uri.file(file.path).fsPath === activeFile(),
        label: inertLine(file.name),
        description: joined(project, label),
        detail: inertLine(file.description ?? ""),
      })),
  );
  if (items.length === 0) throw new Error(`This project's memory has no topic to ${action}.`);
  items.sort((a, b) => Number(b.isActive) - Number(a.isActive));
  const placeHolder = `${action.charAt(0).toUpperCase()}${action.slice(1)} which topic?`;
  return (await pick(items, { placeHolder })).topics;
}

export async function folderFor({ server, rows }: Context, placeHolder: string): Promise<Folder> {
  if (rows[0]?.folder) return rows[0].folder;
  const { folders } = await server.execute("recall.memory", {});
  if (folders.length === 0) throw new Error("This project has no memory yet.");
  const items = folders.map((folder) => ({
    folder,
    label: joined(folder.shared ? "All projects" : folder.project_name, folder.label),
    detail: inertLine(displayPath(folder.path)),
  }));
  return (await pick(items, { placeHolder })).folder;
}
