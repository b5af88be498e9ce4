/** The Memory view. It asks the server for the overview while it is in sight, and at no other time. */

import * as vscode from "vscode";
import { problemsIn } from "../protocol";
import type { Server } from "../server";
import { count, inert, messageOf } from "../text";
import { messageFor, type Row, rowsOf } from "./rows";

export const VIEW = "recall-ls.memory";

/** The least time between two requests, so that typing in a memory file does not keep the server busy. */
const REST_MS = 400;

export class MemoryView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this, canSelectMany: true });
  private readonly subscriptions: vscode.Disposable;
  private rows: Row[] = [];
  private shown = "";
  private isDue = true;
  private isBusy = false;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(() => this.expire()),
      server.onDidChangeMemory(() => this.expire()),
      server.onDidChange(() => {
        this.showBadge();
        this.expire();
      }),
    );
    this.expire();
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row?.children ?? this.rows;
  }

  expire(): void {
    this.isDue = true;
    if (!this.isBusy) void this.follow();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async follow(): Promise<void> {
    this.isBusy = true;
    while (this.isDue && this.view.visible) {
      this.isDue = false;
      await this.load();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    this.isBusy = false;
  }

  private async load(): Promise<void> {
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

  private showBadge(): void {
    const value = problemsIn(this.server.status);
    this.view.badge = { value, tooltip: `${count(value, "problem")} in memory` };
  }
}
