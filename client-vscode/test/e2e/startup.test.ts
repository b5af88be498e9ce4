import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { CLAUDE, eventually, SETTINGS, writeFiles } from "../support/files";
import { needsEditor, RECALL } from "../support/tools";
import { READY, ROW, STATUS, TOAST } from "../support/window";

const WORKING = "CLAUDE.local.md";
const store = { [WORKING]: "- Prefers tabs\n" };
const INSTALL_TIMEOUT_MS = 600_000;

describe("with no recall on PATH", needsEditor(), () => {
  const { editor, testStart } = useEditor({ onPath: false });

  testStart(
    "other Markdown installs nothing",
    { files: { "README.md": "- A list\n" }, open: "README.md" },
    async (window) => {
      await window.run("Recall: Show Log");
      await window.see(".output-view", /The\sserver\sstarts\swhen/);
      assert.equal(await window.page.locator(STATUS).count(), 0);
      assert.doesNotMatch(editor.log(), /Using|Creating/);
    },
  );

  testStart(
    "a memory file opened alone gets a server from the bundled wheel",
    { files: store, open: WORKING, alone: true },
    async (window) => {
      await window.see(TOAST, "Installing the Recall server");
      await window.find(`${STATUS} :is(.codicon-bookmark, .codicon-error)`).waitFor({ timeout: INSTALL_TIMEOUT_MS });
      assert.match(await window.find(STATUS).innerText(), /1 memory file/, editor.log());
      await window.applyAction(1, /Tag this entry/);
      await window.seeText(/Prefers tabs \^tr/);

      // Another tool of the same name does not take its place, and a restart installs nothing.
      fs.writeFileSync(path.join(editor.bin, "recall"), "#!/bin/sh\necho recall 3.0\n", { mode: 0o755 });
      await window.run("Recall: Restart Server");
      await eventually(() => assert.match(editor.log(), /Ignoring .*recall[^]*from the private environment/));
      await window.see(READY);
      assert.equal(editor.log().match(/Successfully installed/g)?.length, 1);
      // The next window without a folder would restore the unsaved file.
      await window.clear();
    },
  );

  testStart(
    "a wrong recall.path is reported, and correcting it starts the server",
    { files: { ...store, [SETTINGS]: { "recall.path": "${workspaceFolder}/missing" } } },
    async (window) => {
      await window.see(TOAST, "Correct or clear the setting recall.path");
      await window.see(`${STATUS} .codicon-error`);
      await window.configure({ "recall.path": RECALL });
      await window.see(STATUS, "1 untagged");
    },
  );
});

describe("with recall on PATH", needsEditor(), () => {
  const { testStart } = useEditor();

  /** Runs `recall`, and leaves the answer of a probe or the server's process ID in a file. */
  const recorder = `#!/bin/sh
if [ "$2" = --probe ]; then "${RECALL}" "$@"; code=$?; echo $code > "$0.probe"; exit $code; fi
echo $$ > "$0.$1"
exec "${RECALL}" "$@"
`;
  const others = { [`${CLAUDE}/.keep`]: "", "../.claude/projects/-other/memory/MEMORY.md": "- A fact\n", "a.md": "" };
  testStart(
    "the server waits for this project's memory, and offers Restart after two crashes",
    { files: others },
    async (window) => {
      fs.writeFileSync(path.join(window.root, "recall"), recorder, { mode: 0o755 });
      await window.configure({ "recall.path": "./recall" });
      await eventually(() => assert.equal(window.read("recall.probe"), "1\n"));
      assert.equal(await window.page.locator(STATUS).count(), 0);
      writeFiles(window.root, { [`${CLAUDE}/MEMORY.md`]: "- A fact\n" });
      await window.openFile("a.md");

      for (let crashes = 0; crashes < 2; crashes++) {
        await eventually(() => assert.ok(window.exists("recall.lsp")));
        await window.see(STATUS, "1 memory file");
        await window.search("fact");
        await window.see(ROW, "A fact");
        await window.press("Escape");
        const server = Number(window.read("recall.lsp"));
        assert.ok(server > 0);
        fs.rmSync(path.join(window.root, "recall.lsp"));
        process.kill(server, "SIGKILL");
      }
      await window.see(STATUS, "Recall has stopped");
      await window.clickInToast("crashed", "Restart");
      await window.see(READY);
    },
  );
});

describe("in an untrusted workspace", needsEditor(), () => {
  const { editor, testStart } = useEditor({}, { askForTrust: true });
  const elsewhere = path.join(editor.home, "elsewhere");
  const settings = { "recall.path": "./own-recall", "recall.model": "./model", "recall.memories": [elsewhere] };
  const files = {
    ...store,
    [SETTINGS]: settings,
    [path.join(elsewhere, "tabs.md")]: "---\ntopic: Tabs\ndescription: Tabs\n---\nTabs are kept elsewhere.\n",
  };

  testStart(
    "its recall.path waits for trust, and only the user chooses a model or folders",
    { files },
    async (window) => {
      const searchSeesOnlyTheStore = async () => {
        await window.search("tabs");
        await window.see(ROW, "Prefers tabs");
        assert.equal(await window.page.locator(ROW).count(), 1);
        await window.press("Escape");
        await window.see(`${STATUS}[aria-label*="the model is turned off"]`);
      };
      fs.symlinkSync(RECALL, path.join(window.root, "own-recall"));
      await searchSeesOnlyTheStore();
      assert.match(editor.log(), /from PATH/);
      assert.doesNotMatch(editor.log(), /own-recall/);

      await window.run("Workspaces: Manage Workspace Trust");
      await window.find(".workspace-trust-editor .monaco-button", /^Trust$/).click();
      await eventually(() => assert.match(editor.log(), /from the setting recall\.path: .*own-recall/));
      await searchSeesOnlyTheStore();

      editor.setMachineSettings({ "recall.memories": ["~/elsewhere"] });
      await eventually(async () => {
        await window.search("tabs");
        await window.find(ROW, "kept elsewhere").waitFor({ timeout: 3000 });
      });
    },
  );
});
