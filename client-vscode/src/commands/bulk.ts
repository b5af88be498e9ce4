/** The commands that write after a preview and a question. */

import * as vscode from "vscode";
import type { Arguments, BulkCommand } from "../protocol";
import type { Server } from "../server";
import { inertLine } from "../text";
import { notify } from "../ui/notices";
import type { Pages } from "../ui/pages";
import { savingFirst, write } from "../ui/writes";

/** Also the names of the pages, by which package.json gives them their language. */
const TITLES: Record<BulkCommand, string> = {
  "recall.initIds": "Tag All Entries",
  "recall.migrate": "Migrate Drifted IDs",
  "recall.forget": "Forget Memories",
  "recall.undo": "Undo a Change",
  "recall.adopt": "Adopt Stranded Memory",
};

export class Previews {
  constructor(
    readonly server: Server,
    private readonly pages: Pages,
  ) {}

  async run(command: BulkCommand, args: Arguments<BulkCommand>): Promise<void> {
    const { server, pages } = this;
    const title = TITLES[command];
    const progress = { location: vscode.ProgressLocation.Window, title };
    const { preview, pending, plan, message } = await savingFirst(() =>
      vscode.window.withProgress(progress, () => server.execute(command, { ...args, dryRun: true })),
    );
    if (!pending && !preview.trim().includes("\n")) {
      notify("information", preview.trim(), {}, args.root);
      return;
    }

    await pages.show(title, { text: preview });
    if (!pending) return;
    if (!(await confirm(message))) {
      await pages.close(title);
      return;
    }
    const done = await write(title, (token) => server.execute(command, { ...args, yes: true, plan }, token));
    notify("information", done.message, {}, args.root);
    await (done.summary === done.message ? pages.close(title) : pages.show(title, { text: done.summary }));
  }
}

/** A picker, because a dialog would stop the user from scrolling the preview, and a notification can be muted. */
async function confirm(question: string): Promise<boolean> {
  const apply = { label: "$(check) Apply", description: "write the changes in the preview" };
  const cancel = { label: "$(close) Cancel", description: "write nothing" };
  const options = { placeHolder: inertLine(question), ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([apply, cancel], options)) === apply;
}
