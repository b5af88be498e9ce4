/** What goes with any request that writes: it can be cancelled while it waits, and retried after a save. */

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { inert, messageOf } from "../text";
import { changesApplied } from "./changes";
import { save } from "./documents";
import { notify, remediesOf } from "./notices";

/** Most writes end sooner, and a notification for those would only flash. */
const QUIET_MS = 700;

type Write<R> = (token: vscode.CancellationToken) => Promise<R>;

/**
 * Resolves once the editor shows what was written. Where the request is refused because of files with unsaved edits,
 * this offers to save those and to try again.
 */
export async function writing<R>(title: string, job: Write<R>): Promise<R> {
  for (;;) {
    try {
      return await cancellable(title, job).finally(changesApplied);
    } catch (error) {
      const unsaved = remediesOf(error).flatMap((remedy) => (remedy.command === "save" ? remedy.arguments : []));
      if (unsaved.length === 0) throw error;
      const isWanted = await vscode.window.showErrorMessage(inert(messageOf(error)), "Save and Retry");
      if (!isWanted || (await Promise.all(unsaved.map(save))).includes(false)) throw new vscode.CancellationError();
    }
  }
}

/** Throws `CancellationError` if the server dropped the write. One that had begun is finished, and returns as usual. */
async function cancellable<R>(title: string, job: Write<R>): Promise<R> {
  const source = new vscode.CancellationTokenSource();
  const writing = job(source.token);
  const options = { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, token) => {
      progress.report({ message: "waiting to finish…" });
      token.onCancellationRequested(() => source.cancel());
      return Promise.allSettled([writing]);
    });
  }, QUIET_MS);
  try {
    return await writing;
  } catch (error) {
    if (!(error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.RequestCancelled)) throw error;
    notify("information", { message: "Cancelled. Nothing was written." });
    throw new vscode.CancellationError();
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}
