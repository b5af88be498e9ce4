import * as path from "node:path";
import { describe } from "node:test";
import { useEditor } from "../support/suite";
import { needsEditor } from "../support/tools";
import { READY, TOAST, VIEW } from "../support/window";

describe("hosts", needsEditor(), () => {
  const { editor, testStart } = useEditor();

  const serena = {
    ".serena/memories/auth/login.md": "See `mem:style`.\n\nAnd `mem:gone`.\n",
    ".serena/memories/style.md": "Tabs.\n",
  };
  testStart(
    "Serena's folder starts the server, and a dead reference is a finding",
    { files: serena },
    async (window) => {
      await window.see(READY);
      await window.run("Recall: Open Memory Folder");
      await window.see(".quick-input-list", "Serena");
      await window.choose("auth/login.md");
      await window.see('.editor-instance .monaco-editor.focused[data-uri$="/login.md"]');
      await window.seeProblems("login.md:3 broken-link");
    },
  );

  const off = { ".claude/settings.json": { autoMemoryEnabled: false } };
  testStart("where there is no folder, the server's notes say why", { files: off }, async (window) => {
    await window.run("Recall: Open Memory Folder");
    await window.see(TOAST, /no memory folder yet.*turns Claude Code's memory off/);
    await window.run("Recall: Show Memory");
    await window.see(VIEW, /no memory yet.*turns Claude Code's memory off/);
  });

  const topic = path.join(editor.home, "moved/login.md");
  const moved = {
    [path.join(editor.home, ".claude/settings.json")]: { autoMemoryDirectory: "~/moved" },
    [path.join(editor.home, "moved/MEMORY.md")]: "- [login](login.md): The login fault\n",
    [topic]: "---\nname: login\ndescription: broke in release #4\ntype: project\n---\nRetry once.\n",
  };
  testStart("a folder that a setting moved starts the server", { files: moved, open: topic }, async (window) => {
    await window.seeProblems("login.md:3 cut-value");
  });
});
