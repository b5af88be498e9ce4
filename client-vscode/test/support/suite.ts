/** Runs an editor for the enclosing suite, and declares tests in it. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, it } from "node:test";
import { type Boot, Editor, type Project, type User } from "./editor";
import { eventually, type Files, removeFolder, SETTINGS, writeFiles } from "./files";
import { CLIENT } from "./tools";
import { READY, type Window } from "./window";

type Body = (window: Window) => Promise<void>;

interface Scene {
  files: Files;
  open?: string;
  settings?: object;
}

interface Shared {
  editor: Editor;
  /** How many of its suites have yet to end. */
  suites: number;
  started?: Promise<void>;
}

const editors = new Map<string, Shared>();

/** Suites with the same `boot` share an editor, from the start of the first to the end of the last. */
function share(user: User, boot: Boot): Editor {
  const key = JSON.stringify(boot);
  const shared = editors.get(key) ?? { editor: new Editor(), suites: 0 };
  editors.set(key, shared);
  shared.suites++;
  before(async () => {
    await (shared.started ??= shared.editor.start(boot));
    await shared.editor.reset(user);
  });
  after(() => (--shared.suites === 0 ? shared.editor.stop() : shared.editor.reset({})));
  return shared.editor;
}

export function useEditor(user: User = {}, boot: Boot = {}) {
  const editor = share(user, boot);
  let spare: Window | undefined;

  /** A failure leaves its screen and the log in test-results/. */
  async function recording(title: string, window: Window, steps: () => Promise<void>): Promise<void> {
    try {
      await steps();
    } catch (error) {
      const result = path.join(CLIENT, "test-results", title.replace(/\W+/g, "-"));
      await window.page.screenshot({ path: `${result}.png` });
      fs.writeFileSync(`${result}.log`, editor.log());
      await window.page.close();
      throw error;
    }
  }

  async function restart(window: Window): Promise<void> {
    const starts = () => editor.log().split("Using recall-ls").length;
    const earlier = starts();
    await window.run("Recall: Restart Server");
    await eventually(() => assert.ok(starts() > earlier, "the server did not start"));
    await window.see(READY);
  }

  async function stage(window: Window, { files, open, settings = {} }: Scene): Promise<void> {
    await window.clear();
    for (const name of fs.readdirSync(window.root)) {
      if (name !== path.dirname(SETTINGS)) removeFolder(path.join(window.root, name));
    }
    for (const kept of [path.join(editor.home, ".claude/projects"), editor.state]) removeFolder(kept);
    writeFiles(window.root, files);
    await window.configure(settings);
    await restart(window);
    if (open) await window.openFile(open);
  }

  /** A test with new files and a new server. It takes over the last passing test's window, which is slow to open. */
  const test = (title: string, scene: Scene, body: Body) => {
    it(title, async () => {
      const window = spare ?? (await editor.open({ files: { [SETTINGS]: {} } }));
      spare = undefined;
      await recording(title, window, () => stage(window, scene).then(() => body(window)));
      spare = window;
    });
  };

  /** A test of what happens when a window opens. */
  const testStart = (title: string, project: Project, body: Body) => {
    it(title, async () => {
      const window = await editor.open(project);
      await recording(title, window, () => body(window));
      await window.page.close();
    });
  };

  return { editor, restart, test, testStart };
}
