/** Brings the editor in line with every change that the server makes: tabs follow, and documents are saved. */

import * as path from "node:path";
import * as vscode from "vscode";
import { isInside } from "../paths";
import type { Written } from "../protocol";
import { count } from "../text";
import { normalized, reloadIfActive, save, untilEditsArrive } from "./documents";
import { notify, showError } from "./notices";
import { tabsOf } from "./places";

/** By path, the text that a document has if all of its unsaved edits are the server's. */
const expected = new Map<string, string | undefined>();
/** The documents that a quick fix is running in. */
const inHand = new Set<vscode.TextDocument | undefined>();
/** The files that VS Code edits as part of the rename that it is making. */
let handedOver: string[] = [];
let queue = Promise.resolve();

export function applyChanges(files: Written[]): void {
  const left = new Set(inHand);
  queue = queue.then(() => apply(files, left)).catch(showError);
}

export function changesApplied(): Promise<void> {
  return queue;
}

/** A quick fix leaves its own document to the user, who sees it change. */
export function leavingUnsaved<R>(document: vscode.TextDocument | undefined, fix: () => Promise<R>): Promise<R> {
  inHand.add(document);
  return fix().finally(() => inHand.delete(document));
}

/** Call this before `edit` is applied. */
export async function expectEdit(edit: vscode.WorkspaceEdit): Promise<void> {
  for (const [uri, edits] of edit.entries()) {
    const document = await vscode.workspace.openTextDocument(uri);
    if (hasOwnEdits(document)) continue;
    let text = document.getText();
    for (const { range, newText } of edits.toSorted((a, b) => a.range.start.compareTo(b.range.start)).reverse()) {
      text = text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end));
    }
    expected.set(uri.fsPath, normalized(text));
  }
}

/** Takes the edit of a rename, which VS Code applies itself before it moves the file. */
export async function handOver(edit: vscode.WorkspaceEdit): Promise<void> {
  handedOver = edit.entries().map(([uri]) => uri.fsPath);
  await expectEdit(edit);
}

export function followRenames(): vscode.Disposable {
  return vscode.workspace.onDidRenameFiles(async ({ files }) => {
    const edited = handedOver.splice(0).map(async (file): Promise<Written> => {
      const move = files.find(({ oldUri }) => isInside(oldUri.fsPath, file));
      if (!move) return { path: file, change: "buffer", to: null };
      const moved = path.join(move.newUri.fsPath, path.relative(move.oldUri.fsPath, file));
      expected.set(moved, expected.get(file));
      await untilEditsArrive(moved);
      return { path: moved, change: "buffer", to: null };
    });
    applyChanges(await Promise.all(edited));
  });
}

async function apply(files: Written[], left: Set<unknown>): Promise<void> {
  const unsaved = new Set<string>();
  for (const { path: file, change, to } of files) {
    if (change === "buffer") {
      const document = await vscode.workspace.openTextDocument(file);
      if (!left.has(document) && (hasOwnEdits(document) || !(await save(file)))) unsaved.add(file);
      expected.delete(document.fileName);
    } else if (change === "disk") await reloadIfActive(file);
    else await follow(file, to);
  }
  const [first, second] = unsaved;
  if (first === undefined) return;
  const subject = second ? `${count(unsaved.size, "open file")} are` : `${path.basename(first)} is`;
  const message = `${subject} not saved yet. The assistant sees the change once you save.`;
  notify("warning", { message }, { Save: () => Promise.all([...unsaved].map(save)) });
}

/** Opens `to` wherever `file` is open, and closes `file`, since saving it would bring it back. */
async function follow(file: string, to: string | null): Promise<void> {
  // Text that was typed since the server looked exists nowhere else, so such a tab stays.
  const tabs = () => tabsOf(vscode.Uri.file(file)).filter(({ isDirty }) => !isDirty);
  for (const { group, isActive, isPreview } of tabs()) {
    if (to === null) break;
    const [uri, { viewColumn }] = [vscode.Uri.file(to), group];
    const { selection } = vscode.window.visibleTextEditors.find((it) => isActive && it.viewColumn === viewColumn) ?? {};
    const preserveFocus = !(isActive && group.isActive);
    const options = { viewColumn, selection, preserveFocus, preview: isActive && isPreview };
    // Only the first of these leaves the active group as it is, and only the second opens a tab in the background.
    if (isActive && !group.isActive) await vscode.window.showTextDocument(uri, options);
    else await vscode.commands.executeCommand("vscode.open", uri, { ...options, background: !isActive });
  }
  await vscode.window.tabGroups.close(tabs(), true);
}

function hasOwnEdits(document: vscode.TextDocument): boolean {
  return document.isDirty && expected.get(document.fileName) !== normalized(document.getText());
}
