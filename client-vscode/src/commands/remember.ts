/** Recall: Remember. */

import * as vscode from "vscode";
import { chooseMemory } from "../project";
import type { Server } from "../server";
import { clipped, oneLine } from "../text";
import { type Buttons, notify } from "../ui/notices";
import { goTo } from "../ui/places";
import { write } from "../ui/writes";

export interface Remembering {
  root?: string;
  /** The folder to keep it in. */
  to?: string;
}

export async function remember(server: Server, { root, to }: Remembering = {}): Promise<void> {
  server.start();
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection) ?? "";
  const typed = await vscode.window.showInputBox({
    title: "Remember",
    prompt: "What should the assistant know next time?",
    value: oneLine(selected),
    ignoreFocusOut: true,
  });
  if (!typed?.trim()) return;

  // The box has one line, so a selection keeps its own lines only if it was left as it is.
  const text = typed === oneLine(selected) ? selected : typed;
  const args = { text, to, root: root ?? (await chooseMemory(server, "Remember it where?")) };
  const { message, path, line, closest } = await write("Remember", (token) =>
    server.execute("recall.remember", args, token),
  );
  const buttons: Buttons = { Open: () => goTo(path, line) };
  if (closest) buttons["Open the Closest"] = () => goTo(closest.path, closest.line);
  notify("information", closest ? `${message} The closest memory: “${clipped(closest.text, 120)}”` : message, buttons);
}
