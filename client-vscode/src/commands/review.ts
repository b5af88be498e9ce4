/** Recall: Review Entries. Walks the candidates of `recall maintain`, and writes after a last confirmation. */

import * as path from "node:path";
import * as vscode from "vscode";
import { chooseStore } from "../project";
import type { Action, Candidate } from "../protocol";
import type { Server } from "../server";
import { count, inertLine } from "../text";
import { goTo } from "../ui/places";
import { reportingWrite } from "../ui/writes";

const ACTIONS: Record<Action, vscode.QuickPickItem> = {
  keep: { label: "$(check) Keep", description: "mark it as reviewed today" },
  pin: { label: "$(pin) Pin", description: "stop proposing it" },
  unpin: { label: "$(pinned) Unpin", description: "let it be proposed again" },
  snooze: { label: "$(clock) Snooze", description: "ask again in 30 days" },
  demote: { label: "$(arrow-down) Demote", description: "move it to a file outside the budget" },
  archive: { label: "$(archive) Archive", description: "move it out of the live entries" },
  supersede: { label: "$(circle-slash) Supersede", description: "mark it as no longer true" },
};

/** An answer covers one candidate, or several for "keep the rest". A skip has no action. */
interface Answer extends vscode.QuickPickItem {
  candidates: Candidate[];
  action?: Action;
}

export async function review(server: Server): Promise<void> {
  const root = await chooseStore(server);
  const { candidates, working_words: words, budget } = await server.execute("recall.maintain", { root });
  const usage = `${words} of ${budget} words`;
  if (candidates.length === 0) {
    void vscode.window.showInformationMessage(`No entry needs a review. Working memory holds ${usage}.`);
    return;
  }

  const answers = await walk(candidates, usage);
  const decisions = answers.flatMap(({ action, candidates }) =>
    action ? candidates.map(({ id }) => ({ id, action })) : [],
  );
  if (decisions.length === 0 || !(await confirm(decisions.map(({ action }) => action)))) return;
  await reportingWrite("Review Entries", (token) => server.execute("recall.upkeep", { root, decisions }, token));
}

/** The answers given until the candidates run out or the user leaves. */
async function walk(candidates: Candidate[], usage: string): Promise<Answer[]> {
  const answers: Answer[] = [];
  const picker = vscode.window.createQuickPick<Answer>();
  picker.ignoreFocusOut = true;
  picker.totalSteps = candidates.length;
  let reply: (answer: Answer | "back") => void = () => undefined;
  const left = new Promise<"leave">((resolve) => picker.onDidHide(() => resolve("leave")));
  picker.onDidTriggerButton(() => reply("back"));
  picker.onDidAccept(() => picker.selectedItems[0] && reply(picker.selectedItems[0]));
  try {
    for (;;) {
      const answered = new Set(answers.flatMap((answer) => answer.candidates));
      const open = candidates.filter((candidate) => !answered.has(candidate));
      const [next] = open;
      if (!next) return answers;
      await goTo(next.path, next.line, { preview: true, preserveFocus: true });
      picker.title = inertLine(next.text);
      picker.step = answered.size + 1;
      picker.placeholder = describe(next, usage);
      picker.value = "";
      picker.items = choices(next, open);
      picker.buttons = answers.length > 0 ? [vscode.QuickInputButtons.Back] : [];
      picker.show();
      const answer = await Promise.race([left, new Promise<Answer | "back">((resolve) => (reply = resolve))]);
      if (answer === "leave") return answers;
      if (answer === "back") answers.pop();
      else answers.push(answer);
    }
  } finally {
    picker.dispose();
  }
}

function describe({ reason, words, days }: Candidate, usage: string): string {
  const why = { pressure: `Over budget, at ${usage}`, superseded: "Superseded", stale: "Due for review" }[reason];
  const age =
    days === null ? "never reviewed" : days < 1 ? "reviewed today" : `reviewed ${count(Math.floor(days), "day")} ago`;
  return `${why} · ${count(words, "word")} · ${age}`;
}

function choices(candidate: Candidate, open: Candidate[]): Answer[] {
  const items: Answer[] = candidate.actions.map((action) => ({ ...ACTIONS[action], action, candidates: [candidate] }));
  const staleInFile = open.filter((other) => other.reason === "stale" && other.path === candidate.path);
  if (candidate.reason === "stale" && staleInFile.length > 1) {
    items.push({
      label: "$(check-all) Keep the rest of this file",
      description: inertLine(`${staleInFile.length} entries that are due in ${path.basename(candidate.path)}`),
      action: "keep",
      candidates: staleInFile,
    });
  }
  return [...items, { label: "$(arrow-right) Skip", description: "decide another time", candidates: [candidate] }];
}

async function confirm(actions: Action[]): Promise<boolean> {
  const tally = [...new Set(actions)].map(
    (action) => `${action} ${actions.filter((other) => other === action).length}`,
  );
  const apply = { label: "$(check) Apply", description: tally.join(", ") };
  const discard = { label: "$(close) Discard", description: "write nothing" };
  const options = { placeHolder: `Apply ${count(actions.length, "decision")}?`, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([apply, discard], options)) === apply;
}
