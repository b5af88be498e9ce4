/** The status bar item: how much memory there is, with its untagged entries and its other problems. */

import * as vscode from "vscode";
import type { Status } from "../protocol";
import type { Server } from "../server";
import { count } from "../text";

const MODEL: Record<Status["model"], string> = {
  off: "Recall searches by keywords: the model is turned off.",
  "not-downloaded": "Recall searches by keywords until the first search has downloaded the model.",
  downloaded: "The model loads on the first search.",
  loading: "Recall searches by keywords while the model loads.",
  ready: "Recall searches by keywords and by meaning.",
  failed: "Recall searches by keywords: the model could not be loaded. See Recall: Show Log.",
};

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "Recall";
  const refresh = () => {
    const failed = server.state === "failed";
    item.backgroundColor = failed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    Object.assign(item, describe(server));
    item.show();
  };
  return vscode.Disposable.from(item, server.onDidChange(refresh));
}

function describe({ state, status }: Server): Partial<vscode.StatusBarItem> {
  if (state === "failed")
    return { text: "$(error) Recall has stopped", tooltip: "Click to restart it.", command: "recall-ls.restart" };
  if (!status)
    return { text: "$(loading~spin) Recall", tooltip: "The server is starting.", command: "recall-ls.showLog" };

  const { stores, files, counts, model } = status;
  const root = stores.find((store) => store.untagged > 0)?.root;
  const untagged = stores.reduce((sum, store) => sum + store.untagged, 0);
  const problems = counts.error + counts.warning;
  const amount = files > 0 ? count(files, "memory file") : "No memory yet";
  // An untagged entry is a problem too, and is not counted twice.
  const warning = problems > untagged ? ` $(warning) ${problems - untagged}` : "";
  const found = problems > 0 ? `${count(problems, "problem")} in this workspace's memory.\n` : "";
  return {
    text: `$(bookmark) ${amount}${root ? ` · ${untagged} untagged` : ""}${warning}`,
    tooltip: `${found}${MODEL[model]}\nClick to ${root ? "tag the entries, after a preview" : "see the memory"}.`,
    command: { title: "", command: root ? "recall-ls.tagAll" : "recall-ls.show", arguments: [{ root }] },
  };
}
