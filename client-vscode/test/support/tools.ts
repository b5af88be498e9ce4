/** Where the programs that the tests need are, and what to do when one is absent. */

import * as fs from "node:fs";
import * as path from "node:path";
import { findPrograms, searchPath } from "../../src/install/programs";
import { programIn } from "../../src/install/python";

export const CLIENT = path.resolve(__dirname, "../..");
export const REPO = path.dirname(CLIENT);
export const RECALL = programIn(path.join(REPO, ".venv"), "recall");
export const PYTHON = programIn(path.join(REPO, ".venv"), "python");

const EDITORS = path.resolve(REPO, process.env.RECALL_EDITORS ?? ".tools/editors");
// code-server's launcher splits arguments at spaces and takes any Node from PATH, so the tests go around it.
export const EDITOR_NODE = path.join(EDITORS, "bin/node");
export const EDITOR_ENTRY = path.join(EDITORS, "share/code-server/out/node/entry.js");
export const CHROMIUM = findPrograms("chromium", searchPath())[0];

/** The `skip` option for a suite that needs `files`, each under the words that say it is missing. */
function skipWithout(files: Record<string, string | undefined>): string | false {
  const missing = Object.entries(files).filter(([, file]) => file === undefined || !fs.existsSync(file));
  if (missing.length === 0) return false;
  const reason = missing.map(([words]) => words).join("; ");
  if (process.env.CI === "true") throw new Error(`In CI no test may be skipped: ${reason}`);
  return reason;
}

export const needsServer = () => ({ skip: skipWithout({ "no server in .venv": RECALL }) });

export const needsEditor = () => ({
  skip: skipWithout({
    [`no code-server in ${EDITORS} (see RECALL_EDITORS)`]: EDITOR_ENTRY,
    "no chromium on PATH": CHROMIUM,
    "no server in .venv": RECALL,
  }),
});
