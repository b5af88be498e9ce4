/** The user's own config.toml, which the command line and the hook read too. */

import assert from "node:assert/strict";
import * as path from "node:path";
import { describe } from "node:test";
import { writeFiles } from "../support/files";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { STATUS, VIEW_ROW } from "../support/window";

const broken = (name: string) => `---\ntopic: ${name}\ndescription: Deploys: ask first\n---\nSome words.\n`;

describe("the user's own file", needsEditor(), () => {
  const { editor, testStart } = useEditor();
  const at = (name: string) => path.join(editor.home, name);
  const naming = (folder: string) => ({ [at(".config/recall-ls/config.toml")]: `memories = ["~/${folder}"]\n` });
  const notes = {
    [at("notes/tea.md")]: broken("tea"),
    [at("more/lunch.md")]: broken("lunch"),
    [at("own/walks.md")]: broken("walks"),
  };

  testStart(
    "its folders start the server, an edit takes effect at once, and the editor's setting wins",
    { files: { ...notes, ...naming("notes") } },
    async (window) => {
      await window.seeProblems("tea.md:3 invalid-frontmatter");
      await window.run("Recall: Show Memory");
      await window.see(VIEW_ROW, /^tea/);

      writeFiles(window.root, naming("more"));
      await window.seeProblems("lunch.md:3 invalid-frontmatter");
      await window.seeNo(VIEW_ROW, /^tea/);
      await window.find(VIEW_ROW, /^lunch/).click();
      await window.see('.editor-instance .monaco-editor[data-uri$="/lunch.md"]');
      await window.run("View: Focus Active Editor Group");
      await window.applyAction(3, /^Quote/);
      await window.seeProblems();
      await window.save();
      await window.clear();

      editor.setMachineSettings({ "recall.memories": ["~/own"] });
      await window.seeProblems("walks.md:3 invalid-frontmatter");
      editor.setMachineSettings({});
      await window.seeProblems();
      assert.equal(editor.log().split("Using recall-ls").length, 2);
    },
  );

  const unset = { [at(".config/recall-ls/config.toml")]: '# memories = ["~/notes"]\n' };
  testStart(
    "a file opened alone starts the server once its folder is named",
    { files: { ...notes, ...unset }, open: at("more/lunch.md"), alone: true },
    async (window) => {
      await window.run("Recall: Show Log");
      await window.see(".output-view", /The\sserver\sstarts\swhen/);
      assert.equal(await window.page.locator(STATUS).count(), 0);

      writeFiles(window.root, naming("notes"));
      await window.openFile(at("notes/tea.md"));
      await window.seeProblems("tea.md:3 invalid-frontmatter");

      writeFiles(window.root, naming("more"));
      await window.seeProblems("lunch.md:3 invalid-frontmatter");
    },
  );
});
