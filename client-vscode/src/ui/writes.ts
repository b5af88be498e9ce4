/** Lets the user cancel a write that waits, and tells them what it did and which open files still need saving. */

import * as path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { memoryAt } from "../hosts";
import { count, inert } from "../text";

/** Most writes end sooner, and a notification for those would only flash. */
const QUIET_MS = 700;

type Write<R> = (token: vscode.CancellationToken) => Promise<R>;

/** Throws `CancellationError` if the server dropped the write. One that had begun is finished, and returns as usual. */
export async function cancellableWrite<R>(title: string, write: Write<R>): Promise<R> {
  const source = new vscode.CancellationTokenSource();
  const writing = write(source.token);
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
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
    void vscode.window.showInformationMessage("Cancelled. Nothing was written.");
    throw new vscode.CancellationError();
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}

export async function reportingWrite<R extends { message: string }>(title: string, write: Write<R>): Promise<R> {
  const open = vscode.workspace.textDocuments.filter(
    ({ uri }) => uri.scheme === "file" && memoryAt(uri.fsPath)?.inStore,
  );
  const versions = open.map((document) => document.version);
  const result = await cancellableWrite(title, write);
  void report(
    result.message,
    open.filter((document, n) => document.isDirty && document.version !== versions[n]),
  );
  return result;
}

async function report(message: string, unsaved: vscode.TextDocument[]): Promise<void> {
  const [first] = unsaved;
  if (!first) {
    await vscode.window.showInformationMessage(inert(message));
    return;
  }
  const files =
    unsaved.length === 1 ? `${path.basename(first.fileName)} is` : `${count(unsaved.length, "open file")} are`;
  const text = inert(`${message.replace(/\.$/, "")}. ${files} not saved yet.`);
  if (await vscode.window.showInformationMessage(text, "Save"))
    await Promise.all(unsaved.map((document) => document.save()));
}
