import assert from "node:assert/strict";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import paths from "../../../tests/editors/paths.json";
import { filesOf, isBesideIndex, labelOf, memoryAt } from "../../src/hosts";
import { removeFolder, temporaryFolder, writeFiles } from "../support/files";

describe("the hosts' patterns", () => {
  const home = (process.env.HOME = process.env.USERPROFILE = temporaryFolder());
  const at = (name: string) => path.join(home, name);
  const touch = (...names: string[]) => writeFiles(home, Object.fromEntries(names.map((name) => [name, ""])));
  touch(...paths.existing);
  after(() => removeFolder(home));

  it("know memory and its project, with either separator", () => {
    const cases: Record<string, { top?: string; store?: boolean; ids?: boolean }> = paths.memory;
    for (const [name, { top, store = false, ids = false }] of Object.entries(cases)) {
      const expected = { top: top && at(top), inStore: store, getsIds: ids };
      assert.deepEqual(memoryAt(at(name)), expected, name);
      assert.deepEqual(memoryAt(at(name).replaceAll("/", "\\")), expected, name);
    }
  });

  it("pass over other Markdown", () => {
    assert.deepEqual(paths.other.map(at).filter(memoryAt), []);
  });

  it("know a moved folder by its index", () => {
    touch("moved/MEMORY.md");
    assert.deepEqual([at("moved/a.md"), at("p/a.md")].map(isBesideIndex), [true, false]);
  });

  it("label a folder, also that of an unknown host", () => {
    const folder = { path: home, exists: true };
    assert.equal(labelOf({ ...folder, host: "serena", name: "global" }), "Serena (global)");
    assert.equal(labelOf({ ...folder, host: "wren" }), "wren");
  });

  it("list the files that a folder's host reads, the index first", async () => {
    touch("w/AGENTS.md", "w/MEMORY.md", "w/memory/tea.md", "w/x.txt");
    const list = async (host: string) =>
      (await filesOf({ path: at("w"), host, exists: true })).map(({ name }) => name).join(" ");
    assert.equal(await list("claude-code"), "MEMORY.md AGENTS.md memory/tea.md");
    assert.equal(await list("openclaw"), "MEMORY.md memory/tea.md");
    assert.equal(await list("wren"), "AGENTS.md MEMORY.md");
  });
});
