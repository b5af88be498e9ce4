import assert from "node:assert/strict";
import * as fs from "node:fs";
import { describe } from "node:test";
import { CLAUDE, eventually, fileIn, topic, writeFiles } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { INPUT, ROW, STATUS, TOAST, VIEW, VIEW_ROW, type Window } from "../support/window";

const INDEX = `${CLAUDE}/MEMORY.md`;
const TEA = `${CLAUDE}/tea.md`;
const files = {
  [INDEX]: "- [Tea](tea.md)\n- [Deploys](deploys.md)\n",
  [TEA]: topic("Tea", "Which tea the user drinks", "Sencha, in the morning."),
  [`${CLAUDE}/deploys.md`]: topic("Deploys", "How a release goes out", "On Tuesdays, after [tea](tea.md)."),
};
const broken = { ...files, [INDEX]: `${files[INDEX]}- [Gone](gone.md)\n` };

async function showView(window: Window, row: string | RegExp): Promise<void> {
  await window.run("Recall: Show Memory");
  await window.see(VIEW_ROW, row);
}

describe("the Memory view", needsEditor(), () => {
  const keybindings = ["rememberHere", "reviewHere", "promote", "demote"].map((name, index) => ({
    key: `ctrl+alt+${index + 1}`,
    command: `recall-ls.${name}`,
  }));
  const { editor, test, testStart } = useEditor({ keybindings });

  testStart("Claude Code's memory is checked and shown with no file open", { files: broken }, async (window) => {
    await window.see(`${STATUS}:has(.codicon-warning)`, /3 memory files\s+1$/);
    await window.seeProblems("MEMORY.md:3 broken-link");
    fs.utimesSync(fileIn(window.root, TEA), new Date(), new Date(Date.now() - 3.5 * 86_400_000));

    await window.find(STATUS).click();
    await window.see(VIEW_ROW, /Claude Code\s*3 files/);
    await window.see(VIEW_ROW, "3 of 200 lines");
    await window.find(VIEW_ROW, /Tea\s*3d · Which tea the user drinks/).click();
    await window.see(".tab.active", "tea.md");

    await window.find(VIEW_ROW, "the index").locator(".monaco-tl-twistie").click();
    await window.find(VIEW_ROW, "broken-link").click();
    await window.see(".tab.active", "MEMORY.md");
    await window.see(".statusbar-item", "Ln 3,");
  });

  const itself = {
    files: { ".claude/memory/MEMORY.md": "- [Gone](gone.md)\n", "CLAUDE.md": "@.claude/memory/MEMORY.md\n" },
    folder: ".claude/memory",
  };
  testStart("a topic folder opened as the workspace is checked and shown", itself, async (window) => {
    await window.seeProblems("MEMORY.md:1 broken-link");
    await showView(window, "1 of 200 lines");
  });

  const monorepo = {
    "packages/a/CLAUDE.local.md": "- Prefers tabs\n",
    "packages/b/CLAUDE.local.md": "# Now\n",
    "packages/b/memory/daily/2026-03-01.md": "- A day\n",
  };
  testStart("stores in subfolders are checked and shown", { files: monorepo }, async (window) => {
    await window.seeProblems("CLAUDE.local.md:1 untagged-entry");
    await showView(window, /b · Total Recall\s*2 files/);
    await window.see(VIEW_ROW, "2 of 1,500 words");
    await window.see(VIEW_ROW, /Daily logs\s*1 file/);
    await window.find(VIEW_ROW, "Tag 1 entry").click();
    await window.seeText(/After: +- Prefers tabs/);
  });

  test("a topic that is deleted after it was viewed breaks its link at once", { files }, async (window) => {
    await showView(window, "Deploys");
    await window.find(VIEW_ROW, "Deploys").click();
    await window.see(".tab.active", "deploys.md");
    await window.seeProblems();
    fs.rmSync(fileIn(window.root, `${CLAUDE}/deploys.md`));
    await window.seeProblems("MEMORY.md:2 broken-link");
    await window.seeNo(VIEW_ROW, "Deploys");
  });

  test("a row says how often its topic was given, and its menu mutes it", { files }, async (window) => {
    await showView(window, "Tea");
    const at = new Date(Date.now() - 2.5 * 86_400_000).toISOString();
    const row = { at, path: fileIn(window.root, TEA), line: null, id: null, form: "text", step: "prompt", score: 1 };
    const conversation = { project: window.root, assistant: "codex", session: "one", subagent: "", began: at };
    const logged = { format: 1, ...conversation, given: [{ ...row, trigger: "", forgotten: "" }] };
    writeFiles(editor.state, { "log/one.json": JSON.stringify(logged) });
    await window.see(VIEW_ROW, /Tea.*given 1×, 2 days ago/);

    await window.chooseInMenu("Tea", /^Mute/);
    await window.see(VIEW_ROW, /Tea.*muted/);
    await window.chooseInMenu("Tea", /^Unmute$/);
    await window.seeNo(VIEW_ROW, "muted");
  });

  test(
    "its menu pins, demotes, promotes and archives a topic, whose tab follows",
    { files, open: INDEX },
    async (window) => {
      await showView(window, "Tea");
      await window.chooseInMenu("Tea", /^Pin$/);
      await window.see(VIEW_ROW, /Tea.*pinned/);
      await window.chooseInMenu("Tea", /^Unpin$/);
      await window.seeNo(VIEW_ROW, "pinned");

      await window.chooseInMenu("Deploys", /^Demote/);
      await window.see(VIEW_ROW, /Deploys.*demoted/);
      await eventually(() => assert.equal(window.read(INDEX), "- [Tea](tea.md)\n"));
      await window.chooseInMenu("Deploys", /^Promote/);
      await window.seeNo(VIEW_ROW, "demoted");
      await eventually(() => assert.equal(window.read(INDEX), files[INDEX]));

      const live = '.editor-instance .monaco-editor[data-uri$="/memory/deploys.md"]';
      await window.find(VIEW_ROW, "Deploys").click();
      await window.see(live);
      await window.chooseInMenu("Deploys", /^Archive/);
      await window.find(VIEW_ROW, /Archive\s*1 file/).click();
      await window.see(VIEW_ROW, /Deploys.*archived/);
      assert.equal(window.exists(`${CLAUDE}/deploys.md`), false);
      await window.seeNo(live);
      await window.seeTabs("MEMORY.md", "deploys.md");

      await window.clickInTitle("Undo Last Change");
      await window.choose("Apply");
      await window.see(live);
      await window.seeTabs("MEMORY.md", "deploys.md");
    },
  );

  test("its menu renames and forgets a topic, and its title undoes that", { files, open: TEA }, async (window) => {
    await showView(window, "Tea");
    await window.chooseInMenu("Which tea", /^Rename/);
    await window.answer("every link", "drinks");
    await window.see(".tab.active", "drinks.md");
    await window.seeNo(".tab", "tea.md");
    assert.match(window.read(`${CLAUDE}/deploys.md`), /\(drinks\.md\)/);
    const before = [INDEX, `${CLAUDE}/drinks.md`].map((file) => window.read(file));

    await window.see(VIEW_ROW, /drinks\s*today/i);
    await window.chooseInMenu("Which tea", /^Forget Topic$/);
    await window.seeText(/These places link to what you are forgetting[^]*deploys\.md:6/);
    await window.choose("Apply");
    await window.seeNo(VIEW_ROW, "Which tea");
    await window.see(TOAST, "“Recall: Undo Last Change” takes that back");
    assert.equal(window.read(INDEX), "- [Deploys](deploys.md)\n");

    await window.clickInTitle("Undo Last Change");
    await window.choose("Apply");
    await window.see(VIEW_ROW, "Which tea");
    assert.deepEqual(
      [INDEX, `${CLAUDE}/drinks.md`].map((file) => window.read(file)),
      before,
    );

    await window.run("Recall: Undo an Earlier Change");
    await window.choose("Rename tea.md");
    await window.seePrompt("Undo: Rename");
    await window.choose("Apply");
    await eventually(() =>
      assert.deepEqual(
        Object.keys(files).map((file) => window.read(file)),
        Object.values(files),
      ),
    );
  });

  test("an action takes all selected topics, and one can be forgotten for good", { files }, async (window) => {
    await showView(window, "Tea");
    await window.find(VIEW_ROW, "Deploys").click();
    await window.see(".tab.active", "deploys.md");
    await window.find(VIEW_ROW, "Which tea").click({ modifiers: ["ControlOrMeta"] });
    await window.find(VIEW_ROW, "Which tea").click({ button: "right" });
    await window.find(".monaco-menu .action-menu-item", /^Snooze/).hover();
    await window.press("Enter");
    await window.see(TOAST, "Snoozed 2 topics");

    await window.run("Recall: Forget Topic for Good");
    await window.see(`${ROW}.focused`, "deploys.md");
    await window.press("Enter");
    await window.seeText(/This cannot be undone/);
    await window.choose("Apply");
    await window.seeNo(VIEW_ROW, "Deploys");
    await window.seeNo(".tab", "deploys.md");
    await window.run("Recall: Undo Last Change");
    await window.see(TOAST, "cannot be taken back");
  });

  const both = { ...files, "CLAUDE.local.md": "- Untagged\n", "memory/registers/people.md": "# People\n" };
  test("a folder's menu remembers in it, and reviews it alone", { files: both }, async (window) => {
    await showView(window, "Total Recall");
    await window.chooseInMenu("Claude Code", "Remember Here");
    await window.answer("know next time", "Backups run nightly");
    await window.see(VIEW_ROW, /Claude Code\s*4 files/);
    assert.match(window.read(INDEX), /Backups run nightly/);
    await window.chooseInMenu("Total Recall", "Remember Here");
    await window.answer("know next time", "Ana runs support");
    await window.see(VIEW_ROW, "2 entries");
    assert.match(window.read("CLAUDE.local.md"), /^- Ana runs support \^tr/m);

    await window.chooseInMenu("Claude Code", "Review This Folder");
    await window.see(TOAST, "Nothing needs a review in");
  });

  test("a menu's command that gets no row asks for one", { files: both }, async (window) => {
    await window.press("Control+Alt+1");
    await window.seePrompt("Remember in which folder?");
    await window.choose("Total Recall");
    await window.answer("know next time", "Ana runs support");
    await eventually(() => assert.match(window.read("CLAUDE.local.md"), /^- Ana runs support \^tr/m));

    await window.press("Control+Alt+2");
    await window.seePrompt("Review which folder?");
    await window.choose("Claude Code");
    await window.see(TOAST, "Nothing needs a review in");

    await window.press("Control+Alt+3");
    await window.see(TOAST, "no topic to promote");
    await window.press("Control+Alt+4");
    await window.seePrompt("Demote which topic?");
    await window.choose("tea.md");
    await showView(window, /Tea.*demoted/);
    await window.seeNo(VIEW_ROW, /Deploys.*demoted/);
  });

  const notes = { ...files, "notes.txt": "Green tea is out.\nOrder more sencha." };
  test(
    "Remember saves the selection, and names the closest memory",
    { files: notes, open: "notes.txt" },
    async (window) => {
      await window.run("Select All");
      await window.see(".statusbar-item", "selected");
      await showView(window, "Tea");
      await window.clickInTitle("Remember");
      await window.see(".quick-input-message", "know next time");
      await window.press("Enter");
      await window.see(VIEW_ROW, /Claude Code\s*4 files/);
      await window.clickInToast(/Remembered in .*The closest memory: .*(Sencha|Which tea)/, "Open");
      await window.seeText(/^Green tea is out\.\nOrder more sencha\.$/m);
      await window.seeProblems();

      await window.openFile("notes.txt");
      await window.run("Recall: Memories About This File");
      await window.see(ROW, "Green tea is out");
      assert.equal(await window.page.locator(ROW).count(), 1);
    },
  );

  const lines = (n: number) => Array.from({ length: n }, (_, line) => `- Fact ${line}\n`).join("");
  test("Remember loses no text to a refusal or a full index", { files: { [INDEX]: lines(200) } }, async (window) => {
    await showView(window, /200 of 200 lines\s*▰{8}/);
    const secret = `The key is ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    await window.clickInTitle("Remember");
    await window.answer("know next time", secret);
    await window.see(`${TOAST}:has(.codicon-error)`, "secret");
    assert.equal(await window.find(INPUT).inputValue(), secret);

    await window.answer("know next time", "Backups run nightly");
    await window.clickInToast(/is full, so this memory is kept outside/, "Open");
    await window.seeText(/^Backups run nightly$/m);
    assert.equal(window.read(INDEX), lines(200));

    writeFiles(window.root, { [INDEX]: lines(212) });
    await window.see(`${VIEW_ROW}:has(.codicon-error)`, /212 of 200 lines: 12 not loaded\s*in MEMORY/);
  });

  test("with no memory it says where it looked, and takes a first one", { files: {} }, async (window) => {
    await showView(window, /Claude Code\s*~\/\.claude\/projects/);
    await window.see(VIEW, "This project has no memory yet.");
    await window.find(VIEW_ROW, "Remember something").click();
    await window.answer("know next time", "Releases go out on Tuesdays");
    await window.see(VIEW_ROW, "1 of 200 lines");
    await window.seeNo(VIEW, "no memory yet");
    assert.match(window.read(INDEX), /Tuesdays/);
  });

  const old = "../.claude/projects/-old-place-moved";
  const left = {
    [`${old}/memory/MEMORY.md`]: "- [Tea](tea.md)\n",
    [`${old}/memory/tea.md`]: files[TEA],
    [`${old}/session.jsonl`]: '{"cwd": "/old/place/moved"}\n',
  };
  testStart("a moved project is told of the memory that it left", { name: "moved", files: left }, async (window) => {
    await window.see(TOAST, "/old/place/moved");
    await showView(window, /Adopt its old memory…\s*from \/old\/place\//);
    assert.doesNotMatch(await window.find(VIEW).innerText(), /no memory yet/);
    await window.run("Recall: Adopt Stranded Memory");
    await window.see(`${ROW}.focused`, "/old/place/");
    await window.press("Escape");

    await window.clickInToast("/old/place/", "Adopt Stranded Memory");
    await window.seeText(/tea\.md \(new\)/);
    await window.choose("Apply");
    await window.see(VIEW_ROW, "Which tea");
    await window.seeNo(VIEW_ROW, "Adopt its old memory");
    assert.equal(window.read(TEA), files[TEA]);
  });

  const copied = { ...files, [`${CLAUDE}/tea (conflicted copy 2026-03-01).md`]: files[TEA] };
  test("it marks a conflict copy, and follows a topic that is superseded", { files: copied }, async (window) => {
    await showView(window, /conflicted copy.*a conflict copy/);
    await window.chooseInMenu("Deploys", /^Mark as Superseded/);
    await window.see(VIEW_ROW, /Deploys.*superseded/);
    assert.equal(window.read(INDEX), "- [Tea](tea.md)\n");
    await window.chooseInMenu("Deploys", /^Promote/);
    await window.seeNo(VIEW_ROW, "superseded");
    assert.equal(window.read(INDEX), files[INDEX]);
  });

  const outside = {
    [INDEX]: "# Mine\n",
    ".claude/memory/MEMORY.md": "# Ours\n",
    "CLAUDE.md": "# Rules\n@.claude/memory/gone.md\n",
    "memory/.recall/config.toml": "budgte = 5\n",
  };
  test("it lists faulty settings under each folder, and a broken import", { files: outside }, async (window) => {
    await showView(window, "CLAUDE.md");
    const settings = window.page.locator(VIEW_ROW, { hasText: "config.toml" });
    await eventually(async () => assert.equal(await settings.count(), 2));
    // Nothing leads Claude Code to the index in the project, so only its own has a gauge.
    assert.equal(await window.page.locator(VIEW_ROW, { hasText: "of 200 lines" }).count(), 1);
    await window.find(VIEW_ROW, "CLAUDE.md").locator(".monaco-tl-twistie").click();
    await window.find(VIEW_ROW, "broken-import").click();
    await window.see(".tab.active", "CLAUDE.md");
    await window.see(".statusbar-item", "Ln 2,");
  });

  const markup = "Shows $(zap) and [run](command:workbench.action.quit)";
  test(
    "a topic's text stays text",
    { files: { [TEA]: topic("$(flame) Tea", markup) }, settings: { "workbench.hover.delay": 100 } },
    async (window) => {
      await showView(window, "Tea");
      const row = window.find(VIEW_ROW, "Tea");
      assert.ok((await row.innerText()).replaceAll("\u200b", "").includes(markup));
      await row.hover();
      await window.see(".monaco-hover", "command:workbench");
      assert.equal(await window.page.locator(".monaco-hover a, .codicon-zap, .codicon-flame").count(), 0);
    },
  );
});
