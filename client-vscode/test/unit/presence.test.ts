import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { afterEach, beforeEach, describe, it } from "node:test";
import { hasMemory, userFileNamesFolders } from "../../src/presence";
import { type Files, removeFolder, temporaryFolder, writeFiles } from "../support/files";

describe("whether a project has memory", () => {
  let home = "";
  const at = (name: string) => path.join(home, name);
  const key = (name: string) => at(name).replace(/[^a-zA-Z0-9]/g, "-");
  const kept = (name: string, base = ".claude") => `${base}/projects/${key(name)}/memory/a.md`;
  const has = (name: string, files: Files = {}) => {
    fs.mkdirSync(at(name), { recursive: true });
    writeFiles(home, files);
    return hasMemory(at(name));
  };
  beforeEach(() => {
    home = process.env.HOME = process.env.USERPROFILE = temporaryFolder();
    process.env.CLAUDE_CONFIG_DIR = process.env.RECALL_CONFIG_DIR = "";
    process.env.XDG_CONFIG_HOME = process.env.LOCALAPPDATA = at("config");
  });
  afterEach(() => removeFolder(home));

  it("goes by the project's own folder, if that has Markdown", async () => {
    assert.equal(await has("shop", { [kept("shop-2")]: "", [kept("shop").replace(".md", ".lock")]: "" }), false);
    assert.equal(await has("shop", { [kept("shop")]: "" }), true);
    assert.equal(await has("café 🍵", { [kept("café 🍵", ".qwen")]: "" }), true);
    assert.equal(await has(path.dirname(kept("shop"))), true);
  });

  it("looks up to the top of the checkout, and never at the home", async () => {
    assert.equal(await has("shop/src", { [kept("shop")]: "", "shop/.git/HEAD": "" }), true);
    assert.equal(await has("shop/vendor", { "shop/vendor/.git/HEAD": "" }), false);
    assert.equal(await has("other", { [kept("")]: "", "CLAUDE.local.md": "" }), false);
  });

  it("takes no parent's folder outside git", async () => {
    assert.equal(await has("shop/src", { [kept("shop")]: "" }), false);
    assert.equal(await has("shop/src", { [kept("shop/src")]: "" }), true);
  });

  it("knows a store by its records, and not by its settings", async () => {
    assert.equal(await has("shop", { "shop/memory/.recall/config.toml": "" }), false);
    assert.equal(await has("shop", { "shop/memory/.recall/metadata.json": {} }), true);
  });

  it("sees whether the user's own file sets memories", async () => {
    const names = (text: string, folder = "config/recall-ls") => {
      writeFiles(home, { [`${folder}/config.toml`]: text });
      return userFileNamesFolders();
    };
    assert.equal(await userFileNamesFolders(), false);
    assert.equal(await names('model = "memories"\n# memories = ["~/notes"]\n'), false);
    assert.equal(await names('\ufeff"memories"=["~/notes"]'), true);
    process.env.RECALL_CONFIG_DIR = "~/chosen";
    assert.equal(await userFileNamesFolders(), false);
    assert.equal(await names('model = "off"\r\n  memories = [\r\n"~/notes"]', "chosen"), true);
  });

  it("follows a linked worktree and a link", async () => {
    const worktree = {
      "fix/.git": "gitdir: ../shop/.git/worktrees/fix\n",
      "shop/.git/worktrees/fix/commondir": "../..\n",
    };
    assert.equal(await has("fix", { ...worktree, [kept("shop")]: "" }), true);
    fs.symlinkSync(at("shop"), at("link"), "junction");
    assert.equal(await has("link"), true);
  });

  it("knows a long key by its start", async () => {
    const name = "x".repeat(220);
    assert.equal(await has(name, { [`.claude/projects/${key(name).slice(0, 200)}-1a2b3c/memory/a.md`]: "" }), true);
  });

  it("follows the host's variable and setting", async () => {
    assert.equal(await has("shop", { [kept("shop", "work")]: "", ".claude/settings.json": "{" }), false);
    process.env.CLAUDE_CONFIG_DIR = at("work");
    assert.equal(await has("shop"), true);
    assert.equal(await has("api", { "work/settings.json": { autoMemoryDirectory: 1 }, "moved/a.md": "" }), false);
    assert.equal(await has("api", { "work/settings.json": { autoMemoryDirectory: "~/moved" } }), true);
  });
});
