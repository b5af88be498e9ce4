/** Shows a message of the server, with a button for each command that it advises. */

import * as vscode from "vscode";
import { advisedIn } from "../advice";
import { inert } from "../text";
import { withShortPaths } from "./places";

const SHOW = {
  information: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

export type Level = keyof typeof SHOW;

/** By their titles. */
export type Buttons = Record<string, () => unknown>;

/** `root` is the project that the advised commands are for. */
export function notify(level: Level, message: string, buttons: Buttons = {}, root?: string): void {
  const all = { ...buttons };
  for (const { command, title } of advisedIn(message))
    all[title] = () => vscode.commands.executeCommand(command, { root });
  void ask(level, message, ...Object.keys(all)).then((choice) => choice && all[choice]?.());
}

export function ask(level: Level, message: string, ...choices: string[]): Thenable<string | undefined> {
  return SHOW[level](inert(withShortPaths(message)), ...choices);
}
