/** Takes the pictures in docs/images/, on a copy of examples/ and with the real model. */

import * as fs from "node:fs";
import * as path from "node:path";
import { Editor } from "../test/support/editor";
import { REPO } from "../test/support/tools";
import { ROW, STATUS, TOAST } from "../test/support/window";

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
    await window.run("Recall: Search Memories");
    await window.seePrompt("Words or a question");
    await window.type("which day do we deploy?");
    await window.see(ROW, "Tuesdays");
  };

  await window.see(STATUS, "untagged");
  await window.run("View: Toggle Primary Side Bar Visibility");
  await search();
  await window.see(STATUS, "hybrid");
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

const editor = new Editor();
void photograph(editor).finally(() => editor.stop());
