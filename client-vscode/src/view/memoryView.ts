/** The Memory view. It asks the server for the overview while it is in sight, and at no other time. */

import * as vscode from "vscode";
import { coalesced } from "../coalesce";
import type { Server } from "../server";
import { count, inert, messageOf } from "../text";
import { activeFile } from "../ui/places";
import { messageFor, type Row, rowsOf } from "./rows";

export const VIEW = "recall-ls.memory";

/** The least time between two requests, so that typing in a memory file does not keep the server busy. */
const PAUSE_MS = 400;

export class MemoryView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly refresh = coalesced(() => this.load(), PAUSE_MS);

  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this, canSelectMany: true });
  private readonly subscriptions: vscode.Disposable;
  private rows: Row[] = [];
  private shown = "";
  /** The row that the user touched last, and the file that was active then. */
  private touched: { row?: Row; file?: string } = {};

  constructor(private readonly server: Server) {
    const touch = (row?: Row) => (this.touched = { row, file: activeFile() });
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(this.refresh),
      this.view.onDidChangeSelection(({ selection }) => touch(selection[0])),
      // A click on the row that is selected already only folds or unfolds it.
      this.view.onDidCollapseElement(() => touch(this.view.selection[0])),
      this.view.onDidExpandElement(({ element }) => element === this.view.selection[0] && touch(element)),
      vscode.window.onDidChangeActiveTextEditor(() => {
        if (![undefined, this.touched.file].includes(activeFile())) touch();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor }) => {
        const isByHand = kind !== undefined && kind !== vscode.TextEditorSelectionChangeKind.Command;
        if (isByHand && textEditor.document.uri.scheme === "file") touch();
      }),
      server.onDidChange(() => {
        const value = server.status ? server.status.counts.error + server.status.counts.warning : 0;
        this.view.badge = { value, tooltip: `${count(value, "problem")} in memory` };
        this.refresh();
      }),
    );
    this.refresh();
  }

  /** The selected row, unless the user has turned to a file since. */
  get rowInHand(): Row | undefined {
    return this.view.visible ? this.touched.row : undefined;
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row?.children ?? this.rows;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async load(): Promise<void> {
    if (!this.view.visible) return;
    // Opening the view is asking for it, also in a project with no memory.
    this.server.start();
    if (this.server.state !== "running") {
      // With no rows and no message, the view shows its welcome text, which has buttons.
      this.show(this.server.state, [], this.server.state === "failed" ? undefined : "Starting the server…");
      return;
    }
    try {
      const overview = await this.server.execute("recall.memory", {});
      this.show(JSON.stringify(overview), rowsOf(overview), messageFor(overview));
    } catch (error) {
      this.show(messageOf(error), [], inert(messageOf(error)));
    }
  }

  /** A refresh closes a tooltip, so there is none while `key` stays the same. */
  private show(key: string, rows: Row[], message?: string): void {
    if (key === this.shown) return;
    [this.shown, this.rows, this.view.message] = [key, rows, message];
    this.changed.fire(undefined);
  }
}
