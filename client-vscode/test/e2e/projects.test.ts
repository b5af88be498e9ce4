/** A workspace with two projects. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { describe } from "node:test";
import { CLAUDE, eventually, fileIn, topic } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { READY, ROW, TITLE, TOAST, VIEW_ROW } from "../support/window";

describe("a multi-root workspace", needsEditor(), () => {
  const { editor, testStart } = useEditor();
  const api = path.join(editor.home, "api");
  const [shopIndex, apiIndex] = [`${CLAUDE}/MEMORY.md`, fileIn(api, `${CLAUDE}/MEMORY.md`)];
  const files = {
    "cart.py": "pass\n",
    [shopIndex]: "- [Tea](tea.md)\n",
    [`${CLAUDE}/tea.md`]: topic("tea"),
    [path.join(api, "routes.py")]: "pass\n",
    [apiIndex]: "- [Queue](queue.md)\n",
    [fileIn(api, `${CLAUDE}/queue.md`)]: topic("queue"),
  };

  testStart(
    "a command acts on the project in hand, or asks",
    { name: "shop", beside: [api], files },
    async (window) => {
      const remember = async (project: string, text: string) => {
        await window.see(TITLE, `Remember in ${project}`);
        await window.answer("know next time", text);
        await eventually(() => assert.ok(window.read(project === "api" ? apiIndex : shopIndex).includes(text)));
        await window.see(TOAST, "Remembered");
        await window.run("Notifications: Clear All Notifications");
      };
      await window.see(READY);
      await window.run("Recall: Remember");
      await window.seePrompt("Which project?");
      await window.choose("shop");
      await remember("shop", "Carts expire weekly");

      // The view's selected row wins over the open file, in its title bar and in the palette.
      await window.openFile("cart.py");
      await window.run("Recall: Show Memory");
      await window.see(VIEW_ROW, "shop · Claude Code");
      await window.find(VIEW_ROW, "api · Claude Code").click();
      await window.clickInTitle("Remember");
      await remember("api", "Tokens expire hourly");
      await window.run("Recall: Undo an Earlier Change");
      await window.see(TITLE, "Undo an Earlier Change in api");
      await window.see(ROW, /api · /);
      assert.equal(await window.page.locator(ROW).count(), 1);
      await window.press("Escape");
      await window.clickInTitle("Review");
      await window.see(TOAST, /api/);

      // Back in the editor, its file decides, although the other project has the later change.
      await window.find(".editor-instance .view-line").click();
      await window.run("Recall: Undo Last Change");
      await window.see(".tab.active", "Preview: Undo in shop");
      await window.see(TITLE, "Undo in shop");
      await window.choose("Apply");
      await window.see(TOAST, "Took back");
      assert.equal(window.read(shopIndex), files[shopIndex]);
      assert.match(window.read(apiIndex), /Tokens expire hourly/);

      // Opening a file is turning to it, even without a click in it.
      await window.find(VIEW_ROW, "api · Claude Code").click();
      await window.openFile(shopIndex);
      await window.openFile("cart.py");
      await window.run("Recall: Remember");
      await window.see(TITLE, "Remember in shop");
    },
  );
});
