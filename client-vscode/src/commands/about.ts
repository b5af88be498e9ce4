/** Recall: Memories About This File. */

import * as path from "node:path";
import * as vscode from "vscode";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { hitItem, pick, withProgress } from "../ui/pickers";
import { activeFile, displayPath, goTo } from "../ui/places";
import type { Context } from "./targets";

export async function memoriesAbout({ server, file = activeFile() }: Context): Promise<void> {
  if (file === undefined) throw new Error("Open a file of the project first.");
  const { hits } = await withProgress(() => server.execute("recall.about", { path: file }));
  if (hits.length === 0) {
    const search = () => vscode.commands.executeCommand("recall-ls.search", { query: path.parse(file).name });
    notify("information", { message: `No memory names ${displayPath(file)}.` }, { "Search for Its Name": search });
    return;
  }
  const { hit } = await pick(hits.map(hitItem), { title: inertLine(`Memories About ${displayPath(file)}`) });
  if (hit) await goTo(hit.path, hit.line);
}
