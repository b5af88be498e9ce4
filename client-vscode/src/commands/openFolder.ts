/** Recall: Open Memory Folder. */

import * as vscode from "vscode";
import { filesOf, labelOf } from "../hosts";
import { currentRoot } from "../project";
import type { TopicFolder } from "../protocol";
import type { Server } from "../server";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { displayPath } from "../ui/places";

interface Item extends vscode.QuickPickItem {
  open?: () => Thenable<unknown>;
}

export async function openFolder(server: Server): Promise<void> {
  await server.ready();
  const { topic_folders: folders, notes = [] } = await server.execute("recall.status", { root: currentRoot(server) });
  const existing = folders.filter((folder) => folder.exists);
  if (existing.length === 0) {
    const places = folders.map((folder) => displayPath(folder.path)).join(", ");
    const sentences = ["This project has no memory folder yet.", ...notes, `Looked for: ${places}`];
    notify("information", sentences.join(" "));
    return;
  }
  const items = (await Promise.all(existing.map(listFolder))).flat();
  const options = { title: "Open Memory Folder", placeHolder: "Open one file, or a whole folder" };
  await (await vscode.window.showQuickPick(items, options))?.open?.();
}

async function listFolder(folder: TopicFolder): Promise<Item[]> {
  const uri = vscode.Uri.file(folder.path);
  return [
    { label: inertLine(labelOf(folder)), kind: vscode.QuickPickItemKind.Separator },
    ...(await filesOf(folder)).map(({ name, isIndex }) => ({
      label: `$(markdown) ${inertLine(name)}`,
      description: isIndex ? "the index" : undefined,
      open: () => vscode.window.showTextDocument(vscode.Uri.joinPath(uri, name)),
    })),
    {
      label: "$(folder-opened) Open the folder in a new window",
      detail: inertLine(displayPath(folder.path)),
      open: () => vscode.commands.executeCommand("vscode.openFolder", uri, { forceNewWindow: true }),
    },
  ];
}
