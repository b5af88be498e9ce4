/** Open Markdown documents, and how they stand to their files, which an assistant may write at any time. */

import { isUtf8 } from "node:buffer";
import * as fs from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const [ARRIVAL_MS, LOOK_MS] = [3000, 50];

const saved = new WeakMap<vscode.TextDocument, { version: number; text?: string; earlier?: string }>();

export function isMarkdown({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && /\.md$/i.test(uri.path);
}

export function openMarkdown(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(isMarkdown);
}

export function documentAt(file: string): vscode.TextDocument | undefined {
  return openMarkdown().find(({ fileName }) => fileName === vscode.Uri.file(file).fsPath);
}

export function trackDocuments(): vscode.Disposable {
  const watchers = new Map<vscode.TextDocument, vscode.Disposable>();
  const onOpen = (document: vscode.TextDocument) => {
    noteSavedText(document);
    if (!isMarkdown(document) || vscode.workspace.getWorkspaceFolder(document.uri)) return;
    // VS Code reloads a background tab only if its file is watched. Most memory lies outside the workspace.
    const pattern = new vscode.RelativePattern(vscode.Uri.joinPath(document.uri, ".."), "*.md");
    watchers.set(document, vscode.workspace.createFileSystemWatcher(pattern));
  };
  openMarkdown().forEach(onOpen);
  return vscode.Disposable.from(
    { dispose: () => void vscode.Disposable.from(...watchers.values()).dispose() },
    vscode.workspace.onDidOpenTextDocument(onOpen),
    vscode.workspace.onDidChangeTextDocument(({ document }) => noteSavedText(document)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      watchers.get(document)?.dispose();
      watchers.delete(document);
    }),
  );
}

/** A first edit arrives just as a reload does. Only the next event, with the same version, says that it is unsaved. */
function noteSavedText(document: vscode.TextDocument): void {
  if (!isMarkdown(document)) return;
  const { version, isDirty } = document;
  const known = saved.get(document);
  if (!isDirty) saved.set(document, { version, text: document.getText(), earlier: known?.text });
  else if (known?.version === version) known.text = known.earlier;
}

/** VS Code brings a moved file's unsaved edits to its new document a moment after the move, as if it had read them. */
export async function untilEditsArrive(file: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  for (let waited = 0; !document.isDirty && waited < ARRIVAL_MS; waited += LOOK_MS) await sleep(LOOK_MS);
  if (document.isDirty) saved.delete(document);
}

/** Its text when it last had no unsaved edits. That is unknown if the window was reloaded since. */
export function lastSavedText(document: vscode.TextDocument): string | undefined {
  return saved.get(document)?.text;
}

/** `text` without what VS Code evens out when it reads a file. */
export function normalized(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

export async function hasChangedOnDisk(document: vscode.TextDocument): Promise<boolean> {
  const [base, disk] = [lastSavedText(document), await fs.readFile(document.fileName).catch(() => undefined)];
  // A file in another encoding cannot be compared.
  return base !== undefined && disk !== undefined && isUtf8(disk) && normalized(String(disk)) !== normalized(base);
}

/** VS Code reloads a file only if it watches it, or some time after its tab is activated. */
export async function reloadIfActive(file: string): Promise<void> {
  const document = documentAt(file);
  if (!document || !(await hasChangedOnDisk(document))) return;
  if (document.isDirty || vscode.window.activeTextEditor?.document !== document) return;
  await vscode.commands.executeCommand("workbench.action.files.revert", document.uri);
}

export async function compare(file: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.files.action.compareWithSaved", vscode.Uri.file(file));
}

/** Says whether it is saved now. Where saving would overwrite another program's changes, it shows those instead. */
export async function save(file: string): Promise<boolean> {
  const document = documentAt(file);
  if (!document?.isDirty) return true;
  if (!(await hasChangedOnDisk(document))) return document.save();
  await compare(file);
  return false;
}
