/** Recall's undo meets the editor's own, which knows one file at a time and can discard what was never saved. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { CLAUDE, eventually, fileIn, METADATA, record, topic } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { TITLE, TOAST, VIEW_ROW, type Window } from "../support/window";

const WORKING = "CLAUDE.local.md";
const INBOX = "memory/registers/_inbox.md";
const INDEX = `${CLAUDE}/MEMORY.md`;

async function undoLastChange(window: Window): Promise<void> {
  await window.run("Recall: Undo Last Change");
  await window.see(TITLE, "Undo in");
  await window.choose("Apply");
  await window.see(TOAST, "Took back");
}

describe("undo", needsEditor(), () => {
  const { editor, test } = useEditor();

  const [tabs, jenkins] = ["- Prefers tabs ^tr00000000a1\n", "- Builds with Jenkins ^tr00000000a2\n"];
  const store = {
    [WORKING]: tabs + jenkins,
    [METADATA]: { tr00000000a1: record("working"), tr00000000a2: record("working") },
  };
  test(
    "an entry that Ctrl+Z removes after an undone move is reported, and can be restored",
    { files: store, open: WORKING },
    async (window) => {
      const holders = () =>
        [WORKING, INBOX].filter((file) => window.exists(file) && window.read(file).includes(jenkins));
      await window.applyAction(2, /^Demote/);
      await window.see(TOAST, "Demoted");
      await window.save();
      assert.deepEqual(holders(), [INBOX]);

      await undoLastChange(window);
      await window.openFile(WORKING);
      await window.seeText(/Jenkins/);
      assert.deepEqual(holders(), [WORKING]);

      await window.press("ControlOrMeta+z");
      await window.save();
      assert.deepEqual(holders(), []);
      await window.seeProblems("CLAUDE.local.md:1 lost-entry");

      await window.applyAction(1, /^Restore “Builds with Jenkins”/);
      await window.seeProblems();
      await window.save();
      assert.equal(window.read(WORKING), tabs + jenkins);
      assert.deepEqual(holders(), [WORKING]);
    },
  );

  const tea = topic("Tea", "Which tea the user drinks", "Sencha, in the morning.");
  const twoTopics = {
    [INDEX]: "- [Tea](tea.md)\n- [Cups](cups.md)\n",
    [`${CLAUDE}/tea.md`]: tea,
    [`${CLAUDE}/cups.md`]: topic("Cups", "Where the cups are kept", "Upstairs."),
  };
  test("what another program deletes is in the view, and can be restored", { files: twoTopics }, async (window) => {
    await window.run("Recall: Show Memory");
    await window.see(VIEW_ROW, "Which tea");
    const isKept = () => fs.readdirSync(path.join(editor.state, "journal")).some((name) => name.endsWith(".seen"));
    await eventually(() => assert.ok(isKept()));
    fs.rmSync(fileIn(window.root, `${CLAUDE}/tea.md`));
    await window.find(VIEW_ROW, "Other programs' changes").click();
    await window.find(VIEW_ROW, "Another program deleted tea.md").click();
    await window.seeText(/- Sencha, in the morning/);
    await window.seePrompt("Bring back what?");
    await window.press("Escape");

    await window.run("Recall: Restore from History");
    await window.choose("Another program deleted tea.md");
    await window.choose("Restore All");
    await window.seeText(/tea\.md \(new\)/);
    await window.choose("Apply");
    await window.see(TOAST, "Restored tea.md");
    assert.equal(window.read(`${CLAUDE}/tea.md`), tea);
  });

  const names = Array.from({ length: 180 }, (_, n) => `note-${n}`);
  const index = names.map((name) => `- [${name}](${name}.md)\n`).join("");
  const nearlyFull = {
    [INDEX]: index,
    ...Object.fromEntries(names.map((name) => [`${CLAUDE}/${name}.md`, topic(name, `Facts on ${name}`, name)])),
  };
  const edits = [
    { where: "next to the line that a review removes", key: "ArrowDown", text: "A line of mine\n" },
    { where: "in the line that a review removes", key: "End", text: " and words of mine" },
  ];
  for (const { where, key, text } of edits) {
    test(`discarded text ${where} is not brought back`, { files: nearlyFull, open: INDEX }, async (window) => {
      await window.goToLine(1);
      await window.press(key);
      await window.page.keyboard.insertText(text);
      await window.see(".tab.active.dirty");
      await window.run("Recall: Review Entries and Topics");
      await window.see(TITLE, "note-0.md (1 of");
      await window.choose(/^\s*Demote$/);
      await window.see(TITLE, "(2 of");
      await window.press("Escape");
      await window.seePrompt("Apply 1 decision?");
      await window.choose("Apply");
      await window.see(TOAST, "MEMORY.md is not saved yet");

      await window.openFile(INDEX);
      await window.run("View: Revert and Close Editor");
      await window.seeNo(".tab", "MEMORY.md");
      await undoLastChange(window);
      assert.equal(window.read(INDEX), index);
    });
  }
});
