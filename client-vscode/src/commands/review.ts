/** Recall: Review Entries and Topics. Walks what `recall maintain` proposes, and writes after a last confirmation. */

import * as vscode from "vscode";
import { isInside } from "../paths";
import { chooseReviewed } from "../project";
import type { Action, Decision } from "../protocol";
import type { Server } from "../server";
import { count, messageOf } from "../text";
import { ask, notify } from "../ui/notices";
import { closeTabsOfMoved } from "../ui/places";
import { write } from "../ui/writes";
import type { Previews } from "./bulk";
import { stepsOf, walk } from "./reviewSteps";

export interface Reviewing {
  root?: string;
  /** Leaves out what is not in this folder. */
  within?: string;
}

export async function review(previews: Previews, given: Reviewing = {}): Promise<void> {
  const { server } = previews;
  const { root = await chooseReviewed(server), within } = given;
  const isWanted = (file: string) => within === undefined || isInside(within, file);
  const around = (await server.stores()).filter((store) => root !== undefined && isInside(store.root, root));
  const [store] = around.sort((a, b) => b.root.length - a.root.length);
  const untagged = store?.untagged ?? 0;
  const hasEntries = store !== undefined && isWanted(store.root);
  if (hasEntries && untagged > 0 && (await wantsTagging(untagged))) {
    await previews.run("recall.initIds", { root });
  }

  const progress = { location: vscode.ProgressLocation.Window, title: "Review" };
  const args = { root, ...(untagged > 0 && { skipUntagged: true }) };
  const due = await vscode.window.withProgress(progress, () => server.execute("recall.maintain", args));
  const steps = stepsOf(due).filter(({ path }) => isWanted(path));
  if (steps.length === 0) {
    const usage = ` Working memory holds ${due.working_words} of ${due.budget} words.`;
    notify("information", hasEntries ? `No entry needs a review, and no topic.${usage}` : "No topic needs a review.");
    return;
  }
  const decisions = await walk(steps);
  if (decisions.length === 0 || !(await confirm(decisions.map(({ action }) => action)))) return;
  notify("information", await apply(server, root, decisions), {}, root);
  await closeTabsOfMoved(steps.map(({ path }) => path));
}

async function wantsTagging(untagged: number): Promise<boolean> {
  const tag = { label: "$(tag) Tag them first", description: "after a preview" };
  const skip = { label: "$(arrow-right) Go on without them" };
  const placeHolder = `A review goes by ID, and found ${count(untagged, "untagged entry", "untagged entries")}.`;
  const choice = await vscode.window.showQuickPick([tag, skip], { placeHolder, ignoreFocusOut: true });
  if (!choice) throw new vscode.CancellationError();
  return choice === tag;
}

async function confirm(actions: Action[]): Promise<boolean> {
  const tally = [...new Set(actions)].map(
    (action) => `${action} ${actions.filter((other) => other === action).length}`,
  );
  const yes = { label: "$(check) Apply", description: tally.join(", ") };
  const discard = { label: "$(close) Discard", description: "write nothing" };
  const options = { placeHolder: `Apply ${count(actions.length, "decision")}?`, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([yes, discard], options)) === yes;
}

/** The decisions took work, so whatever stops the write, they are kept until the user gives them up. */
async function apply(server: Server, root: string | undefined, decisions: Decision[]): Promise<string> {
  for (;;) {
    try {
      return (await write("Review", (token) => server.execute("recall.upkeep", { root, decisions }, token))).message;
    } catch (error) {
      const cause = error instanceof vscode.CancellationError ? "The review was not applied." : messageOf(error);
      const question = `${cause} Retry with your ${count(decisions.length, "decision")}?`;
      if ((await ask("error", question, "Retry", "Discard")) !== "Retry") throw new vscode.CancellationError();
    }
  }
}
