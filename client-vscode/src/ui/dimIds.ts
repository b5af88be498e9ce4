/** Dims the ID at the end of a line, so that the entry reads cleanly. */

import * as vscode from "vscode";
import { coalesced } from "../coalesce";
import type { Server } from "../server";
import { dimsIds } from "../settings";
import { isMarkdown } from "./documents";

const TRAILING_ID = /(?<=[ \t])\^tr[0-9a-f]{10}(?=[ \t]*$)/;
/** Lines beyond the visible ones that are dimmed ahead of scrolling. */
const MARGIN = 200;
const PAUSE_MS = 400;

export function dimIds(server: Server): vscode.Disposable {
  const dimmed = vscode.window.createTextEditorDecorationType({
    opacity: "0.4",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const hasIds = new WeakMap<vscode.TextDocument, boolean>();
  const refresh = (only?: vscode.TextDocument) => {
    for (const editor of vscode.window.visibleTextEditors) {
      if ((only && editor.document !== only) || !hasIds.has(editor.document)) continue;
      editor.setDecorations(dimmed, hasIds.get(editor.document) && dimsIds() ? idsInView(editor) : []);
    }
  };
  const ask = coalesced(async () => {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (server.state !== "running" || !isMarkdown(document)) continue;
      const file = await server.execute("recall.file", { path: document.fileName }).catch(() => undefined);
      if (file) hasIds.set(document, file.ids);
    }
    refresh();
  }, PAUSE_MS);
  return vscode.Disposable.from(
    dimmed,
    server.onDidChange(ask),
    vscode.window.onDidChangeVisibleTextEditors(ask),
    vscode.window.onDidChangeVisibleTextEditors(() => refresh()),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => refresh(textEditor.document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => refresh(document)),
    vscode.workspace.onDidChangeConfiguration(() => refresh()),
  );
}

function idsInView({ document, visibleRanges }: vscode.TextEditor): vscode.Range[] {
  const first = Math.max((visibleRanges[0]?.start.line ?? 0) - MARGIN, 0);
  const last = Math.min((visibleRanges.at(-1)?.end.line ?? 0) + MARGIN, document.lineCount - 1);
  const ranges = [];
  for (let line = first; line <= last; line++) {
    const match = TRAILING_ID.exec(document.lineAt(line).text);
    if (match) ranges.push(new vscode.Range(line, match.index, line, match.index + match[0].length));
  }
  return ranges;
}
