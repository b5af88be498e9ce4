/** Recall: Remember. */

import * as vscode from "vscode";
import type { Hit, Outcome } from "../protocol";
import { clipped, oneLine } from "../text";
import { notify, showError } from "../ui/notices";
import { input, titled } from "../ui/pickers";
import { goTo } from "../ui/places";
import { type Context, projectFor } from "./targets";
import { outcomeOf } from "./write";

type Remembered = Outcome & { path: string; line: number; closest: Hit | null };

/** `to` is the folder to keep it in. */
export async function remember(context: Context, to?: string): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection) ?? "";
  const from = selected && editor?.document.uri.scheme === "file" ? editor.document.fileName : undefined;
  const { root, name } = await projectFor(context, "recall.remember");
  const box = { title: titled("Remember", name), prompt: "What should the assistant know next time?" };

  // After a refusal, the box comes back with what was typed.
  for (let value = oneLine(selected); ;) {
    value = await input({ ...box, value, ignoreFocusOut: true });
    // The box has one line, so a selection keeps its own lines only if it was left as it is.
    const text = value === oneLine(selected) ? selected : value;
    try {
      report((await outcomeOf(context, "recall.remember", { root, to, text, from })) as Remembered);
      return;
    } catch (error) {
      showError(error);
    }
  }
}

function report({ message, remedies, path, line, closest }: Remembered): void {
  const said = closest ? `${message} The closest memory: “${clipped(closest.text, 120)}”` : message;
  const other = closest && { "Open the Closest": () => goTo(closest.path, closest.line) };
  notify("information", { message: said, remedies }, { Open: () => goTo(path, line), ...other });
}
