import assert from "node:assert/strict";
import * as path from "node:path";
import { afterEach, beforeEach, describe, it } from "node:test";
import { variables } from "../../signs.json";
import { hasSigns } from "../../src/signs";
import { removeFolder, temporaryFolder, writeFiles } from "../support/files";

describe("whether the server is worth installing", () => {
  let home = "";
  const at = (name: string) => path.join(home, name);
  beforeEach(() => {
    home = process.env.HOME = process.env.USERPROFILE = temporaryFolder();
    for (const name of variables) process.env[name] = "";
  });
  afterEach(() => removeFolder(home));

  it("goes by a workspace folder, or by the folders above an open file", () => {
    writeFiles(home, { "shop/CLAUDE.local.md": "", "blog/README.md": "" });
    assert.equal(hasSigns([at("blog")], [at("blog/README.md")]), false);
    assert.equal(hasSigns([at("blog"), at("shop")], []), true);
    assert.equal(hasSigns([], [at("shop/memory/registers/people.md")]), true);
  });

  it("goes by a host's folder in the home", () => {
    writeFiles(home, { ".claude/projects/-other/memory/MEMORY.md": "" });
    assert.equal(hasSigns([at("blog")], []), true);
  });

  it("tells a host's memory from the rest of its state", () => {
    const storage = ".config/Code/User/workspaceStorage/1f/GitHub.copilot-chat/memory-tool/memories";
    writeFiles(home, { ".gemini/tmp/blog/.project_root": "", [`${storage}/chat/plan.md`]: "" });
    assert.equal(hasSigns([at("blog")], []), false);
    writeFiles(home, { [`${storage}/repo/build.md`]: "" });
    assert.equal(hasSigns([at("blog")], []), true);
  });

  it("goes by a host's variable", () => {
    process.env.CLAUDE_CONFIG_DIR = at("work");
    assert.equal(hasSigns([at("blog")], []), true);
  });
});
