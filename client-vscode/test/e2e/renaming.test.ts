/** However a topic is renamed or moved, its tabs follow, and no save can bring the old file back. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { eventually, topic } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { TOAST, type Window } from "../support/window";

const FOLDER = ".claude/memory";
const [INDEX, TEA, DRINKS, LUNCH] = [
  `${FOLDER}/MEMORY.md`,
  `${FOLDER}/tea.md`,
  `${FOLDER}/drinks.md`,
  `${FOLDER}/lunch.md`,
];
const files = {
  [INDEX]: "- [Tea](tea.md)\n- [Lunch](lunch.md)\n",
  [TEA]: topic("tea"),
  [LUNCH]: topic("lunch", "Meals", "With [tea](tea.md)."),
};

const names = (window: Window) => fs.readdirSync(path.join(window.root, FOLDER)).filter((name) => name.endsWith(".md"));

async function seeRenamed(window: Window): Promise<void> {
  await eventually(() => {
    assert.deepEqual(names(window).sort(), ["MEMORY.md", "drinks.md", "lunch.md"]);
    assert.match(window.read(DRINKS), /^name: drinks$/m);
    for (const file of [INDEX, LUNCH]) assert.match(window.read(file), /\(drinks\.md\)/);
  });
}

describe("renaming a topic", needsEditor(), () => {
  // With no watcher, a document is sure to stay behind its file.
  const { test } = useEditor({ settings: { "files.watcherExclude": { "**/.claude/**": true } } });

  test("F2 works past an outdated index, and Undo takes the tabs back", { files, open: INDEX }, async (window) => {
    await window.openFile(LUNCH);
    await window.openFile(TEA);
    fs.appendFileSync(path.join(window.root, INDEX), "- A line of the assistant's\n");
    await window.renameAt(2, 8, "drinks");
    await window.seeTabs("MEMORY.md", "lunch.md", "drinks.md");
    await window.see(".tab.active", "drinks.md");
    await seeRenamed(window);

    // The topic is now in the background of one group, and in view in the other.
    await window.run("View: Split Editor");
    await window.seeTabs("MEMORY.md", "lunch.md", "drinks.md", "drinks.md");
    await window.run("View: Focus First Editor Group");
    await window.openFile(LUNCH);
    await window.run("Recall: Undo Last Change");
    await window.choose("Apply");
    await window.seeTabs("MEMORY.md", "lunch.md", "tea.md", "tea.md");
    await window.seeText(/With \[tea\]\(tea\.md\)/);
    assert.deepEqual(names(window).sort(), ["MEMORY.md", "lunch.md", "tea.md"]);
    assert.deepEqual([window.read(TEA), window.read(LUNCH)], [files[TEA], files[LUNCH]]);
    assert.equal(window.read(INDEX), `${files[INDEX]}- A line of the assistant's\n`);
  });

  const manual = { "files.refactoring.autoSave": false };
  test(
    "F2 saves what it changes, but asks about the user's own edits",
    { files, settings: manual, open: LUNCH },
    async (window) => {
      await window.goToLine(7);
      await window.page.keyboard.insertText("Mine.");
      await window.openFile(TEA);
      await window.renameAt(2, 8, "drinks");
      await window.see(TOAST, "lunch.md is not saved yet");
      await window.see(".tab:not(.dirty)", "drinks.md");
      assert.match(window.read(INDEX), /drinks/);
      assert.equal(window.read(LUNCH), files[LUNCH]);
      await window.clickInToast("lunch.md is not saved yet", "Save");
      await seeRenamed(window);
    },
  );

  test("F2 with a name that is refused says why, and changes nothing", { files, open: INDEX }, async (window) => {
    for (const name of ["lunch", "../out"]) {
      await window.renameAt(1, 11, name);
      await window.see(`${TOAST}:has(.codicon-error)`, name);
      await window.run("Notifications: Clear All Notifications");
      await window.seeNo(TOAST);
    }
    // This one lands after anything that the others set off.
    await window.openFile(TEA);
    await window.renameAt(2, 8, "drinks");
    await seeRenamed(window);
    assert.equal(window.read(INDEX), "- [Tea](drinks.md)\n- [Lunch](lunch.md)\n");
    assert.deepEqual(fs.readdirSync(path.join(window.root, ".claude")), ["memory"]);
    await window.seeNo(".tab.dirty");
    assert.equal(await window.find(TOAST, "not saved").count(), 0);
  });

  test("the Explorer saves its new name and links", { files, open: TEA }, async (window) => {
    await window.run("File: Reveal Active File in Explorer View");
    await window.see(".explorer-folders-view .monaco-list:focus .monaco-list-row.focused", "tea.md");
    await window.press("F2");
    await window.find(".explorer-folders-view input").fill("drinks.md");
    await window.press("Enter");
    await window.find(".monaco-dialog-box .monaco-button", "OK").click();
    await seeRenamed(window);
  });
});
