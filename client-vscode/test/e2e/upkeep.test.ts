import assert from "node:assert/strict";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { eventually, METADATA, record } from "../support/files";
import { needsEditor } from "../support/tools";
import { TOAST } from "../support/window";

const TITLE = ".quick-input-title";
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
      await window.see(TITLE, "Builds with Jenkins");
      await window.choose("Snooze");
      await window.see(TITLE, "Postgres in production");
      await window.press("Escape");
      await window.seePrompt("Apply 1 decision?");
      await window.choose("Discard");

      await window.run("Recall: Review Entries");
      await window.see(TITLE, "Builds with Jenkins (1/4)");
      await window.seePrompt("Due for review · 3 words · reviewed 90 days ago");
      await window.choose("Skip");
      await window.see(TITLE, "Postgres in production");
      await window.find(".quick-input-titlebar .codicon-quick-input-back").click();
      await window.see(TITLE, "Builds with Jenkins");
      await window.choose("Archive");
      await window.see(TITLE, "Postgres in production");
      await window.choose("Pin");
      await window.see(TITLE, "Redis for queues");
      await window.choose("Keep the rest of this file");
      await window.seePrompt("Apply 4 decisions?");
      assert.equal(window.read(METADATA), before);

      await window.choose("Apply");
      await window.see(TOAST, /archived/i);
      const states = ids.map((id) => [window.records()[id]?.status, window.records()[id]?.pinned]);
      assert.deepEqual(states.flat(), ["archived", false, "active", true, "active", false, "active", false]);
      assert.match(window.read(ARCHIVE), /Builds with Jenkins/);

      await window.run("Recall: Review Entries");
      await window.see(TOAST, "No entry needs a review");
    },
  );

  test("Review Entries says why it cannot run", { files: { [WORKING]: "- Prefers tabs\n" } }, async (window) => {
    await window.run("Recall: Review Entries");
    await window.see(TOAST, /init-ids|Tag All/);
  });
});
