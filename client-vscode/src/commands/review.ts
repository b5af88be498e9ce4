/** Recall: Review Entries and Topics. The server leads the dialogue, and this shows its steps in a picker. */

import * as vscode from "vscode";
import type { Choice, Step } from "../protocol";
import { inertLine, wrapped } from "../text";
import { notify, showError } from "../ui/notices";
import { withProgress } from "../ui/pickers";
import { goTo } from "../ui/places";
import { type Context, projectFor } from "./targets";
import { write } from "./write";

type Answer = Pick<Choice, "key" | "run">;
/** A row without a choice only informs. */
type Item = vscode.QuickPickItem & { choice?: Answer };

/** `within` is the folder to keep to. */
export async function review(context: Context, within?: string): Promise<void> {
  const { server } = context;
  const { root } = await projectFor(context, "recall.review");
  let step = await withProgress(() => server.execute("recall.review", { root, within }));
  // One picker for all steps. If it closed between them, a quick second Enter would go to the editor.
  const picker = vscode.window.createQuickPick<Item>();
  picker.ignoreFocusOut = true;
  try {
    while (step.choices.length > 0) {
      if (step.path !== null) await goTo(step.path, step.line ?? 1, { preview: true, preserveFocus: true });
      const { key, run } = await ask(picker, step);
      picker.busy = true;
      try {
        if (run) await write(context, run.command, run.arguments);
      } catch (error) {
        showError(error);
        continue;
      }
      step = await server.execute("recall.review", { review: step.review, key });
    }
  } finally {
    picker.dispose();
  }
  if (step.message) notify("information", step);
}

function ask(picker: vscode.QuickPick<Item>, step: Step): Promise<Answer> {
  const { title, prompt, text, loads, number, total, escape } = step;
  const facts = [
    // The picker covers much of the file, so the memory must be readable in it.
    ...wrapped(text, 75, 3).map((line, n) => ({ label: `$(${n === 0 ? "quote" : "blank"}) ${inertLine(line)}` })),
    ...loads.map((load) => ({ label: `$(dashboard) ${inertLine(load)}` })),
  ];
  const choices = step.choices.map((choice) => ({
    choice,
    label: inertLine(choice.label),
    description: inertLine(choice.description),
  }));
  picker.title = inertLine(number === null ? title : `${title} (${number} of ${total})`);
  picker.placeholder = inertLine(prompt);
  [picker.value, picker.busy] = ["", false];
  picker.items = [...facts, { label: "", kind: vscode.QuickPickItemKind.Separator }, ...choices];
  picker.activeItems = choices.slice(0, 1);
  picker.show();
  return new Promise((resolve) => {
    const answer = (choice: Answer | undefined) => {
      if (!choice) return;
      listeners.dispose();
      resolve(choice);
    };
    const listeners = vscode.Disposable.from(
      picker.onDidAccept(() => answer(picker.selectedItems[0]?.choice)),
      picker.onDidHide(() => answer({ key: escape, run: null })),
    );
  });
}
