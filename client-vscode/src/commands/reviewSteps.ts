/** The picker that takes one decision for each entry or topic of a review. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Action, Candidate, Decision, Due, DueTopic } from "../protocol";
import { count, inertLine } from "../text";
import { goTo } from "../ui/places";

type Labels = Record<Action, vscode.QuickPickItem>;

const FOR_ENTRIES: Labels = {
  keep: { label: "$(check) Keep", description: "mark it as reviewed today" },
  pin: { label: "$(pin) Pin", description: "stop proposing it" },
  unpin: { label: "$(pinned) Unpin", description: "let it be proposed again" },
  snooze: { label: "$(clock) Snooze", description: "ask again in 30 days" },
  demote: { label: "$(arrow-down) Demote", description: "move it to a file outside the budget" },
  promote: { label: "$(arrow-up) Promote", description: "bring it back to what is loaded" },
  trim: { label: "$(fold) Trim", description: "shorten its line in the index" },
  archive: { label: "$(archive) Archive", description: "move it out of the live entries" },
  supersede: { label: "$(circle-slash) Supersede", description: "mark it as no longer true" },
};
const FOR_TOPICS: Labels = {
  ...FOR_ENTRIES,
  demote: { ...FOR_ENTRIES.demote, description: "take it out of the index; it is still recalled" },
  archive: { ...FOR_ENTRIES.archive, description: "move it to where the assistant does not load it" },
  supersede: { ...FOR_ENTRIES.supersede, description: "mark it as no longer true, and take it out of the index" },
};

interface Step {
  id: string;
  path: string;
  line: number;
  title: string;
  why: string;
  /** Shown with the first action, which is the one proposed. */
  detail?: string;
  actions: Action[];
  labels: Labels;
  /** Steps with the same key can take one answer together. */
  batch?: { key: string; action: Action; label: string; describe: (n: number) => string };
}

/** An answer covers one step, or the rest of its batch. A skip has no action. */
interface Answer extends vscode.QuickPickItem {
  steps: Step[];
  action?: Action;
}

export function stepsOf({ candidates, topics = [], working_words: words, budget }: Due): Step[] {
  return [...candidates.map((one) => entryStep(one, `${words} of ${budget} words`)), ...topics.map(topicStep)];
}

function entryStep(entry: Candidate, usage: string): Step {
  const { reason, words, days } = entry;
  const why = { pressure: `Over budget, at ${usage}`, superseded: "Superseded", stale: "Due for review" }[reason];
  const age =
    days === null ? "never reviewed" : days < 1 ? "reviewed today" : `reviewed ${count(Math.floor(days), "day")} ago`;
  const batch = {
    key: entry.path,
    action: "keep" as const,
    label: "Keep the rest of this file",
    describe: (n: number) => `${n} entries that are due in ${path.basename(entry.path)}`,
  };
  const step = { ...entry, title: entry.text, why: `${why} · ${count(words, "word")} · ${age}`, labels: FOR_ENTRIES };
  return reason === "stale" ? { ...step, batch } : step;
}

function topicStep(topic: DueTopic): Step {
  const [action = "keep"] = topic.actions;
  return {
    ...topic,
    line: 1,
    title: [topic.name, topic.description].filter(Boolean).join(": "),
    why: `Proposed because ${topic.why}`,
    labels: FOR_TOPICS,
    batch: {
      key: `${topic.reason} ${action}`,
      action,
      label: `${action.replace(/^./, (first) => first.toUpperCase())} all such topics`,
      describe: (n) => `this one and ${n - 1} more, proposed for the same reason`,
    },
  };
}

/** The decisions taken until the steps run out or the user leaves. */
export async function walk(steps: Step[]): Promise<Decision[]> {
  const answers: Answer[] = [];
  const picker = vscode.window.createQuickPick<Answer>();
  picker.ignoreFocusOut = true;
  picker.totalSteps = steps.length;
  let reply: (answer: Answer | "back") => void = () => undefined;
  const left = new Promise<"leave">((resolve) => picker.onDidHide(() => resolve("leave")));
  picker.onDidTriggerButton(() => reply("back"));
  picker.onDidAccept(() => picker.selectedItems[0] && reply(picker.selectedItems[0]));
  try {
    for (;;) {
      const answered = new Set(answers.flatMap((answer) => answer.steps));
      const open = steps.filter((step) => !answered.has(step));
      const [next] = open;
      if (!next) break;
      await goTo(next.path, next.line, { preview: true, preserveFocus: true });
      picker.title = inertLine(next.title);
      picker.step = answered.size + 1;
      picker.placeholder = next.why;
      picker.value = "";
      picker.items = choices(next, open);
      picker.buttons = answers.length > 0 ? [vscode.QuickInputButtons.Back] : [];
      picker.show();
      const answer = await Promise.race([left, new Promise<Answer | "back">((resolve) => (reply = resolve))]);
      if (answer === "leave") break;
      if (answer === "back") answers.pop();
      else answers.push(answer);
    }
  } finally {
    picker.dispose();
  }
  return answers.flatMap(({ action, steps }) => (action ? steps.map(({ id }) => ({ id, action })) : []));
}

function choices(step: Step, open: Step[]): Answer[] {
  const { actions, labels, batch, detail } = step;
  const items: Answer[] = actions.map((action, n) => ({
    ...labels[action],
    ...(n === 0 && detail && { detail: inertLine(detail) }),
    action,
    steps: [step],
  }));
  const alike = open.filter((other) => other.batch?.key === batch?.key);
  if (batch && alike.length > 1) {
    const description = inertLine(batch.describe(alike.length));
    items.push({ label: `$(check-all) ${batch.label}`, description, action: batch.action, steps: alike });
  }
  return [...items, { label: "$(arrow-right) Skip", description: "decide another time", steps: [step] }];
}
