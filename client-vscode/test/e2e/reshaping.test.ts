/** Merging topics, and extracting one. */

import assert from "node:assert/strict";
import { describe } from "node:test";
import { eventually, topic } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { TOAST } from "../support/window";

const FOLDER = ".claude/memory";
const [INDEX, TEA, LUNCH] = [`${FOLDER}/MEMORY.md`, `${FOLDER}/tea.md`, `${FOLDER}/lunch.md`];
const files = {
  [INDEX]: "- [Tea](tea.md)\n- [Lunch](lunch.md)\n\n## Shops\nThe corner one.\n\n## Cups\nUpstairs.\n",
  [TEA]: topic("tea", "Teas", "Oolong."),
  [LUNCH]: topic("lunch", "Meals", "At noon."),
};

describe("reshaping topics", needsEditor(), () => {
  const { test } = useEditor();

  test("Merge Topic asks for both topics, and closes the one that goes", { files, open: LUNCH }, async (window) => {
    await window.openFile(TEA);
    await window.run("Recall: Merge Topic");
    await window.seePrompt("Merge which topic?");
    await window.choose("tea.md");
    await window.seePrompt("Merge into which topic?");
    await window.choose("lunch.md");
    await window.choose("Apply");
    await window.see(TOAST, "Merged tea.md into lunch.md");
    await window.seeTabs("lunch.md");
    await window.seeText(/Oolong/);
  });

  test("a section is extracted by a code action or at the cursor", { files, open: INDEX }, async (window) => {
    await window.applyAction(7, "Extract this section");
    await window.answer("The new topic's name", "");
    await window.choose("Apply");
    await window.see(TOAST, "Extracted cups.md");
    await window.goToLine(4);
    await window.run("Recall: Extract Topic");
    await window.answer("The new topic's name", "stores");
    await window.choose("Apply");
    await eventually(() => {
      assert.match(window.read(`${FOLDER}/stores.md`), /The corner one/);
      assert.match(window.read(INDEX), /\(stores\.md\).*\n\n.*\(cups\.md\)/);
    });
  });
});
