/** Recall: Recall Topic. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { TopicAnswer } from "../protocol";
import { count, oneLine } from "../text";
import type { Page } from "../ui/pages";
import { input, titled, withProgress } from "../ui/pickers";
import { type Context, projectFor } from "./targets";

const ASK_AGAIN_MS = 500;

export async function recallTopic(context: Context, page: Page): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const value = oneLine(editor?.document.getText(editor.selection) ?? "");
  const { root, name } = await projectFor(context, "recall.topic");
  const task = await input({ title: titled("Recall Topic", name), prompt: "What are you about to work on?", value });

  const ask = () => context.server.execute("recall.topic", { root, query: task.trim() });
  let answer = await withProgress(ask);
  let shown = pageOf(answer);
  await page.show(titled("Recalled Memories", name), shown, vscode.ViewColumn.Beside);
  while (answer.provisional) {
    answer = await sleep(ASK_AGAIN_MS).then(ask);
    if (page.content !== shown || page.tabs.length === 0) return;
    page.update((shown = pageOf(answer)));
  }
}

function pageOf({ markdown, notice, related, omitted }: TopicAnswer) {
  const lines = [...(notice ? [`> ${notice}`, ""] : []), ...markdown.split(/\r\n?|\n/)];
  const links: vscode.DocumentLink[] = [];
  if (related.length > 0) lines.push("", "---", "", "## Related topics", "");
  for (const { topic, description, path } of related) {
    const title = oneLine(topic);
    const range = new vscode.Range(lines.length, 2, lines.length, 2 + title.length);
    if (title) links.push(new vscode.DocumentLink(range, vscode.Uri.file(path)));
    lines.push(`- ${[title, oneLine(description)].filter(Boolean).join(": ")}`);
  }
  if (omitted > 0) {
    const more = count(omitted, "more relevant topic was", "more relevant topics were");
    lines.push("", `${more} left out of the answer. Narrow the task, or use Recall: Search Memories.`);
  }
  return { text: lines.join("\n"), links, copy: markdown };
}
