import assert from "node:assert/strict";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { eventually, METADATA, record } from "../support/files";
import { needsEditor } from "../support/tools";
import { ROW, STATUS, TOAST } from "../support/window";

const WORKING = "CLAUDE.local.md";
const STACK = "memory/registers/tech-stack.md";
const onSave = (kind: string) => ({ "[markdown]": { "editor.codeActionsOnSave": { [kind]: "explicit" } } });

describe("tagging", needsEditor(), () => {
  const { editor, test } = useEditor();

  test(
    "the quick fix adds a dimmed ID and its record, and can be undone",
    { files: { [WORKING]: "# Working memory\n\n- Likes 🍵 green tea\n" }, open: WORKING },
    async (window) => {
      await window.see(".squiggly-warning");
      await window.see(STATUS, "1 memory file · 1 untagged");
      assert.match(editor.log(), /Using recall-ls \S+ from PATH/);

      await window.applyAction(3, /Tag this entry/);
      const [, id = ""] = await window.seeText(/^- Likes 🍵 green tea \^(tr[0-9a-f]{10})$/m);
      await eventually(() => assert.equal(window.records()[id]?.tier, "working"));
      await window.seeNo(".squiggly-warning");
      await window.seeNo(STATUS, "untagged");
      const opacity = () =>
        window.find(".view-line > span > span", id).evaluate((span) => getComputedStyle(span).opacity);
      await eventually(async () => assert.equal(await opacity(), "0.4"));

      await window.press("ControlOrMeta+z");
      await window.seeText(/^- Likes 🍵 green tea$/m);
      await window.see(".squiggly-warning");
    },
  );

  test(
    "Tag All Entries writes what its preview showed, and nothing on Cancel",
    { files: { [WORKING]: "- Prefers tabs\n", [STACK]: "- Postgres 16 in production\r\n- Uses React ^18.2\r\n" } },
    async (window) => {
      await window.see(STATUS, "2 untagged");
      await window.run("Recall: Tag All Entries");
      await window.seeText(/Will be tagged: 2\n\s*Skipped \(malformed\): 1/);
      await window.choose("Cancel");
      await window.seeTabs();
      assert.equal(window.read(WORKING), "- Prefers tabs\n");
      assert.equal(window.exists(METADATA), false);

      await window.find(STATUS).click();
      const [, id = ""] = await window.seeText(/After: +- Postgres 16 in production \^(tr[0-9a-f]{10})/);
      await window.choose("Apply");
      await window.seeText(/Tagged: 2 entries across 2 files[^]*tech-stack\.md:2: skipped/);
      assert.equal(window.read(STACK), `- Postgres 16 in production ^${id}\r\n- Uses React ^18.2\r\n`);
      assert.equal(window.records()[id]?.tier, "register");
      await window.seeNo(STATUS, "untagged");
    },
  );

  test(
    "the quick fix for the whole store shows the same preview",
    { files: { [WORKING]: "- Prefers tabs\n", [STACK]: "- Postgres 16\n" }, open: WORKING },
    async (window) => {
      await window.applyAction(1, /store/);
      await window.seeText(/Will be tagged: 2/);
      await window.choose("Apply");
      await window.seeText(/Tagged: 2 entries/);
      assert.doesNotMatch(await window.text(), /unsaved|not saved/);
      await window.seeNo(".tab.dirty");
      assert.match(window.read(WORKING), /^- Prefers tabs \^tr[0-9a-f]{10}\n$/);

      await window.run("Recall: Tag All Entries");
      await window.see(TOAST, "All 2 entries already have IDs");
      await window.seeNo(ROW);
    },
  );

  test(
    "Migrate respells a drifted ID after its preview, and keeps the record",
    {
      files: {
        [STACK]: "- Postgres 16 ^tr-0A1B2C3D4E\n",
        [METADATA]: { "tr-0A1B2C3D4E": record("register", 0, { pinned: true }) },
      },
    },
    async (window) => {
      await window.run("Recall: Migrate Drifted IDs");
      await window.seeText(/\^tr0a1b2c3d4e/);
      assert.equal(window.read(STACK), "- Postgres 16 ^tr-0A1B2C3D4E\n");
      await window.choose("Apply");
      await window.seeText(/Respelled: 1 ID/);
      assert.equal(window.read(STACK), "- Postgres 16 ^tr0a1b2c3d4e\n");
      assert.equal(window.records().tr0a1b2c3d4e?.pinned, true);
    },
  );

  for (const [kind, saved] of [
    ["source.recall.tagAll", /^- Prefers tabs \^tr[0-9a-f]{10}\n- Ships on Tuesdays \^tr[0-9a-f]{10}$/],
    ["source.fixAll", /^- Prefers tabs\n- Ships on Tuesdays$/],
  ] as const) {
    const tags = kind === "source.recall.tagAll";
    test(
      `${kind} on save writes ${tags ? "IDs and records" : "no ID"}`,
      { files: { [WORKING]: "- Prefers tabs\n" }, settings: onSave(kind), open: WORKING },
      async (window) => {
        await window.see(STATUS, "1 untagged");
        await window.goToLine(2);
        await window.page.keyboard.insertText("- Ships on Tuesdays");
        await window.save();
        assert.match(window.read(WORKING), saved);
        assert.equal(window.exists(METADATA) ? Object.keys(window.records()).length : 0, tags ? 2 : 0);
      },
    );
  }

  test(
    "config.toml holds until the editor sets a value, which applies at once",
    {
      files: {
        [WORKING]: "- Prefers tabs over spaces\n",
        "memory/.recall/config.toml": 'budget = 2\n[severity]\nuntagged-entry = "error"\n',
      },
      open: WORKING,
    },
    async (window) => {
      await window.run("Problems: Focus on Problems View");
      await window.see(".markers-panel .monaco-list-row", "over-budget");
      await window.see(".squiggly-error");

      const settings = { "recall.budget": 100, "recall.severity": { "untagged-entry": "information" } };
      await window.configure(settings);
      await window.see(".squiggly-info");
      await window.seeNo(".markers-panel .monaco-list-row", "over-budget");

      await window.configure({});
      await window.see(".squiggly-error");
    },
  );
});
