/** Shows a message, with a button for each of its remedies. */

import * as path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Remedy } from "../protocol";
import { REMEDIES } from "../remedies";
import { inert, messageOf } from "../text";
import { compare, save } from "./documents";

const SHOW = {
  information: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

export type Level = keyof typeof SHOW;

/** By their titles. */
export type Buttons = Record<string, () => unknown>;

export function notify(level: Level, said: { message: string; remedies?: Remedy[] }, buttons: Buttons = {}): void {
  const all = (said.remedies ?? []).reduce((some, remedy) => ({ ...some, ...buttonFor(remedy) }), buttons);
  void SHOW[level](inert(said.message), ...Object.keys(all)).then((choice) => choice && all[choice]?.());
}

export function showError(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  notify("error", { message: messageOf(error), remedies: remediesOf(error) });
}

export function remediesOf(error: unknown): Remedy[] {
  return (error instanceof lsp.ResponseError ? (error.data as { remedies?: Remedy[] } | null)?.remedies : []) ?? [];
}

function buttonFor({ command: key, arguments: refs, root }: Remedy): Buttons {
  const [first = ""] = refs;
  if (key === "compare") return { Compare: () => compare(first) };
  if (key === "save") return { [inert(`Save ${path.basename(first)}`)]: () => save(first) };
  const command = REMEDIES[key];
  const args = { root: root ?? undefined, ...(first && (key === "adopt" ? { folder: first } : { refs })) };
  return command ? { [command.title]: () => vscode.commands.executeCommand(command.id, args) } : {};
}
