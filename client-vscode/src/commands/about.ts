/** Recall: Memories About This File. */

import * as path from "node:path";
import * as vscode from "vscode";
import { activeFile } from "../project";
import type { Server } from "../server";
import { inertLine } from "../text";
import { hitItem } from "../ui/hits";
import { notify } from "../ui/notices";
import { displayPath, goTo } from "../ui/places";

export async function memoriesAbout(server: Server, file = activeFile()): Promise<void> {
  if (file?.scheme !== "file") throw new Error("Open a file of the project first.");
  const { hits } = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Recall" }, () =>
    server.execute("recall.about", { path: file.fsPath }),
  );
  if (hits.length === 0) {
    const query = path.parse(file.fsPath).name;
    notify("information", `No memory names ${displayPath(file.fsPath)}.`, {
      "Search for Its Name": () => vscode.commands.executeCommand("recall-ls.search", { query }),
    });
    return;
  }
  const title = inertLine(`Memories About ${displayPath(file.fsPath)}`);
  const hit = (await vscode.window.showQuickPick(hits.map(hitItem), { title, matchOnDetail: true }))?.hit;
  if (hit) await goTo(hit.path, hit.line);
}
