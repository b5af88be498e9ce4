/** What can be done to topics: the decisions of upkeep, renaming and forgetting. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Action } from "../protocol";
import type { Server } from "../server";
import { notify } from "../ui/notices";
import { closeTabsOfMoved, goTo } from "../ui/places";
import { write } from "../ui/writes";
import type { Previews } from "./bulk";
import type { Topics } from "./targets";

export async function decide(server: Server, action: Action, { root, refs }: Topics): Promise<void> {
  const decisions = refs.map((id) => ({ id, action }));
  const { message } = await write("Recall", (token) => server.execute("recall.upkeep", { root, decisions }, token));
  notify("information", message, {}, root);
  await closeTabsOfMoved(refs);
}

export async function rename(server: Server, { root, refs }: Topics): Promise<void> {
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

export async function forget(previews: Previews, { root, refs }: Topics, purge: boolean): Promise<void> {
  await previews.run("recall.forget", { root, refs, purge });
  await closeTabsOfMoved(refs);
}
