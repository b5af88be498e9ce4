/** An open document is not always the truth: another program writes to its file, and VS Code does not reload it. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { CLAUDE, eventually, METADATA, record, topic, writeFiles } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor, PYTHON } from "../support/tools";
import { ROW, TOAST, VIEW_ROW, type Window } from "../support/window";

const WORKING = "CLAUDE.local.md";
const ARCHIVE = "memory/archive/ARCHIVE.md";
const PEOPLE = "memory/registers/people.md";
const TEAM = "memory/registers/team.md";
const INDEX = ".claude/memory/MEMORY.md";
const TEA = ".claude/memory/tea.md";
const LUNCH = ".claude/memory/lunch.md";
const [A, B] = ["tr00000000a1", "tr00000000b2"];
const ERASE = "saving would erase";

const records = (tier: string, ...ids: string[]) => Object.fromEntries(ids.map((id) => [id, record(tier)]));
const TOPICS = { [INDEX]: "- [Tea](tea.md)\n- [Old](old.md)\n", [TEA]: topic("tea") };

/** Runs `steps` while another process holds the store's lock. */
async function whileLocked(root: string, steps: () => Promise<void>): Promise<void> {
  const script = [
    "import pathlib, sys",
    "from recall_ls.disk.lock import locked",
    "with locked(pathlib.Path(sys.argv[1])): print(flush=True); sys.stdin.read()",
  ];
  const holder = spawn(PYTHON, ["-c", script.join("\n"), root], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(holder, "exit");
  try {
    await Promise.race([once(holder.stdout, "data"), ended.then(() => assert.fail("the lock was not taken"))]);
    await steps();
  } finally {
    holder.stdin.end();
    await ended;
  }
}

async function cancelWaiting(window: Window): Promise<void> {
  await window.find(TOAST, "waiting to finish").getByRole("button", { name: "Cancel" }).click();
  await window.see(TOAST, "Cancelled. Nothing was written.");
  await window.run("Notifications: Clear All Notifications");
  await window.seeNo(TOAST);
}

describe("open documents", needsEditor(), () => {
  // With no watcher, a document is sure to stay behind its file, even while it is in view.
  const unwatched = { "**/CLAUDE.local.md": true, "**/registers/**": true, "**/.claude/**": true };
  const { restart, test } = useEditor({ settings: { "files.watcherExclude": unwatched } });

  test(
    "archiving from an outdated document moves the disk's text",
    { files: { [WORKING]: `- Budget is 4k ^${A}\n`, [METADATA]: records("working", A) }, open: WORKING },
    async (window) => {
      await window.seeText(/4k/);
      writeFiles(window.root, { [WORKING]: `- Budget is 5k ^${A}\n- Ships on Tuesdays\n` });
      await window.seeProblems("CLAUDE.local.md:2 untagged-entry");
      assert.match(await window.text(), /4k/);

      await window.applyAction(1, /^Archive/);
      await window.see(TOAST, /archived/i);
      assert.equal(window.read(ARCHIVE), `# Archive\n\n- Budget is 5k ^${A}\n`);
      assert.equal(window.read(WORKING), "- Ships on Tuesdays\n");
      assert.equal(await window.find(".tab.dirty").count(), 0);
    },
  );

  test(
    "an index in a background tab gets the findings of its file, also from a restarted server",
    { files: { ...TOPICS, "notes.txt": "Notes\n" }, open: INDEX },
    async (window) => {
      await window.seeProblems("MEMORY.md:2 broken-link");
      await window.openFile("notes.txt");
      await window.see(".tab:not(.active)", "MEMORY.md");
      writeFiles(window.root, {
        [LUNCH]: topic("lunch"),
        [INDEX]: "- [Tea](tea.md)\n- [Lunch](lunch.md)\n- [Gone](gone.md)\n",
      });
      await window.seeProblems("MEMORY.md:3 broken-link");

      // The new server is sent the old text, and only the extension can tell it that nobody typed that.
      await restart(window);
      writeFiles(window.root, { [TEA]: "No header\n" });
      await window.seeProblems("MEMORY.md:3 broken-link", "tea.md:1 missing-field");
      assert.equal(await window.find(TOAST, ERASE).count(), 0);
    },
  );

  test(
    "an open file that is renamed or deleted counts as gone",
    {
      files: { [PEOPLE]: `- Ana runs support ^${A}\n- Bo runs sales\n`, [METADATA]: records("register", A) },
      open: PEOPLE,
    },
    async (window) => {
      await window.seeProblems("people.md:2 untagged-entry");
      fs.renameSync(path.join(window.root, PEOPLE), path.join(window.root, TEAM));
      await window.seeProblems("team.md:2 untagged-entry");

      await window.run("Recall: Tag All Entries");
      await window.seeText(/Will be tagged: 1/);
      await window.choose("Apply");
      await window.seeText(/Tagged: 1 entry/);
      await window.openFile(TEAM);
      await window.applyAction(1, /^Pin/);
      await eventually(() => assert.equal(window.records()[A]?.pinned, true));
      assert.deepEqual(
        window
          .read(TEAM)
          .match(/tr[0-9a-f]{10}/g)
          ?.sort(),
        Object.keys(window.records()).sort(),
      );
      assert.equal(window.exists(PEOPLE), false);
      await window.see(".tab:not(.dirty)", "people.md");

      writeFiles(window.root, TOPICS);
      await window.openFile(TEA);
      await window.seeProblems("MEMORY.md:2 broken-link");
      fs.rmSync(path.join(window.root, TEA));
      await window.seeProblems("MEMORY.md:1 broken-link", "MEMORY.md:2 broken-link");
    },
  );

  const unlisted = { [INDEX]: "- [Tea](tea.md)\n", [TEA]: topic("tea"), [LUNCH]: topic("lunch", "Meals", "At noon.") };
  test("a fix saves the background tab that it changes", { files: unlisted, open: INDEX }, async (window) => {
    await window.openFile(LUNCH);
    await window.applyAction(1, /^Add a line to MEMORY/);
    await eventually(() => assert.match(window.read(INDEX), /lunch\.md/));
    await window.seeNo(".tab.dirty");
  });

  test("a fix asks before it saves the user's own edits", { files: unlisted, open: INDEX }, async (window) => {
    await window.goToLine(1);
    await window.page.keyboard.insertText("# Mine\n");
    await window.openFile(LUNCH);
    await window.applyAction(1, /^Add a line to MEMORY/);
    await window.see(TOAST, "MEMORY.md is not saved yet");
    assert.equal(window.read(INDEX), unlisted[INDEX]);

    // Saving would now erase a line, so the button shows that line instead.
    fs.appendFileSync(path.join(window.root, INDEX), "- Theirs\n");
    await window.clickInToast("MEMORY.md is not saved yet", "Save");
    await window.see(".monaco-diff-editor .original .view-line", "Theirs");
    assert.equal(window.read(INDEX), `${unlisted[INDEX]}- Theirs\n`);
  });

  const padding = "A line of no interest.\n\n".repeat(20);
  const lunch = (added: number) =>
    topic("lunch", "Meals", `${"New.\n".repeat(added)}\n${padding}Order ${added} quince.\n\nSee [it](gone.md).`);
  test(
    "a jump to an outdated background tab lands on its line",
    { files: { ...TOPICS, [LUNCH]: lunch(0) }, open: LUNCH },
    async (window) => {
      await window.openFile(TEA);
      writeFiles(window.root, { [LUNCH]: lunch(2) });
      await window.search("quince");
      await window.see(`${ROW}.focused`, "lunch.md:49");
      await window.press("Enter");
      await window.seeText(/2 quince/);
      await window.see(".statusbar-item", "Ln 49,");

      await window.openFile(TEA);
      writeFiles(window.root, { [LUNCH]: lunch(4) });
      await window.run("Recall: Show Memory");
      await window.find(VIEW_ROW, "Meals").locator(".monaco-tl-twistie").click();
      await window.find(VIEW_ROW, "gone.md").click();
      await window.seeText(/4 quince/);
      await window.see(".statusbar-item", "Ln 53,");
      await window.run("View: Close Primary Side Bar");
    },
  );

  const outside = `${CLAUDE}/lunch.md`;
  test(
    "a background tab outside the workspace keeps up with its file, so Problems leads to the right line",
    { files: { [outside]: lunch(0), "notes.txt": "Notes\n" }, open: outside },
    async (window) => {
      await window.openFile("notes.txt");
      await window.run("Problems: Focus on Problems View");
      writeFiles(window.root, { [outside]: lunch(2) });
      await window.find(".markers-panel .monaco-list-row", "Ln 51,").click();
      await window.seeText(/2 quince/);
      await window.see(".statusbar-item", "Ln 51,");
    },
  );

  test(
    "lines appended behind unsaved edits are recalled, and the user is warned, also by a restarted server",
    { files: { [WORKING]: `- Budget is 4k ^${A}\n`, [METADATA]: records("working", A, B) }, open: WORKING },
    async (window) => {
      await window.goToLine(2);
      await window.page.keyboard.insertText("- Typed quince");
      await window.seeProblems("CLAUDE.local.md:2 untagged-entry");
      fs.appendFileSync(path.join(window.root, WORKING), `- Appended quince ^${B}\n`);
      await window.see(TOAST, ERASE);
      await window.run("Notifications: Clear All Notifications");
      await window.seeNo(TOAST);
      await restart(window);
      await window.see(TOAST, ERASE);
      await window.seeProblems("CLAUDE.local.md:1 changed-on-disk", "CLAUDE.local.md:2 untagged-entry");

      await window.search("quince");
      await window.see(ROW, "Appended quince");
      await window.see(ROW, "Typed quince");
      await window.press("Escape");

      await window.applyAction(1, /^Archive/);
      const refusal = window.find(TOAST, "has changed on disk too");
      await refusal.waitFor();
      assert.deepEqual(await refusal.locator(".monaco-button").allTextContents(), ["Compare"]);
      await window.clickInToast("has changed on disk too", "Compare");
      await window.see(".monaco-diff-editor .original .view-line", /Appended\squince/);
      await window.see(".monaco-diff-editor .modified .view-line", /Typed\squince/);
      assert.equal(window.read(WORKING), `- Budget is 4k ^${A}\n- Appended quince ^${B}\n`);
      assert.equal(window.exists(ARCHIVE), false);

      await window.run("File: Revert File");
      await window.seeProblems();
    },
  );

  test(
    "a code action or a command that is cancelled while it waits for the lock writes nothing",
    {
      files: { [WORKING]: `- Budget is 4k ^${A}\n`, [TEAM]: "- Bo runs sales\n", [METADATA]: records("working", A) },
      open: WORKING,
    },
    async (window) => {
      await whileLocked(window.root, async () => {
        await window.applyAction(1, /^Archive/);
        await cancelWaiting(window);
        await window.run("Recall: Tag All Entries");
        await window.choose("Apply");
        await cancelWaiting(window);

        // This one is left to wait. Writes take turns, so once it has landed, the others have had theirs.
        await window.openFile(WORKING);
        await window.applyAction(1, /^Pin/);
        await window.see(TOAST, "waiting to finish");
      });
      await window.see(TOAST, /pinned/i);
      await window.seeNo(TOAST, "waiting to finish");
      assert.deepEqual(Object.keys(window.records()), [A]);
      assert.deepEqual([window.records()[A]?.pinned, window.records()[A]?.status], [true, "active"]);
      assert.deepEqual([window.read(WORKING), window.read(TEAM)], [`- Budget is 4k ^${A}\n`, "- Bo runs sales\n"]);
      assert.equal(window.exists(ARCHIVE), false);
      assert.equal(await window.find(".tab.dirty").count(), 0);
    },
  );

  test(
    "saving, undoing and tidying on save are no change on disk",
    {
      files: { [WORKING]: "\ufeff# Now\r\n\r\n- One" },
      settings: { "files.insertFinalNewline": true, "files.trimTrailingWhitespace": true },
      open: WORKING,
    },
    async (window) => {
      const untagged = (...lines: number[]) => lines.map((line) => `CLAUDE.local.md:${line} untagged-entry`);
      await window.seeProblems(...untagged(3));
      await window.goToLine(3);
      await window.press("End");
      await window.page.keyboard.insertText("\n- Two \t");
      await window.save();
      await window.goToLine(5);
      await window.page.keyboard.insertText("- Three");
      await window.save();
      await window.seeProblems(...untagged(3, 4, 5));
      await window.press("ControlOrMeta+z");
      await window.see(".tab.active.dirty");
      await window.press("Shift+Home");
      await window.press("Delete");
      await window.seeProblems(...untagged(3, 4));

      await window.configure({ "files.autoSave": "afterDelay", "files.autoSaveDelay": 10 });
      await window.page.keyboard.type("- Typed while it is saved", { delay: 20 });
      await eventually(() => assert.match(window.read(WORKING), /- Two\r\n- Typed while it is saved$/));
      await window.seeProblems(...untagged(3, 4, 5));
      assert.equal(await window.find(TOAST, ERASE).count(), 0);
    },
  );
});
