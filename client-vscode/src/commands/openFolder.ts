/** Recall: Open Memory Folder. */

import * as path from "node:path";
import * as vscode from "vscode";
import { currentRoot } from "../project";
import type { TopicFolder } from "../protocol";
import type { Server } from "../server";
import { inert, inertLine } from "../text";
import { displayPath } from "../ui/places";

const HOSTS: Record<TopicFolder["host"], string> = { "claude-code": "Claude Code", clacky: "Clacky" };
const INDEX = "MEMORY.md";

interface Item extends vscode.QuickPickItem {
  open?: () => Thenable<unknown>;
}

export async function openFolder(server: Server): Promise<void> {
  await server.ready();
  const { topic_folders: folders } = await server.execute("recall.status", { root: currentRoot(server) });
  const existing = folders.filter((folder) => folder.exists);
  if (existing.length === 0) {
    const places = folders.map((folder) => displayPath(folder.path)).join(", ");
    void vscode.window.showInformationMessage(inert(`This project has no memory folder yet. Looked for: ${places}`));
    return;
  }
  const items = (await Promise.all(existing.map(listFolder))).flat();
  const options = { title: "Open Memory Folder", placeHolder: "Open one file, or a whole folder" };
  await (await vscode.window.showQuickPick(items, options))?.open?.();
}

async function listFolder(folder: TopicFolder): Promise<Item[]> {
  const uri = vscode.Uri.file(folder.path);
  const names = (await vscode.workspace.fs.readDirectory(uri))
    .filter(([name, type]) => type & vscode.FileType.File && path.extname(name).toLowerCase() === ".md")
    .map(([name]) => name)
    .sort((a, b) => Number(b === INDEX) - Number(a === INDEX) || a.localeCompare(b));
  return [
    { label: HOSTS[folder.host], kind: vscode.QuickPickItemKind.Separator },
    ...names.map((name) => ({
      label: `$(markdown) ${inertLine(name)}`,
      description: name === INDEX ? "the index" : undefined,
      open: () => vscode.window.showTextDocument(vscode.Uri.joinPath(uri, name)),
    })),
    {
      label: "$(folder-opened) Open the folder in a new window",
      detail: inertLine(displayPath(folder.path)),
      open: () => vscode.commands.executeCommand("vscode.openFolder", uri, { forceNewWindow: true }),
    },
  ];
}
