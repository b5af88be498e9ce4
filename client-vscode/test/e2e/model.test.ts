/** Recall Topic with the real model, and the offer of another. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe } from "node:test";
import { CLAUDE, removeFolder, temporaryFolder, topic, writeFiles } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor, PYTHON, RECALL, REPO } from "../support/tools";
import { ROW, STATUS, TOAST, type Window } from "../support/window";

const files = {
  "CLAUDE.local.md": "- Dana is allergic to peanuts ^tr00000000a1\n- We ship on Tuesdays ^tr00000000a2\n",
  [`${CLAUDE}/lunch.md`]: topic("Team lunch", "Where the team eats on Fridays", "Book the table by Wednesday."),
};

const python = (code: string) => execFileSync(PYTHON, ["-c", code], { encoding: "utf8", cwd: REPO }).trim();

/** Into the developer's own cache, which the tests share so that it happens once. */
function download(): void {
  const cwd = temporaryFolder();
  writeFiles(cwd, { "CLAUDE.local.md": "- A memory\n" });
  const env = { ...process.env, RECALL_MODEL: "", RECALL_CACHE_DIR: path.join(cwd, "cache"), RECALL_CONFIG_DIR: cwd };
  execFileSync(RECALL, ["search", "memory", "--memories", cwd], { cwd, env });
  removeFolder(cwd);
}

async function recall(window: Window, task: string): Promise<void> {
  await window.run("Recall: Recall Topic");
  await window.answer("about to work on", task);
}

describe("with the model", needsEditor(), () => {
  before(download);
  const cache = python("from recall_ls.search.embedding.files import hub_cache; print(hub_cache())");
  const { editor, test } = useEditor({}, { env: { RECALL_MODEL: "", HF_HUB_CACHE: cache } });

  test("a server's first recall finds by meaning, and lists the related topics", { files }, async (window) => {
    await recall(window, "who cannot eat nuts");
    await window.seeText(/^## Recalled Memories[^]*allergic to peanuts[^]*## Related topics\s+- Team lunch: Where/);
    // The modifier makes the editor redraw the link, which Playwright would take for a missed click.
    await window.find(".detected-link", /Team\slunch/).click({ modifiers: ["ControlOrMeta"], force: true });
    await window.see(".tab.active", "lunch.md");
  });

  test("a first search says that it goes by keywords, and refreshes", { files }, async (window) => {
    // The rows are recorded in the page, since the notice may be gone before a test could look.
    await window.page.evaluate(`
      window.rowsSeen = new Set();
      new MutationObserver(() => {
        for (const row of document.querySelectorAll(${JSON.stringify(ROW)})) rowsSeen.add(row.textContent);
      }).observe(document.body, { subtree: true, childList: true });
    `);
    await window.search("who cannot eat nuts");
    await window.see(`${ROW}.focused`, "allergic to peanuts");
    await window.seeNo(ROW, "keywords");
    assert.match(await window.page.evaluate<string>("[...rowsSeen].join()"), /by keywords/);
  });

  test("the user's own file chooses the model, unless the editor does", { files }, async (window) => {
    const off = `${STATUS}[aria-label*="the model is turned off"]`;
    const onDisk = `${STATUS}[aria-label*="The model loads on the first search"]`;
    await window.see(onDisk);
    writeFiles(editor.home, { ".config/recall-ls/config.toml": 'model = "off"\n' });
    await window.see(off);
    const model = python("from recall_ls.search.embedding.files import DEFAULT_MODEL; print(DEFAULT_MODEL)");
    editor.setMachineSettings({ "recall.model": model });
    await window.see(onDisk);
  });
});

describe("with memory that is not in English", needsEditor(), () => {
  const folder = temporaryFolder();
  after(() => removeFolder(folder));
  const env = { RECALL_MODEL: "", HF_HUB_CACHE: path.join(folder, "hub/hub"), HF_HUB_OFFLINE: "1" };
  const { editor, test } = useEditor({}, { env });
  const text = python("from tests.support.languages import PORTUGUESE as text; import json; print(json.dumps(text))");
  const files = { "CLAUDE.local.md": `- ${JSON.parse(text) as string}\n`.repeat(3) };
  const downloadStandIn = `if True:
    import pathlib, pytest, subprocess
    from tests.support.hub import stand_in_hub
    from tests.support.program import FRESH
    patch, folder = pytest.MonkeyPatch(), pathlib.Path(${JSON.stringify(folder)})
    patch.setenv("RECALL_CONFIG_DIR", str(folder))
    with stand_in_hub(patch, folder):
        subprocess.run([*FRESH, "model", "multilingual"], check=True, capture_output=True)`;

  test("a button turns the multilingual model on, unless it cannot be had", { files }, async (window) => {
    const config = path.join(editor.home, ".config/recall-ls/config.toml");
    await window.clickInToast(/mostly not in English.*\d+ MB/, "Use Multilingual Model");
    await window.see(TOAST, "the small model still works");
    assert.ok(!fs.existsSync(config));
    python(downloadStandIn);
    await window.run("Recall: Use Multilingual Model");
    await window.see(TOAST, "The model is now");
    await window.see(`${STATUS}[aria-label*="The model loads on the first search"]`);
    assert.match(fs.readFileSync(config, "utf8"), /^model = ".*multilingual/);
  });
});
