import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { CLAUDE, eventually, topic, writeFiles } from "../support/files";
import { needsEditor, RECALL } from "../support/tools";
import { READY, ROW, TOAST } from "../support/window";

const MARKUP = "Prompt shows $(zap) and [run](command:workbench.action.quit)";
const files = {
  "notes.txt": "postgres backups",
  "CLAUDE.local.md": `- ${MARKUP} ^tr00000000a1\n`,
  "memory/registers/ops.md": [
    "# Operations",
    "## Releases",
    "- Never deploy on a Friday ^tr00000000b1",
    "- The wiki has a long page on deploys, written by the platform team during the last offsite ^tr00000000b2",
    "## Database",
    "- Postgres backups run nightly ^tr00000000b3",
  ].join("\n"),
  "memory/archive/ARCHIVE.md": "- Deploys went through Jenkins and a long list of manual checks ^tr00000000c1\n",
};

describe("recall", needsEditor(), () => {
  const { editor, test, testStart } = useEditor();

  test("Search lists hits in the server's order, copies one and goes to one", { files }, async (window) => {
    const env = { HOME: editor.home, RECALL_MODEL: "off" };
    const json = execFileSync(RECALL, ["search", "deploys", "--json"], { cwd: window.root, env, encoding: "utf8" });
    const ranked = (JSON.parse(json) as { hits: { text: string }[] }).hits.map((hit) => hit.text);
    // The best hit lacks the typed word, so the picker's own filter or sort would drop or demote it.
    assert.equal(ranked[0], "Never deploy on a Friday");

    await window.run("Recall: Search Memories");
    await window.seePrompt("Words or a question");
    await window.page.keyboard.type("deploys");
    const labels = window.page.locator(`${ROW} .quick-input-list-row:first-child .label-name`);
    await eventually(async () => assert.deepEqual(await labels.allTextContents(), ranked));
    await window.see(ROW, /Friday.*ops\.md:3 · my project \d+ · Releases/);
    await window.see(ROW, /Jenkins.*archived/);

    await window.type("zeppelin");
    await window.see(ROW, "No memories match");

    await window.type("prompt");
    const row = window.find(ROW, "Prompt shows");
    await row.hover();
    assert.equal((await labels.first().innerText()).replaceAll("\u200b", ""), MARKUP);
    assert.equal(await row.locator(".codicon-zap").count(), 0);
    await row.locator(".codicon-copy").click();
    await eventually(async () => assert.equal(await window.clipboard(), MARKUP));

    await window.type("backups");
    await window.see(`${ROW}.focused`, "Postgres backups");
    await window.press("Enter");
    await window.see(".tab.active", "ops.md");
    await window.see(".statusbar-item", "Ln 6,");
  });

  test("Enter right after retyping opens the new query's hit", { files }, async (window) => {
    await window.search("jenkins");
    await window.see(`${ROW}.focused`, "Jenkins");
    // In one turn of the page, so that no answer can come between the two.
    await window.find(".quick-input-box input").evaluate((input: HTMLInputElement) => {
      input.value = "backups";
      input.dispatchEvent(new Event("input"));
      const enter = { key: "Enter", code: "Enter", keyCode: 13, bubbles: true };
      input.dispatchEvent(new KeyboardEvent("keydown", enter));
    });
    await window.see(".tab.active", "ops.md");
    await window.see(".statusbar-item", "Ln 6,");
  });

  const elsewhere = {
    ...files,
    "../.claude/projects/-work-api/memory/queue.md": topic("queue", "Jobs", "Kafka it is."),
  };
  test("a search can take in all projects", { files: elsewhere }, async (window) => {
    await window.search("kafka");
    await window.see(ROW, "No memories match");
    await window.find(".quick-input-titlebar .codicon-globe").click();
    await window.see(ROW, /Kafka it is.*queue\.md:6 · .*api/);
    await window.press("Escape");

    await window.run("Recall: Search All Projects");
    await window.see(".quick-input-title", "Search All Projects");
    await window.type("kafka");
    await window.choose("Kafka it is");
    await window.see(".tab.active", "queue.md");
  });

  const sources = {
    "tools/ship.sh": "exit\n",
    "other.py": "pass\n",
    [`${CLAUDE}/deploys.md`]: topic("deploys", "Releases", "Not on Fridays.\n\nRun `tools/ship.sh` twice."),
  };
  test(
    "Memories About This File leads to the line that names it",
    { files: sources, open: "other.py" },
    async (window) => {
      await window.run("Recall: Memories About This File");
      await window.see(TOAST, "No memory names other.py");
      await window.openFile("tools/ship.sh");
      await window.run("Recall: Memories About This File");
      await window.choose("twice");
      await window.see(".tab.active", "deploys.md");
      await window.see(".statusbar-item", "Ln 8,");
    },
  );

  test(
    "Recall Topic answers the selection, read-only, beside the editor",
    { files, open: "notes.txt" },
    async (window) => {
      await window.see(READY);
      await window.run("Select All");
      await window.see(".statusbar-item", "selected");
      await window.run("Recall: Recall Topic");
      await window.see(".quick-input-message", "about to work on");
      await window.press("Enter");
      await window.seeText(
        /by keywords only[^]*^## Recalled Memories: postgres backups[^]*Postgres backups run nightly$/m,
      );
      assert.equal(await window.page.locator(".editor-group-container").count(), 2);

      await window.page.keyboard.type("x");
      await window.see(".monaco-editor-overlaymessage", "read-only");
      await window.find(".editor-actions .codicon-copy").click();
      await eventually(async () => assert.match(await window.clipboard(), /^## Recalled Memories: postgres backups/));
    },
  );

  test("Open Memory Folder leads to a Claude Code topic, whose finding is fixed", { files: {} }, async (window) => {
    writeFiles(window.root, {
      [`${CLAUDE}/MEMORY.md`]: "- [login](login.md): The login fault\n",
      [`${CLAUDE}/login.md`]: topic("login", "broke in release #4"),
    });

    await window.run("Recall: Open Memory Folder");
    await window.see(`${ROW}.focused`, "MEMORY.md");
    await window.choose("login.md");
    await window.see(".squiggly-warning");
    await window.applyAction(3, /Quote/);
    await window.seeNo(".squiggly-warning");
    await window.save();
    assert.equal(window.read(`${CLAUDE}/login.md`), topic("login", '"broke in release #4"'));
  });

  const clacky = path.join(editor.home, ".clacky/memories/tea.md");
  const tea = (date: string) => `---\ntopic: Tea\ndescription: Favourite drinks\nupdated_at: ${date}\n---\nSencha.\n`;
  testStart(
    "a Clacky file outside the workspace starts the server, and its finding is fixed",
    { files: { [clacky]: tea("2026-03-01") }, open: clacky },
    async (window) => {
      await window.see(".squiggly-warning");
      await window.applyAction(4, /Quote/);
      await window.seeNo(".squiggly-warning");
      await window.save();
      assert.equal(window.read(clacky), tea('"2026-03-01"'));
    },
  );
});
