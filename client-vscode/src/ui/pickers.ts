/** What the pickers and input boxes share. */

import * as vscode from "vscode";
import type { Hit } from "../protocol";
import { count, inertLine, joined } from "../text";

export interface HitItem extends vscode.QuickPickItem {
  hit?: Hit;
}

/** A title that names the project, if there is one. */
export function titled(title: string, project: string | undefined): string {
  return inertLine(project ? `${title} in ${project}` : title);
}

export function timeOf(at: string): string {
  return new Date(at).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" });
}

/** Cancels the command if the user picks nothing. */
export async function pick<T extends vscode.QuickPickItem>(items: T[], options: vscode.QuickPickOptions): Promise<T> {
  const item = await vscode.window.showQuickPick(items, { matchOnDescription: true, matchOnDetail: true, ...options });
  if (!item) throw new vscode.CancellationError();
  return item;
}

/** Cancels the command if the user types nothing. */
export async function input(options: vscode.InputBoxOptions): Promise<string> {
  const typed = await vscode.window.showInputBox(options);
  if (!typed?.trim()) throw new vscode.CancellationError();
  return typed;
}

export async function copy(text: string | undefined): Promise<void> {
  if (text === undefined) return;
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("Copied to the clipboard", 3000);
}

export function withProgress<R>(job: () => Promise<R>): Thenable<R> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Recall" }, job);
}

export function hitItem(hit: Hit): HitItem {
  const { status, name, line, project, headings, age_days: days } = hit;
  const age = days ? `${count(days, "day")} old` : "";
  // The state and the place lead the second line, where long headings cannot push them out of view.
  const detail = joined(status !== "active" && status, `${name}:${line}`, project, headings.join(" › "), age);
  return { hit, label: inertLine(hit.excerpt), detail };
}
