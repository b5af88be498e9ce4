/** Recall: Tag All Entries and Recall: Migrate Drifted IDs. Each is a preview, a question and a summary. */

import * as vscode from "vscode";
import { chooseStore } from "../project";
import type { BulkCommand } from "../protocol";
import type { Server } from "../server";
import { inert } from "../text";
import type { Pages } from "../ui/pages";
import { reportingWrite } from "../ui/writes";

/** Also the names of the pages, by which package.json gives them their language. */
const TITLES: Record<BulkCommand, string> = {
  "recall.initIds": "Tag All Entries",
  "recall.migrate": "Migrate Drifted IDs",
};

/** `given` holds the arguments of the code action that asked for this, if one did. */
export async function previewAndApply(
  server: Server,
  pages: Pages,
  command: BulkCommand,
  given: { root?: string } = {},
): Promise<void> {
  const title = TITLES[command];
  const args = { ...given, root: given.root ?? (await chooseStore(server)) };
  const progress = { location: vscode.ProgressLocation.Window, title };
  const {
    preview,
    pending,
    plan,
    message: question,
  } = await vscode.window.withProgress(progress, () => server.execute(command, { ...args, dryRun: true }));
  if (!pending && !preview.trim().includes("\n")) {
    void vscode.window.showInformationMessage(inert(preview.trim()));
    return;
  }

  await pages.show(title, preview);
  if (!pending) return;
  if (!(await confirm(question))) {
    await pages.close(title);
    return;
  }
  const { summary } = await reportingWrite(title, (token) =>
    server.execute(command, { ...args, yes: true, plan }, token),
  );
  await pages.show(title, summary);
}

/** A picker, because a dialog would stop the user from scrolling the preview, and a notification can be muted. */
async function confirm(question: string): Promise<boolean> {
  const apply = { label: "$(check) Apply", description: "write the changes in the preview" };
  const cancel = { label: "$(close) Cancel", description: "write nothing" };
  const options = { placeHolder: question, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([apply, cancel], options)) === apply;
}
