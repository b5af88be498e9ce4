/** Runs any of the server's commands that write. */

import * as vscode from "vscode";
import type { Outcome } from "../protocol";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { writing } from "../ui/writes";
import type { Context } from "./targets";

/** The others write after a preview and a question. */
const AT_ONCE = ["recall.upkeep", "recall.remember", "recall.rename"];

export async function write(context: Context, command: string, args: object): Promise<void> {
  notify("information", await outcomeOf(context, command, args));
}

/** As `write`, but the caller shows the message. */
export async function outcomeOf({ server, preview }: Context, command: string, args: object): Promise<Outcome> {
  const send = (title: string, more = {}) =>
    writing(title, (token) => server.execute(command, { ...args, ...more }, token));
  if (AT_ONCE.includes(command)) return send("Recall");

  let outcome = await send("Recall", { dryRun: true });
  const { title, pending, plan } = outcome;
  if (pending) {
    await preview.show(`Preview: ${title}`, { text: outcome.preview });
    const isWanted = await confirm(outcome);
    await preview.close();
    if (!isWanted) throw new vscode.CancellationError();
    outcome = await send(title, { yes: true, plan });
  }
  if (outcome.summary && outcome.summary !== outcome.message) await preview.show(title, { text: outcome.summary });
  return outcome;
}

/** A picker, because a dialog would stop the user from scrolling the preview, and a notification can be muted. */
async function confirm({ title, message }: Outcome): Promise<boolean> {
  const apply = { label: "$(check) Apply", description: "write the changes in the preview" };
  const cancel = { label: "$(close) Cancel", description: "write nothing" };
  const options = { title: inertLine(title), placeHolder: inertLine(message), ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([apply, cancel], options)) === apply;
}
