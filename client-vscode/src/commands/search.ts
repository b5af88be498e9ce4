/** Recall: Search Memories. */

import * as vscode from "vscode";
import { currentRoot } from "../project";
import type { Hit } from "../protocol";
import type { Server } from "../server";
import { inertLine, messageOf } from "../text";
import { displayPath, goTo } from "../ui/places";

const LIMIT = 30;
const DEBOUNCE_MS = 60;
const TITLE = "Search Memories";
const COPY: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("copy"), tooltip: "Copy text" };

interface Item extends vscode.QuickPickItem {
  hit?: Hit;
}

export async function search(server: Server): Promise<void> {
  await server.ready();
  const root = currentRoot(server);
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = TITLE;
  picker.placeholder = "Words or a question";
  // The server's order is the ranking. `alwaysShow` stops the picker's filter; this, which has no typing yet, its sort.
  Object.assign(picker, { sortByLabel: false, matchOnDescription: false, matchOnDetail: false });

  let pending: vscode.CancellationTokenSource | undefined;
  let timer: NodeJS.Timeout | undefined;
  const cancel = () => {
    clearTimeout(timer);
    pending?.cancel();
  };
  const ask = async () => {
    const { token } = (pending = new vscode.CancellationTokenSource());
    const items = await find(server, picker.value.trim(), root, token);
    if (token.isCancellationRequested) return;
    picker.items = items;
    picker.busy = false;
  };
  const refresh = () => {
    cancel();
    picker.busy = true;
    timer = setTimeout(() => void ask(), DEBOUNCE_MS);
  };

  // The first answers come by keywords alone, so ask again once the model is ready.
  let mode = server.status?.mode;
  const modeWatch = server.onDidChange(() => {
    if (server.status && server.status.mode !== mode) refresh();
    mode = server.status?.mode;
  });
  picker.onDidChangeValue(refresh);
  picker.onDidAccept(() => {
    const hit = picker.selectedItems[0]?.hit;
    if (!hit) return;
    picker.hide();
    void goTo(hit.path, hit.line);
  });
  picker.onDidTriggerItemButton(async ({ item }) => {
    if (!item.hit) return;
    await vscode.env.clipboard.writeText(item.hit.text);
    vscode.window.setStatusBarMessage("Copied the memory's text", 3000);
  });
  picker.onDidHide(() => {
    cancel();
    modeWatch.dispose();
    picker.dispose();
  });
  picker.show();
}

async function find(
  server: Server,
  query: string,
  root: string | undefined,
  token: vscode.CancellationToken,
): Promise<Item[]> {
  if (query === "") return [];
  try {
    const { hits } = await server.execute("recall.search", { query, limit: LIMIT, root }, token);
    return hits.length > 0 ? hits.map(toItem) : [{ label: "No memories match", alwaysShow: true }];
  } catch (error) {
    return [{ label: `$(error) ${inertLine(messageOf(error))}`, alwaysShow: true }];
  }
}

function toItem(hit: Hit): Item {
  const state = hit.status === "active" ? hit.tier : hit.status;
  const place = `${displayPath(hit.path)}:${hit.line}`;
  const section = hit.headings?.join(" › ") ?? hit.heading;
  const age = hit.age_days ? `${hit.age_days} d old` : "";
  return {
    hit,
    label: inertLine(hit.excerpt ?? hit.text),
    // The state leads the second line, where a long text cannot push it out of view.
    detail: inertLine([state, section, place, age].filter(Boolean).join(" · ")),
    buttons: [COPY],
    alwaysShow: true,
  };
}
