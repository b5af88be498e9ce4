/** Recall: Recall Topic. */

import * as vscode from "vscode";
import { currentRoot } from "../project";
import type { Server } from "../server";
import { count } from "../text";
import type { Pages } from "../ui/pages";

const PAGE = "Recalled Memories.md";

export async function recallTopic(server: Server, pages: Pages): Promise<void> {
  server.start();
  const editor = vscode.window.activeTextEditor;
  const task = await vscode.window.showInputBox({
    title: "Recall Topic",
    prompt: "What are you about to work on?",
    value: editor?.document.getText(editor.selection).replace(/\s+/g, " ").trim(),
  });
  if (!task?.trim()) return;

  const { markdown, omitted } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Recalling" },
    () => server.execute("recall.topic", { query: task.trim(), root: currentRoot(server) }),
  );
  await pages.show(PAGE, markdown, vscode.ViewColumn.Beside);
  if (omitted > 0) {
    const more = count(omitted, "more relevant topic was", "more relevant topics were");
    void vscode.window.showInformationMessage(`${more} left out. Narrow the task, or use Recall: Search Memories.`);
  }
}

export async function copyAnswer(pages: Pages): Promise<void> {
  const text = pages.text(PAGE);
  if (text === undefined) return;
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage("Copied the recalled memories", 3000);
}
