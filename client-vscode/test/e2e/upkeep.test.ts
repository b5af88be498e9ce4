import assert from "node:assert/strict";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { CLAUDE, eventually, METADATA, record, topic, writeFiles } from "../support/files";
import { needsEditor } from "../support/tools";
import { ROW, TITLE, TOAST } from "../support/window";

const PROBLEM = ".markers-panel .monaco-list-row";
const INDEX = `${CLAUDE}/MEMORY.md`;
const WORKING = "CLAUDE.local.md";
const ARCHIVE = "memory/archive/ARCHIVE.md";
const STACK = "memory/registers/tech-stack.md";

describe("upkeep", needsEditor(), () => {
  const { test } = useEditor();

  test(
    "code actions pin one entry and archive another",
    {
      files: {
        [WORKING]: "- Prefers tabs ^tr00000000a1\n- Builds with Jenkins ^tr00000000a2\n",
        [METADATA]: { tr00000000a1: record("working"), tr00000000a2: record("working") },
      },
      open: WORKING,
    },
    async (window) => {
      await window.applyAction(1, /^Pin/);
      await window.seeText(/Prefers tabs.*pinned/);
      assert.equal(window.records().tr00000000a1?.pinned, true);

      await window.applyAction(2, /^Archive/);
      await eventually(() => assert.equal(window.records().tr00000000a2?.status, "archived"));
      assert.match(window.read(ARCHIVE), /^- Builds with Jenkins \^tr00000000a2$/m);
      await window.save();
      assert.equal(window.read(WORKING), "- Prefers tabs ^tr00000000a1\n");

      await window.run("Recall: Undo an Earlier Change");
      await window.see(ROW, "Archive “Builds with Jenkins”");
    },
  );

  const facts = ["Builds with Jenkins", "Postgres in production", "Redis for queues", "Caddy in front"];
  const ids = facts.map((_, n) => `tr00000000b${n}`);
  const stale = {
    [STACK]: facts.map((fact, n) => `- ${fact} ^${String(ids[n])}\n`).join(""),
    [METADATA]: Object.fromEntries(ids.map((id, n) => [id, record("register", 90 - n)])),
  };

  test(
    "Review Entries walks the candidates and writes after the last confirmation",
    { files: stale },
    async (window) => {
      const before = window.read(METADATA);
      await window.run("Recall: Review Entries");
      await window.see(ROW, "Builds with Jenkins");
      await window.choose("Snooze");
      await window.see(ROW, "Postgres in production");
      await window.press("Escape");
      await window.seePrompt("Apply 1 decision?");
      await window.press("Escape");
      await window.seePrompt("Discard your 1 decision?");
      await window.choose(/^Discard$/);
      await window.seeNo(ROW);

      await window.run("Recall: Review Entries");
      await window.see(TITLE, /Review in my project.*tech-stack\.md:1 \(1 of 4\)/);
      await window.seePrompt("90 days");
      await window.see(`${ROW}.focused`, "Keep");
      await window.choose("Skip to next");
      await window.see(ROW, "Postgres in production");
      await window.see(".statusbar-item", "Ln 2,");
      await window.choose(/^Back$/);
      await window.see(ROW, "Builds with Jenkins");
      await window.choose("Archive");
      await window.see(ROW, "Postgres in production");
      await window.choose(/^Pin$/);
      await window.see(ROW, "Redis for queues");
      await window.choose("Keep all 2 in this file");
      await window.seePrompt("Apply 4 decisions?");
      assert.equal(window.read(METADATA), before);

      await window.choose("Apply");
      await window.see(TOAST, /archived/i);
      const states = ids.map((id) => [window.records()[id]?.status, window.records()[id]?.pinned]);
      assert.deepEqual(states.flat(), ["archived", false, "active", true, "active", false, "active", false]);
      assert.match(window.read(ARCHIVE), /Builds with Jenkins/);

      await window.run("Recall: Review Entries");
      await window.see(TOAST, "Nothing needs a review");
    },
  );

  test("a review offers to tag first", { files: { [WORKING]: "- Prefers tabs\n" } }, async (window) => {
    await window.run("Recall: Review Entries");
    await window.choose("Tag them first");
    await window.seeText(/Will be tagged: 1/);
    await window.choose("Apply");
    await window.see(TOAST, "Nothing needs a review");
    assert.match(window.read(WORKING), /^- Prefers tabs \^tr[0-9a-f]{10}\n$/);
  });

  const names = Array.from({ length: 180 }, (_, n) => `note-${n}`);
  const index = names.map((name) => `- [${name}](${name}.md)\n`).join("");
  const nearlyFull = {
    [INDEX]: index,
    ...Object.fromEntries(names.map((name) => [`${CLAUDE}/${name}.md`, topic(name, `Facts on ${name}`, name)])),
  };
  test(
    "a review slims an index by its topics, and Undo gives back its bytes",
    { files: nearlyFull },
    async (window) => {
      await window.run("Recall: Review Entries and Topics");
      await window.see(ROW, "MEMORY.md: 180 of 200 lines");
      await window.seePrompt("among the oldest in a full index");
      await window.choose("Demote for all 40");
      await window.see(ROW, "180 of 200 lines now, 140 after these decisions");
      await window.choose("Apply");
      await window.see(TOAST, "Demoted 40 topics");
      assert.equal(window.read(INDEX).match(/^- /gm)?.length, 140);

      await window.run("Recall: Undo Last Change");
      await window.seePrompt("Demote 40 topics");
      await window.choose("Apply");
      await window.see(TOAST, "Took back");
      assert.equal(window.read(INDEX), index);
    },
  );

  test(
    "a review that is refused for an unsaved file saves it and retries",
    { files: { ...stale, [ARCHIVE]: "# Archive\n" }, open: ARCHIVE },
    async (window) => {
      await window.goToLine(2);
      await window.page.keyboard.insertText("A note of mine\n");
      await window.run("Recall: Review Entries");
      await window.see(ROW, "Builds with Jenkins");
      await window.choose("Archive");
      await window.see(ROW, "Postgres in production");
      await window.choose("Keep all");
      await window.seePrompt("Apply 4 decisions?");
      await window.choose("Apply");
      await window.clickInToast("ARCHIVE.md has unsaved changes", "Save and Retry");
      await window.see(TOAST, /Archived “Builds with Jenkins”.*Kept 3 entries/);
      assert.match(window.read(ARCHIVE), /A note of mine[^]*Builds with Jenkins/);
      assert.doesNotMatch(window.read(STACK), /Jenkins/);
    },
  );

  test("a review that fails for another reason keeps its decisions", { files: stale }, async (window) => {
    const sound = window.read(METADATA);
    await window.run("Recall: Review Entries");
    await window.choose("Keep all");
    await window.seePrompt("Apply 4 decisions?");
    writeFiles(window.root, { [METADATA]: "{" });
    await window.choose("Apply");
    await window.see(TOAST, "metadata.json");
    writeFiles(window.root, { [METADATA]: sound });
    await window.seePrompt("Apply 4 decisions?");
    await window.choose("Apply");
    await window.see(TOAST, "Kept 4 entries");
  });

  test(
    "advice names the editor's commands, and a fix or a button runs them",
    { files: { ...stale, [WORKING]: "- Prefers tabs over spaces\n" }, settings: { "recall.budget": 2 }, open: WORKING },
    async (window) => {
      await window.run("Problems: Focus on Problems View");
      await window.see(PROBLEM, "or run “Recall: Tag All Entries”");
      await window.see(PROBLEM, "Run “Recall: Review Entries and Topics” to demote");
      assert.doesNotMatch(await window.find(".markers-panel").innerText(), /`recall /);
      await window.run("View: Focus Active Editor Group");

      await window.applyAction(1, /^Review memory/);
      await window.choose("Go on without them");
      await window.see(ROW, "Builds with Jenkins");
      await window.press("Escape");

      writeFiles(window.root, { [ARCHIVE]: `- Another text ^${String(ids[0])}\n` });
      await window.see(PROBLEM, "duplicate-id");
      await window.run("Recall: Review Entries");
      await window.see(TOAST, "is a duplicate ID");
      writeFiles(window.root, { [ARCHIVE]: "" });
      await window.clickInToast("and run “Recall: Tag All Entries”", "Tag All Entries");
      await window.seeText(/Will be tagged: 1/);
      await window.choose("Apply");
      await window.seeText(/Tagged: 1 entry/);

      await window.openFile(WORKING);
      await window.applyAction(1, /^Demote 1 entry to the inbox, the longest/);
      await window.seeNo(PROBLEM, "over-budget");
      await window.openFile(STACK);
      await window.applyAction(1, /^Keep what is due in this file/);
      await window.see(TOAST, "Kept 4 entries");
    },
  );

  const stores = {
    [`packages/a/${WORKING}`]: "- The port of alpha is fixed\n",
    [`packages/b/${WORKING}`]: "- The port of beta is fixed\n",
  };
  test(
    "with stores in two packages, a write asks which and a search covers both",
    { files: stores },
    async (window) => {
      await window.run("Recall: Tag All Entries");
      await window.seePrompt("Which project?");
      await window.choose("packages/b");
      await window.seeText(/beta/);
      await window.choose("Apply");
      await window.seeText(/Tagged: 1 entry/);
      assert.deepEqual(
        Object.keys(stores).map((file) => window.read(file).includes("^tr")),
        [false, true],
      );

      await window.search("port");
      await window.see(ROW, "alpha");
      await window.see(ROW, "beta");
      await window.press("Escape");

      await window.run("Recall: Undo Last Change");
      await window.choose("Apply");
      await window.see(TOAST, "Took back");
      assert.deepEqual(
        Object.keys(stores).map((file) => window.read(file)),
        Object.values(stores),
      );
    },
  );
});
