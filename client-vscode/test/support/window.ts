/** What a user does in one window, and what they see there. */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Locator, Page } from "playwright-core";
import { eventually, fileIn, METADATA, SETTINGS, writeFiles } from "./files";

type Text = string | RegExp;

export const INPUT = ".quick-input-box input";
export const ROW = ".quick-input-list .monaco-list-row";
export const STATUS = '.statusbar-item[id="recall-ls.recall-ls.status"]';
/** The status bar item of a server that runs. */
export const READY = `${STATUS} .codicon-bookmark`;
export const TITLE = ".quick-input-title";
export const VIEW = '[id="workbench.view.extension.recall-ls"]';
export const VIEW_ROW = `${VIEW} .monaco-list-row`;
export const TOAST = ".notification-toast";

/** How long to wait for a key to have its effect before pressing it again. */
const RETRY = { timeout: 3000 };

export class Window {
  constructor(
    readonly page: Page,
    readonly root: string,
  ) {}

  find(selector: string, hasText?: Text): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector: string, text?: Text): Promise<void> {
    await this.find(selector, text).waitFor();
  }

  async seeNo(selector: string, text?: Text): Promise<void> {
    await this.find(selector, text).waitFor({ state: "detached" });
  }

  press(key: string): Promise<void> {
    return this.page.keyboard.press(key);
  }

  /** Replaces the text of the open picker or input box. */
  type(text: string): Promise<void> {
    return this.find(INPUT).fill(text);
  }

  seePrompt(placeholder: string): Promise<void> {
    return this.see(`${INPUT}[placeholder*=${JSON.stringify(placeholder)}]`);
  }

  choose(text: Text): Promise<void> {
    return this.find(`${ROW} .label-name`, text).click();
  }

  /** Fills in the input box that asks `question`. */
  async answer(question: string, text: string): Promise<void> {
    await this.see(".quick-input-message", question);
    await this.type(text);
    await this.press("Enter");
  }

  async search(query: string): Promise<void> {
    await this.run("Recall: Search Memories");
    await this.seePrompt("Words or a question");
    await this.type(query);
  }

  /** Presses F2 at a place in the active editor, and gives the new name. */
  async renameAt(line: number, column: number, name: string): Promise<void> {
    await this.goToLine(line, column);
    await this.press("F2");
    await this.find(".rename-box input").fill(name);
    await this.press("Enter");
  }

  /** Waits until these are the tabs of all groups, in any order. An unsaved one ends in `*`. */
  async seeTabs(...expected: string[]): Promise<void> {
    await eventually(async () => {
      const names = await this.page
        .locator(".tabs-container .tab")
        .evaluateAll((tabs) =>
          tabs.map((tab) => `${tab.querySelector(".label-name")?.textContent}${tab.matches(".dirty") ? "*" : ""}`),
        );
      assert.deepEqual(names.sort(), expected.sort());
    });
  }

  /** Runs a palette command. */
  run(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(file: string): Promise<void> {
    await this.quickOpen(fileIn(this.root, file), path.basename(file));
    // The tab comes first. Until the text has loaded, keys and commands have no editor to act on.
    await this.see(`.editor-instance .monaco-editor.focused[data-uri$="/${encodeURIComponent(path.basename(file))}"]`);
  }

  async goToLine(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.see(".statusbar-item", `Ln ${line},`);
  }

  /** A picker lists only what was known when it opened, so this opens it again until `row` is there. */
  private async quickOpen(text: string, row: string): Promise<void> {
    await eventually(async () => {
      if (await this.find(INPUT).isVisible()) await this.press("Escape");
      await this.press("F1");
      await this.find(INPUT).fill(text, RETRY);
      await this.find(`${ROW}.focused`, row).waitFor(RETRY);
    });
    await this.press("Enter");
  }

  /** Opens the code actions at the cursor, and returns the row of one. */
  async showActions(title: Text): Promise<Locator> {
    const row = this.find(".action-widget .monaco-list-row.action", title);
    await eventually(async () => {
      await this.press("Escape");
      await this.press("ControlOrMeta+.");
      await row.waitFor(RETRY);
    });
    return row;
  }

  async applyAction(line: number, title: Text): Promise<void> {
    await this.goToLine(line);
    const row = await this.showActions(title);
    // The menu ignores the mouse until it has moved.
    await row.hover({ force: true });
    await row.click();
  }

  /**
   * In the menu of a row of the Memory view, which closes if an editor takes the focus. Wait until the view shows the
   * last change before calling this: during a redraw, the command asks which row was meant.
   */
  async chooseInMenu(row: Text, item: Text): Promise<void> {
    await eventually(async () => {
      await this.press("Escape");
      await this.find(VIEW_ROW, row).click({ button: "right" });
      await this.find(".monaco-menu .action-menu-item", item).hover(RETRY);
      await this.find(".monaco-menu .action-item.focused", item).waitFor(RETRY);
    });
    await this.press("Enter");
  }

  async clickInTitle(title: string): Promise<void> {
    await this.find(`.sidebar .title-actions [aria-label^=${JSON.stringify(title)}]`).click();
  }

  async clickInToast(toast: Text, name: string): Promise<void> {
    await this.find(TOAST, toast).getByRole("button", { name, exact: true }).click();
  }

  /** The visible text of the active editor. */
  async text(): Promise<string> {
    const lines = await this.page
      .locator(".editor-group-container.active .editor-instance .view-line")
      .evaluateAll((nodes: HTMLElement[]) =>
        nodes.sort((a, b) => a.offsetTop - b.offsetTop).map((node) => node.textContent),
      );
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  /** Waits for `pattern` in the active editor, and returns the match. */
  seeText(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(async () => {
      const text = await this.text();
      return pattern.exec(text) ?? assert.fail(`${String(pattern)} is not in:\n${text}`);
    });
  }

  /** Waits until the Problems view lists exactly these findings, each as `file:line code`. */
  async seeProblems(...expected: string[]): Promise<void> {
    if (!(await this.find(".markers-panel").isVisible())) {
      await this.run("Problems: Focus on Problems View");
      await this.see(".markers-panel");
      await this.run("View: Focus Active Editor Group");
    }
    await eventually(async () => {
      const rows = await this.page
        .locator(".markers-panel .monaco-list-row")
        .evaluateAll((nodes: HTMLElement[]) =>
          nodes
            .sort((a, b) => a.offsetTop - b.offsetTop)
            .map((node) =>
              [".label-name", ".marker-line", ".marker-code"].map((part) => node.querySelector(part)?.textContent),
            ),
        );
      let file = "";
      const listed = rows.flatMap(([name, place, code]) => {
        file = name ?? file;
        return place ? `${file}:${String(/\d+/.exec(place))} ${String(code).replace(/[()]/g, "")}` : [];
      });
      assert.deepEqual(listed.sort(), expected.sort());
    });
  }

  async save(): Promise<void> {
    await this.see(".tab.active.dirty");
    await this.press("ControlOrMeta+s");
    await this.seeNo(".tab.active.dirty");
  }

  /** Replaces the workspace's settings, and waits until VS Code has read them. */
  async configure(settings: object): Promise<void> {
    const title = randomUUID();
    // Written again if need be, since VS Code misses a change made before it watches the file.
    await eventually(async () => {
      writeFiles(this.root, { [SETTINGS]: { ...settings, "window.title": title } });
      await eventually(async () => assert.equal(await this.page.title(), title), RETRY.timeout);
    });
  }

  /** Closes all editors, without saving, and all notifications. */
  async clear(): Promise<void> {
    const tabs = this.page.locator(".tabs-container .tab");
    await eventually(async () => {
      if ((await tabs.count()) > 0) await this.run("View: Revert and Close Editor");
      assert.equal(await tabs.count(), 0, "an editor is still open");
    });
    await this.run("Notifications: Clear All Notifications");
    await this.seeNo(TOAST);
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  exists(file: string): boolean {
    return fs.existsSync(fileIn(this.root, file));
  }

  read(file: string): string {
    return fs.readFileSync(fileIn(this.root, file), "utf8");
  }

  records(): Partial<Record<string, Record<string, unknown>>> {
    return JSON.parse(this.read(METADATA)) as Record<string, Record<string, unknown>>;
  }
}
