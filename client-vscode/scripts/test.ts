/** Runs the tests. Arguments choose files by a part of their path: `npm test -- upkeep`. */

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

const CLIENT = path.resolve(__dirname, "..");
const wanted = process.argv.slice(2);
const files = fs
  .readdirSync(path.join(CLIENT, "test"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts") && (wanted.length === 0 || wanted.some((part) => file.includes(part))))
  .map((file) => path.join(CLIENT, "test", file));
if (files.length === 0) throw new Error(`No test file matches ${wanted.join(" or ")}.`);

fs.rmSync(path.join(CLIENT, "test-results"), { recursive: true, force: true });

function passes(...options: string[]): boolean {
  const args = ["--import=tsx", "--test-reporter=spec", ...options];
  return spawnSync(process.execPath, args, { cwd: CLIENT, stdio: "inherit" }).status === 0;
}

const inEditor = files.filter((file) => path.basename(path.dirname(file)) === "e2e");
const units = files.filter((file) => !inEditor.includes(file));
if (units.length > 0 && !passes("--test", ...units)) process.exitCode = 1;
// In one process, so that their suites can share an editor.
const loadAll = `for (const file of ${JSON.stringify(inEditor)}) require(file);`;
if (inEditor.length > 0 && !passes("--eval", loadAll)) process.exitCode = 1;
