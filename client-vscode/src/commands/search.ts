/** Recall: Search Memories and Recall: Search All Projects. */

import * as vscode from "vscode";
import { searchRoot } from "../project";
import type { Arguments } from "../protocol";
import type { Server } from "../server";
import { inertLine, messageOf } from "../text";
import { hitItem, type HitItem } from "../ui/hits";
import { goTo } from "../ui/places";

const LIMIT = 30;
const DEBOUNCE_MS = 60;
const COPY: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("copy"), tooltip: "Copy text" };
const WIDEN: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("globe"), tooltip: "Search all projects" };
const NARROW: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("root-folder"),
  tooltip: "Search this project",
};

export interface Searching {
  query?: string;
  allProjects?: boolean;
}

export async function search(server: Server, { query = "", allProjects = false }: Searching = {}): Promise<void> {
  await server.ready();
  const root = searchRoot();
  const picker = vscode.window.createQuickPick<HitItem>();
  picker.placeholder = "Words or a question";
  // The server's order is the ranking. `alwaysShow` stops the picker's filter; this, which has no typing yet, its sort.
  Object.assign(picker, { sortByLabel: false, matchOnDescription: false, matchOnDetail: false });

  let pending: vscode.CancellationTokenSource | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** Whether the rows answer an earlier query, and whether Enter was pressed meanwhile. */
  let [isBehind, isAccepted] = [false, false];
  const cancel = () => {
    clearTimeout(timer);
    pending?.cancel();
  };
  const open = (item?: HitItem) => {
    if (!item?.hit) return;
    picker.hide();
    void goTo(item.hit.path, item.hit.line);
  };
  const ask = async () => {
    const { token } = (pending = new vscode.CancellationTokenSource());
    const args = { query: picker.value.trim(), limit: LIMIT, root, ...(allProjects && { allProjects }) };
    const items = await find(server, args, token);
    if (token.isCancellationRequested) return;
    picker.items = items;
    picker.busy = false;
    if (isAccepted) open(items[0]);
    [isBehind, isAccepted] = [false, false];
  };
  const refresh = () => {
    cancel();
    picker.busy = true;
    timer = setTimeout(() => void ask(), DEBOUNCE_MS);
  };
  const startOver = () => {
    [isBehind, isAccepted] = [true, false];
    refresh();
  };
  const showScope = () => {
    picker.title = allProjects ? "Search All Projects" : "Search Memories";
    picker.buttons = [allProjects ? NARROW : WIDEN];
  };

  // The first answers come by keywords alone, so ask again once the model is ready.
  let mode = server.status?.mode;
  const modeWatch = server.onDidChange(() => {
    if (server.status && server.status.mode !== mode) refresh();
    mode = server.status?.mode;
  });
  picker.onDidChangeValue(startOver);
  picker.onDidTriggerButton(() => {
    allProjects = !allProjects;
    showScope();
    startOver();
  });
  picker.onDidAccept(() => {
    if (isBehind) isAccepted = true;
    else open(picker.selectedItems[0] ?? picker.items[0]);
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
  showScope();
  picker.value = query;
  if (query) startOver();
  picker.show();
}

async function find(
  server: Server,
  args: Arguments<"recall.search">,
  token: vscode.CancellationToken,
): Promise<HitItem[]> {
  if (args.query === "") return [];
  try {
    const { hits } = await server.execute("recall.search", args, token);
    if (hits.length === 0) return [{ label: "No memories match", alwaysShow: true }];
    return hits.map((hit) => ({ ...hitItem(hit), buttons: [COPY], alwaysShow: true }));
  } catch (error) {
    return [{ label: `$(error) ${inertLine(messageOf(error))}`, alwaysShow: true }];
  }
}
