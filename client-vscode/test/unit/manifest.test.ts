import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { describe, it } from "node:test";
import manifest from "../../package.json";
import { REMEDIES } from "../../src/remedies";
import { CLIENT, needsServer, PYTHON } from "../support/tools";

const settings = manifest.contributes.configuration.properties;
const fromServer = (module: string, expression: string): unknown =>
  JSON.parse(
    execFileSync(PYTHON, ["-c", `import json, ${module} as m; print(json.dumps(${expression}))`], { encoding: "utf8" }),
  );

describe("the manifest", needsServer(), () => {
  it("has the server's version", () => {
    assert.equal(manifest.version, fromServer("recall_ls", "m.__version__"));
  });

  it("has the commands that advice names, under those titles", () => {
    const titles = new Map(manifest.contributes.commands.map(({ command, title }) => [command, title]));
    for (const { id, title, inPalette } of Object.values(REMEDIES)) {
      if (inPalette !== false) assert.equal(titles.get(id), title);
      else if (id.startsWith("recall-ls.")) assert.ok(titles.get(id)?.startsWith(title), id);
    }
  });

  it("has every command and setting in the README", () => {
    const readme = fs.readFileSync(path.join(CLIENT, "README.md"), "utf8");
    const titles = manifest.contributes.commands.map(({ title }) => title.replace(/ \(.*/, ""));
    const names = [...titles, ...Object.keys(settings)];
    assert.deepEqual(
      names.filter((name) => !readme.includes(name)),
      [],
    );
  });
});
