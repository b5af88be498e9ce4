/** Recall: Recall Topic. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { currentRoot } from "../project";
import type { TopicAnswer } from "../protocol";
import type { Server } from "../server";
import { count, oneLine } from "../text";
import type { Pages } from "../ui/pages";

const PAGE = "Recalled Memories.md";
const LOOK_MS = 500;

export class Answers {
  private shown: TopicAnswer | undefined;

  constructor(
    private readonly server: Server,
    private readonly pages: Pages,
  ) {}

  async recall(): Promise<void> {
    this.server.start();
    const editor = vscode.window.activeTextEditor;
    const task = await vscode.window.showInputBox({
      title: "Recall Topic",
      prompt: "What are you about to work on?",
      value: oneLine(editor?.document.getText(editor.selection) ?? ""),
    });
    if (!task?.trim()) return;

    const args = { query: task.trim(), root: currentRoot(this.server) };
    const ask = () => this.server.execute("recall.topic", args);
    const progress = { location: vscode.ProgressLocation.Window, title: "Recalling" };
    const answer = (this.shown = await vscode.window.withProgress(progress, ask));
    await this.pages.show(PAGE, pageOf(answer), vscode.ViewColumn.Beside);
    await this.improve(answer, ask);
  }

  /** The answer alone, as an assistant would get it. */
  async copy(): Promise<void> {
    if (!this.shown) return;
    await vscode.env.clipboard.writeText(this.shown.markdown);
    vscode.window.setStatusBarMessage("Copied the recalled memories", 3000);
  }

  /** While the page shows an answer by keywords, asks again whenever the model may do better. */
  private async improve(answer: TopicAnswer, ask: () => Promise<TopicAnswer>): Promise<void> {
    let asked = this.server.status?.model;
    while (answer.notice) {
      await sleep(LOOK_MS);
      if (this.shown !== answer || !this.pages.isOpen(PAGE)) return;
      const model = this.server.status?.model;
      if (!model || model === "loading" || (model === asked && model !== "ready")) continue;
      asked = model;
      const next = await ask();
      if (this.shown !== answer) return;
      this.shown = answer = next;
      this.pages.update(PAGE, pageOf(answer));
    }
  }
}

function pageOf({ markdown, notice, related = [], omitted }: TopicAnswer) {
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
  return { text: lines.join("\n"), links };
}
