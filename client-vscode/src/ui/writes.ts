/** What goes with any write: it can be cancelled while it waits, and it leaves no file unsaved without a word. */

import * as path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { isInside } from "../paths";
import { count, messageOf } from "../text";
import { ask, notify } from "./notices";

/** Most writes end sooner, and a notification for those would only flash. */
const QUIET_MS = 700;

type Write<R> = (token: vscode.CancellationToken) => Promise<R>;

/**
 * The server changes an open file in the editor. This saves it, unless that would save the user's own edits too.
 * The document `inHand` is left to the user, who sees it change.
 */
export async function write<R>(title: string, job: Write<R>, inHand?: vscode.TextDocument): Promise<R> {
  return savingFirst(async () => {
    const others = openMarkdown().filter((document) => document !== inHand);
    const before = others.map((document) => ({ document, version: document.version, wasDirty: document.isDirty }));
    try {
      return await cancellable(title, job);
    } finally {
      const changed = before.filter(({ document, version }) => document.isDirty && document.version !== version);
      await saveOrAsk(changed);
    }
  });
}

let renameWatch: vscode.Disposable | undefined;

/** VS Code applies `edit` before it renames files, and would leave what that changes unsaved. */
export function saveAfterRename(edit: vscode.WorkspaceEdit, { files }: vscode.FileWillRenameEvent): void {
  const dirty = new Set(openMarkdown().flatMap(({ isDirty, fileName }) => (isDirty ? fileName : [])));
  const wasDirty = new Map<string, boolean>();
  for (const [{ fsPath: file }] of edit.entries()) {
    const move = files.find(({ oldUri }) => isInside(oldUri.fsPath, file));
    wasDirty.set(move ? path.join(move.newUri.fsPath, path.relative(move.oldUri.fsPath, file)) : file, dirty.has(file));
  }
  renameWatch?.dispose();
  renameWatch = vscode.workspace.onDidRenameFiles(async (done) => {
    renameWatch?.dispose();
    if (String(done.files[0]?.newUri) !== String(files[0]?.newUri)) return; // The rename was cancelled, or failed.
    const changed = [...wasDirty].map(async ([file, wasDirty]) => ({
      document: await vscode.workspace.openTextDocument(file),
      wasDirty,
    }));
    await saveOrAsk(await Promise.all(changed));
  });
}

/** Where a request is refused because of a file with unsaved edits, offers to save that and to try again. */
export async function savingFirst<R>(request: () => Thenable<R>): Promise<R> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      const message = messageOf(error);
      // The server and the editor may spell a drive letter differently.
      const isNamed = (file: string) => message.toLowerCase().includes(`${file} has unsaved`.toLowerCase());
      const unsaved = openMarkdown().filter(({ isDirty, fileName }) => isDirty && isNamed(fileName));
      if (unsaved.length === 0) throw error;
      if (!(await ask("error", message, "Save and Retry"))) throw new vscode.CancellationError();
      await saveAll(unsaved);
    }
  }
}

/** Throws `CancellationError` if the server dropped the write. One that had begun is finished, and returns as usual. */
async function cancellable<R>(title: string, job: Write<R>): Promise<R> {
  const source = new vscode.CancellationTokenSource();
  const writing = job(source.token);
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
    notify("information", "Cancelled. Nothing was written.");
    throw new vscode.CancellationError();
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}

function openMarkdown(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "file" && /\.md$/i.test(uri.path));
}

async function saveAll(documents: vscode.TextDocument[]): Promise<void> {
  for (const document of documents) if (document.isDirty) await document.save();
}

async function saveOrAsk(changed: { document: vscode.TextDocument; wasDirty: boolean }[]): Promise<void> {
  await saveAll(changed.filter(({ wasDirty }) => !wasDirty).map(({ document }) => document));
  const unsaved = changed.map(({ document }) => document).filter(({ isDirty }) => isDirty);
  const [first, second] = unsaved;
  if (!first) return;
  const files = second ? `${count(unsaved.length, "open file")} are` : `${path.basename(first.fileName)} is`;
  notify("warning", `${files} not saved yet. The assistant sees the change once you save.`, {
    Save: () => saveAll(unsaved),
  });
}
