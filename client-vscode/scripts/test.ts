/** Runs the test files one at a time. Arguments choose files by a part of their path: `npm test -- upkeep`. */

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

const CLIENT = path.resolve(__dirname, "..");
const wanted = process.argv.slice(2);
const files = fs
  .readdirSync(path.join(CLIENT, "test"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts") && (wanted.length === 0 || wanted.some((part) => file.includes(part))))
  .map((file) => path.join("test", file));
if (files.length === 0) throw new Error(`No test file matches ${wanted.join(" or ")}.`);

fs.rmSync(path.join(CLIENT, "test-results"), { recursive: true, force: true });
const options = ["--import=tsx", "--test", "--test-concurrency=1", "--test-reporter=spec"];
process.exitCode = spawnSync(process.execPath, [...options, ...files], { cwd: CLIENT, stdio: "inherit" }).status ?? 1;
