import assert from "node:assert/strict";
import * as os from "node:os";
import * as path from "node:path";
import { describe, it } from "node:test";
import { contractHome, expandHome, isInside, isStoreFile, isTopicFile } from "../../src/paths";

describe("paths", () => {
  it("tell memory from other Markdown, with either separator", () => {
    const kinds = {
      "/p/CLAUDE.local.md": "store",
      "/p/memory/registers/people.MD": "store",
      "/p/memory/archive/2025/old.md": "store",
      "C:\\p\\memory\\daily\\2026-01-05.md": "store",
      "/u/.claude/projects/-p/memory/MEMORY.md": "topic",
      "C:\\Users\\u\\.clacky\\memories\\tea.md": "topic",
      "/p/.claude/memory/tea.md": "topic",
      "/p/CLAUDE.md": "other",
      "/p/docs/memory/allocators.md": "other",
      "/p/shared-memory/registers/r0.md": "other",
      "/p/memory/registers/old/people.md": "other",
    };
    for (const [file, kind] of Object.entries(kinds)) {
      assert.equal(isStoreFile(file) ? "store" : isTopicFile(file) ? "topic" : "other", kind, file);
    }
  });

  it("are inside a folder by whole names", () => {
    assert.deepEqual(
      ["/a/b", "/a/b/..c", "/a/bc", "/a"].map((file) => isInside("/a/b", file)),
      [true, true, false, false],
    );
  });

  it("spell the home folder as ~", () => {
    const notes = path.join(os.homedir(), "notes");
    assert.equal(expandHome(contractHome(notes)), notes);
    assert.equal(contractHome(notes), path.join("~", "notes"));
    assert.equal(expandHome("~other/notes"), "~other/notes");
  });
});
