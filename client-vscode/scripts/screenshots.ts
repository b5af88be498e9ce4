/** Takes the pictures in docs/images/, on a copy of examples/ and on an invented project. */

import * as fs from "node:fs";
import * as path from "node:path";
import { Editor } from "../test/support/editor";
import { CLAUDE, fileIn } from "../test/support/files";
import { REPO } from "../test/support/tools";
import { ROW, STATUS, TOAST, VIEW_ROW } from "../test/support/window";
import { SHOP_MEMORY, SHOP_TOPICS } from "./shopMemory";

const EXAMPLES = path.join(REPO, "examples");
const IMAGES = path.join(REPO, "docs/images");

const SETTINGS = {
  "workbench.activityBar.location": "hidden",
  "workbench.layoutControl.enabled": false,
  "breadcrumbs.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.stickyScroll.enabled": false,
};

function read(folder: string): Record<string, string> {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

async function photograph(editor: Editor): Promise<void> {
  const screen = { viewport: { width: 1060, height: 680 }, deviceScaleFactor: 1.5 };
  await editor.start({ settings: SETTINGS, env: { RECALL_MODEL: "" }, screen });
  fs.cpSync(path.join(EXAMPLES, "clacky"), path.join(editor.home, ".clacky/memories"), { recursive: true });
  const window = await editor.open({ name: "shop", files: read(path.join(EXAMPLES, "shop")), open: "CLAUDE.local.md" });
  const take = (name: string) => window.page.screenshot({ path: path.join(IMAGES, name), animations: "disabled" });
  const search = async () => {
    await window.search("which day do we deploy?");
    await window.see(ROW, "Tuesdays");
    await window.seeNo(ROW, "by keywords");
  };

  await window.see(STATUS, "untagged");
  await window.run("View: Toggle Primary Side Bar Visibility");
  await search();
  await window.see(`${STATUS}[aria-label*="by meaning"]`);
  await window.run("Notifications: Clear All Notifications");
  await window.seeNo(TOAST);
  await search();
  await take("search.png");

  await window.run("Problems: Focus on Problems View");
  await window.see(".markers-panel .monaco-list-row", "untagged-entry");
  await window.run("View: Focus Active Editor Group");
  await window.goToLine(10);
  await window.press("End");
  await window.showActions(/Tag this entry/);
  await take("quick-fix.png");
}

async function photographView(editor: Editor): Promise<void> {
  const screen = { viewport: { width: 1000, height: 480 }, deviceScaleFactor: 1.5 };
  const settings = { ...SETTINGS, "workbench.activityBar.location": "default", "window.commandCenter": false };
  await editor.start({ settings: { ...settings, "window.title": "shop", "editor.wordWrap": "on" }, screen });
  const window = await editor.open({ name: "shop", files: SHOP_MEMORY });
  for (const { name, days } of SHOP_TOPICS) {
    fs.utimesSync(fileIn(window.root, `${CLAUDE}/${name}.md`), new Date(), new Date(Date.now() - days * 86_400_000));
  }
  await window.run("Recall: Show Memory");
  await window.chooseInMenu("allergies", /^Pin$/);
  await window.see(VIEW_ROW, "pinned");
  await window.find(VIEW_ROW, "the index").locator(".monaco-tl-twistie").click();
  await window.find(VIEW_ROW, "deploys").click();
  await window.seeText(/Tuesdays/);

  const { x = 0, width = 0 } = (await window.find(".part.sidebar").boundingBox()) ?? {};
  await window.page.mouse.move(x + width, 200);
  await window.page.mouse.down();
  await window.page.mouse.move(540, 200);
  await window.page.mouse.up();
  await window.run("Notifications: Clear All Notifications");
  await window.seeNo(TOAST);
  await window.page.mouse.move(800, 400);
  await window.seeNo(".monaco-sash.hover");
  // The bars at the top and the bottom name the server that the tests run.
  const { y = 0, height = 0 } = (await window.find(".part.sidebar").boundingBox()) ?? {};
  const clip = { x: 0, y, width: screen.viewport.width, height };
  await window.page.screenshot({ path: path.join(IMAGES, "memory-view.png"), animations: "disabled", clip });
}

async function main(): Promise<void> {
  for (const take of [photographView, photograph]) {
    const editor = new Editor();
    await take(editor).finally(() => editor.stop());
  }
}

void main();
