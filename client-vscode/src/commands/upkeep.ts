/** What can be done to topics: the decisions of upkeep, renaming and forgetting. */

import * as path from "node:path";
import * as vscode from "vscode";
import { activeFile, rootOf } from "../project";
import type { Action } from "../protocol";
import type { Server } from "../server";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { closeTabsOfMoved, goTo } from "../ui/places";
import { write } from "../ui/writes";
import type { Previews } from "./bulk";

export interface Topics {
  root?: string;
  refs: string[];
}

export async function decide(server: Server, action: Action, { root, refs }: Topics): Promise<void> {
  const decisions = refs.map((id) => ({ id, action }));
  const { message } = await write("Recall", (token) => server.execute("recall.upkeep", { root, decisions }, token));
  notify("information", message, {}, root);
  await closeTabsOfMoved(refs);
}

export async function rename(server: Server, given?: Topics): Promise<void> {
  const { root, refs } = given ?? (await chooseTopic(server, "Rename which topic?"));
  const [ref = ""] = refs;
  const name = await vscode.window.showInputBox({
    title: "Rename Topic",
    prompt: "Its file, its name and every link to it change.",
    value: path.parse(ref).name,
  });
  if (!name?.trim()) return;
  const done = await write("Rename Topic", (token) => server.execute("recall.rename", { root, ref, name }, token));
  notify("information", done.message, {}, root);
  if (await closeTabsOfMoved([ref])) await goTo(done.path, 1);
}

export async function forget(previews: Previews, given: Topics | undefined, purge: boolean): Promise<void> {
  const { root, refs } = given ?? (await chooseTopic(previews.server, "Forget which topic?"));
  await previews.run("recall.forget", { root, refs, purge });
  await closeTabsOfMoved(refs);
}

/** The one being edited comes first. */
async function chooseTopic(server: Server, placeHolder: string): Promise<Topics> {
  const { folders } = await server.execute("recall.memory", {});
  const active = activeFile()?.fsPath;
  const isActive = ({ refs }: Topics) => Number(refs.some((ref) => vscode.Uri.file(ref).fsPath === active));
  const items = folders.flatMap((folder) =>
    folder.files
      .filter(({ actions }) => actions.includes("forget"))
      .map((file) => ({
        root: rootOf(folder),
        refs: [file.path],
        label: inertLine(file.name),
        description: inertLine(folder.label),
        detail: inertLine(file.description ?? ""),
      })),
  );
  if (items.length === 0) throw new Error("This project's memory has no topics.");
  items.sort((a, b) => isActive(b) - isActive(a));
  const item = await vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true });
  if (!item) throw new vscode.CancellationError();
  return item;
}
