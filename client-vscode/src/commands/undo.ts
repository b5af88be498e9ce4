/** Recall: Undo Last Change and Recall: Undo an Earlier Change. */

import * as path from "node:path";
import * as vscode from "vscode";
import { allRoots } from "../project";
import type { Change } from "../protocol";
import type { Server } from "../server";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import type { Previews } from "./bulk";

const LIMIT = 200;

export async function undoLast(previews: Previews, root?: string): Promise<void> {
  const { changes, damaged } = await history(previews.server, root);
  const last = changes.find(({ undone, undoes }) => !undone && !undoes);
  // The last change may be the one whose record is damaged. The server then says so, and takes back no earlier one.
  await previews.run("recall.undo", damaged ?? { root: last?.root ?? root, change: last?.id });
}

export async function undoEarlier(previews: Previews, root?: string): Promise<void> {
  const { changes } = await history(previews.server, root);
  const items = changes
    .filter(({ undone }) => !undone)
    .map((change) => ({
      change,
      label: inertLine(change.title),
      description: new Date(change.at).toLocaleString(vscode.env.language),
      detail: inertLine(change.files.map((file) => path.basename(file)).join(", ")),
    }));
  if (items.length === 0) {
    notify("information", "Nothing to undo.");
    return;
  }
  const item = await vscode.window.showQuickPick(items, { placeHolder: "Take back which change?" });
  if (item) await previews.run("recall.undo", { root: item.change.root, change: item.change.id });
}

/** The changes in all of the workspace's projects, the newest first, and a project whose journal is damaged. */
async function history(server: Server, only?: string) {
  const changes = new Map<string, Change & { root?: string }>();
  let damaged: { root?: string } | undefined;
  for (const root of only ? [only] : await allRoots(server)) {
    const found = await server.execute("recall.history", { root, limit: LIMIT });
    for (const change of found.changes) changes.set(change.id, { ...change, root });
    if (found.damaged.length > 0) damaged = { root };
  }
  return { changes: [...changes.values()].sort((a, b) => (a.id < b.id ? 1 : -1)), damaged };
}
