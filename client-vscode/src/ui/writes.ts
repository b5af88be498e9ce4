/** Tells the user what a write did, and that open files which it changed still need saving. */

import * as path from "node:path";
import * as vscode from "vscode";
import { isStoreFile } from "../paths";
import { count, inert } from "../text";

export async function reportingWrite<R extends { message: string }>(
  title: string,
  write: () => Promise<R>,
): Promise<R> {
  const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "file" && isStoreFile(uri.path));
  const versions = open.map((document) => document.version);
  const result = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, write);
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
