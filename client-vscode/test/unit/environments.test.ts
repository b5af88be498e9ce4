/** Real installs, with real Python and pip, of a tiny wheel that has only `recall --version`. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import { Environments } from "../../src/install/environments";
import { serverVersion } from "../../src/install/programs";
import { eventually, removeFolder, temporaryFolder, writeFiles } from "../support/files";
import { CLIENT, needsServer, PYTHON } from "../support/tools";

describe("the private environment", needsServer(), () => {
  const base = temporaryFolder();
  after(() => removeFolder(base));
  const choice = { python: PYTHON, folders: [] };
  const newHome = () => fs.mkdtempSync(path.join(base, "global storage "));
  const environmentsIn = (home: string) => fs.readdirSync(home).filter((name) => name.startsWith("env-"));
  const venvOf = (program: string) => path.resolve(program, "../..");
  const backdate = (file: string, days: number) => {
    const time = new Date(Date.now() - days * 86_400_000);
    fs.utimesSync(file, time, time);
  };

  function wheel(version: string, requirement = ""): string {
    const cwd = fs.mkdtempSync(path.join(base, "wheel-"));
    const info = `recall_ls-${version}.dist-info`;
    writeFiles(cwd, {
      "tiny.py": `def main(): print("recall-ls ${version}")`,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: recall-ls\nVersion: ${version}\n${requirement}`,
      [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      [`${info}/entry_points.txt`]: "[console_scripts]\nrecall = tiny:main\n",
      [`${info}/RECORD`]: "",
    });
    const name = `recall_ls-${version}-py3-none-any.whl`;
    execFileSync(PYTHON, ["-m", "zipfile", "--create", name, "tiny.py", info], { cwd });
    return path.join(cwd, name);
  }

  it("is installed once for two windows, and again for an upgrade, beside the one in use", async () => {
    const home = newHome();
    const old = await Environments.open(home, wheel("1.0"));
    const [first, second] = await Promise.all([old.install(choice), old.install(choice)]);
    assert.deepEqual(second, first);
    assert.equal(environmentsIn(home).length, 1);

    const upgraded = await Environments.open(home, wheel("2.0"));
    assert.equal(await upgraded.current(), undefined);
    assert.deepEqual(await upgraded.fallback(), first);
    const latest = await upgraded.install(choice);
    assert.equal(latest.version, "2.0");
    await upgraded.prune();
    assert.equal(await serverVersion(first.program, home), "1.0");

    backdate(path.join(venvOf(first.program), "ready"), 31);
    await upgraded.prune();
    assert.deepEqual(environmentsIn(home), [path.basename(venvOf(latest.program))]);

    fs.rmSync(latest.program);
    assert.equal(await upgraded.current(), undefined, "a broken environment is not offered");
  });

  it("is installed anew after the editor was killed during an install", async () => {
    const [home, file] = [newHome(), wheel("1.0")];
    const script = `require("./src/install/environments").Environments.open(...${JSON.stringify([home, file])})
      .then((environments) => environments.install(${JSON.stringify(choice)}))`;
    const window = spawn(process.execPath, ["--import=tsx", "-e", script], { cwd: CLIENT, stdio: "inherit" });
    const partial = await eventually(() => path.join(home, environmentsIn(home)[0] ?? assert.fail("no install began")));
    window.kill("SIGKILL");
    await once(window, "exit");
    backdate(path.join(home, "lock"), 1);

    const environments = await Environments.open(home, file);
    assert.equal(await environments.current(), undefined);
    const { program, version } = await environments.install(choice);
    assert.equal(version, "1.0");
    backdate(partial, 2);
    await environments.prune();
    assert.deepEqual(fs.readdirSync(home), [path.basename(venvOf(program))]);
  });

  it("leaves nothing behind when it is cancelled", async () => {
    const home = newHome();
    const cancel = new AbortController();
    const environments = await Environments.open(home, wheel("1.0"));
    const install = environments.install({ ...choice, signal: cancel.signal, onLine: () => cancel.abort() });
    await assert.rejects(install, { name: "AbortError" });
    assert.deepEqual(fs.readdirSync(home), []);
  });

  it("says what to do without a suitable Python", async () => {
    const environments = await Environments.open(newHome(), wheel("1.0"));
    await assert.rejects(environments.install({ folders: [base] }), /needs Python 3\.11 or later.*recall\.python/);
    await assert.rejects(environments.install({ python: process.execPath, folders: [] }), /is not Python 3\.11/);
  });

  it("says what to do without a network", async (t) => {
    const index = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    await once(index, "listening");
    const url = `http://127.0.0.1:${(index.address() as AddressInfo).port}/simple`;
    const saved = process.env;
    process.env = { ...saved, PIP_INDEX_URL: url, PIP_EXTRA_INDEX_URL: url, PIP_RETRIES: "1", no_proxy: "127.0.0.1" };
    t.after(() => {
      process.env = saved;
      index.close();
    });
    const home = newHome();
    const environments = await Environments.open(home, wheel("1.0", "Requires-Dist: recall-ls-dependency\n"));
    await assert.rejects(environments.install(choice), /could not download.*Check your network/);
    assert.deepEqual(fs.readdirSync(home), []);
  });
});
