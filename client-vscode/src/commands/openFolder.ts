/** Recall: Open Memory Folder. */

import * as vscode from "vscode";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { pick, titled } from "../ui/pickers";
import { displayPath } from "../ui/places";
import { type Context, projectFor } from "./targets";

export async function openFolder(context: Context): Promise<void> {
  const { root, name } = await projectFor(context, "recall.memory");
  const { folders, looked, notes } = await context.server.execute("recall.memory", { root });
  if (folders.length === 0) {
    const places = `Looked for: ${looked.map(({ path }) => displayPath(path)).join(", ")}`;
    notify("information", { message: ["This project has no memory folder yet.", ...notes, places].join(" ") });
    return;
  }
  const { executeCommand } = vscode.commands;
  const items = folders.flatMap((folder): (vscode.QuickPickItem & { open?: () => unknown })[] => [
    { label: inertLine(folder.label), kind: vscode.QuickPickItemKind.Separator },
    ...folder.files.map((file) => ({
      label: `$(markdown) ${inertLine(file.name)}`,
      description: file.kind === "index" ? "the index" : undefined,
      open: () => executeCommand("vscode.open", vscode.Uri.file(file.path)),
    })),
    {
      label: "$(folder-opened) Open the folder in a new window",
      detail: inertLine(displayPath(folder.path)),
      open: () => executeCommand("vscode.openFolder", vscode.Uri.file(folder.path), { forceNewWindow: true }),
    },
  ]);
  const options = { title: titled("Open Memory Folder", name), placeHolder: "Open one file, or a whole folder" };
  await (await pick(items, options)).open?.();
}
