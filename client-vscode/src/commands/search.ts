/** Recall: Search Memories and Recall: Search All Projects. */

import * as vscode from "vscode";
import type { Server } from "../server";
import { inertLine, messageOf } from "../text";
import { copy, hitItem, type HitItem, titled } from "../ui/pickers";
import { goTo } from "../ui/places";
import { type Context, projectFor } from "./targets";

const LIMIT = 30;
const DEBOUNCE_MS = 60;
const ASK_AGAIN_MS = 500;
const COPY = { iconPath: new vscode.ThemeIcon("copy"), tooltip: "Copy text" };
const WIDEN = { iconPath: new vscode.ThemeIcon("globe"), tooltip: "Search all projects" };
const NARROW = { iconPath: new vscode.ThemeIcon("root-folder"), tooltip: "Search this project" };

export async function search(context: Context, allProjects: boolean): Promise<void> {
  const { root, name } = await projectFor(context, "recall.search");
  const picker = vscode.window.createQuickPick<HitItem>();
  picker.placeholder = "Words or a question";
  // The server's order is the ranking. `alwaysShow` stops the picker's filter; this, which has no typing yet, its sort.
  Object.assign(picker, { sortByLabel: false });

  let pending: vscode.CancellationTokenSource | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** Whether the rows answer an earlier query, and whether Enter was pressed meanwhile. */
  let [isBehind, isAccepted] = [false, false];
  const cancel = () => {
    clearTimeout(timer);
    pending?.cancel();
  };
  const open = (hit = picker.items.find((item) => item.hit)?.hit) => {
    if (!hit) return;
    picker.hide();
    void goTo(hit.path, hit.line);
  };
  const ask = async () => {
    const { token } = (pending = new vscode.CancellationTokenSource());
    const args = { query: picker.value.trim(), limit: LIMIT, root, allProjects };
    const { items, provisional } = await find(context.server, args, token);
    if (token.isCancellationRequested) return;
    // New rows take the user back to the first, so the same ones are left alone.
    if (isBehind || JSON.stringify(items) !== JSON.stringify(picker.items)) {
      picker.items = items;
      picker.activeItems = items.filter(({ hit }) => hit).slice(0, 1);
    }
    picker.busy = provisional;
    if (provisional) timer = setTimeout(() => void ask(), ASK_AGAIN_MS);
    if (isAccepted) open();
    [isBehind, isAccepted] = [false, false];
  };
  const startOver = () => {
    cancel();
    [isBehind, isAccepted, picker.busy] = [true, false, true];
    timer = setTimeout(() => void ask(), DEBOUNCE_MS);
  };
  const showScope = () => {
    picker.title = allProjects ? "Search All Projects" : titled("Search Memories", name);
    picker.buttons = [allProjects ? NARROW : WIDEN];
  };

  picker.onDidChangeValue(startOver);
  picker.onDidTriggerButton(() => {
    allProjects = !allProjects;
    showScope();
    startOver();
  });
  picker.onDidAccept(() => {
    if (isBehind) isAccepted = true;
    else open(picker.selectedItems[0]?.hit);
  });
  picker.onDidTriggerItemButton(({ item }) => copy(item.hit?.text));
  picker.onDidHide(() => {
    cancel();
    picker.dispose();
  });
  showScope();
  picker.value = context.given.query ?? "";
  if (picker.value) startOver();
  picker.show();
}

async function find(server: Server, args: { query: string }, token: vscode.CancellationToken) {
  const answer = (rows: HitItem[], provisional = false) => ({
    items: rows.map((row) => ({ ...row, alwaysShow: true })),
    provisional,
  });
  if (args.query === "") return answer([]);
  try {
    const { hits, notice, provisional } = await server.execute("recall.search", args, token);
    const rows: HitItem[] = hits.map((hit) => ({ ...hitItem(hit), buttons: [COPY] }));
    if (notice) rows.unshift({ label: `$(info) ${inertLine(notice)}` });
    return answer(rows.length > 0 ? rows : [{ label: "No memories match" }], provisional);
  } catch (error) {
    return answer([{ label: `$(error) ${inertLine(messageOf(error))}` }]);
  }
}
