/** The status bar item: the untagged entries, how recall ranks, and how much memory there is, with its problems. */

import * as vscode from "vscode";
import { activeStore } from "../project";
import { problemsIn, type Status } from "../protocol";
import type { Server } from "../server";
import { count } from "../text";

const MODEL: Record<Status["model"], string> = {
  off: "Recall ranks by keywords: the model is turned off.",
  "not-downloaded": "Recall ranks by keywords until the first search has downloaded the model.",
  downloaded: "The model loads on the first search.",
  loading: "Recall ranks by keywords while the model loads.",
  ready: "Recall ranks by keywords and by meaning.",
  failed: "Recall ranks by keywords: the model could not be loaded. See Recall: Show Log.",
};

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "Recall";
  const refresh = () => {
    if (server.state === "idle") return;
    const failed = server.state === "failed";
    item.backgroundColor = failed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    Object.assign(item, describe(server));
    item.show();
  };
  return vscode.Disposable.from(item, server.onDidChange(refresh), vscode.window.onDidChangeActiveTextEditor(refresh));
}

function describe(server: Server): { text: string; tooltip: string; command: string } {
  const { state, status } = server;
  if (state === "failed") {
    return {
      text: "$(error) Recall",
      tooltip: "The server is not running. Click for the log.",
      command: "recall-ls.showLog",
    };
  }
  if (!status)
    return { text: "$(loading~spin) Recall", tooltip: "The server is starting.", command: "recall-ls.showLog" };

  const untagged = activeStore(server)?.untagged ?? status.stores.reduce((sum, store) => sum + store.untagged, 0);
  const problems = problemsIn(status);
  const amounts = [untagged > 0 && `${untagged} untagged`, status.mode, status.files && count(status.files, "file")];
  // An untagged entry is a problem too, and is not counted twice.
  const warning = problems > untagged ? ` $(warning) ${problems - untagged}` : "";
  const found = problems > 0 ? `${count(problems, "problem")} in this project's memory.\n` : "";
  const [effect, command] =
    untagged > 0
      ? [`tag ${count(untagged, "entry", "entries")}, after a preview`, "recall-ls.tagAll"]
      : ["see the memory", "recall-ls.show"];
  return {
    text: `$(bookmark) Recall: ${amounts.filter(Boolean).join(" · ")}${warning}`,
    tooltip: `${found}${MODEL[status.model]}\nClick to ${effect}.`,
    command,
  };
}
