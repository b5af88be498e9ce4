/** Dims the ID at the end of a line, so that the entry reads cleanly. */

import * as vscode from "vscode";
import { memoryAt } from "../hosts";
import { dimsIds } from "../settings";

const TRAILING_ID = /(?<=[ \t])\^tr[0-9a-f]{10}(?=[ \t]*$)/;
/** Lines beyond the visible ones that are dimmed ahead of scrolling. */
const MARGIN = 200;

export function dimIds(): vscode.Disposable {
  const dimmed = vscode.window.createTextEditorDecorationType({
    opacity: "0.4",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  const refresh = (only?: vscode.TextDocument) => {
    for (const editor of vscode.window.visibleTextEditors) {
      if ((only && editor.document !== only) || !memoryAt(editor.document.uri.fsPath)?.getsIds) continue;
      editor.setDecorations(dimmed, dimsIds() ? idsInView(editor) : []);
    }
  };
  refresh();
  return vscode.Disposable.from(
    dimmed,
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
