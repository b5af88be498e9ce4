/** Makes a virtual environment with a Python that is new enough. */

import * as fs from "node:fs/promises";
import * as path from "node:path";
import { EXE, findPrograms, hasFailed, probe, run, type RunOptions } from "./programs";

const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PRINT_IF_SUITABLE = "import sys; print(sys.version_info >= (3, 11))";

export interface PythonChoice {
  /** The Python that the user named. No other is tried then. */
  python?: string;
  /** Where to look for programs. */
  folders: string[];
}

export function programIn(venv: string, name: string): string {
  return path.join(venv, process.platform === "win32" ? "Scripts" : "bin", name + EXE);
}

/** Creates `venv` with the first Python that can. */
export async function createVenv(venv: string, { python, folders }: PythonChoice, options: RunOptions): Promise<void> {
  let failure = python
    ? `${python} is not Python 3.11 or later. Correct or clear the setting recall.python.`
    : "Recall needs Python 3.11 or later, and found none on PATH. Install it, or name it in the setting recall.python.";
  for (const candidate of (python ? [python] : NAMES).flatMap((name) => findPrograms(name, folders))) {
    options.signal?.throwIfAborted();
    if ((await probe(candidate, ["-I", "-c", PRINT_IF_SUITABLE], options.cwd)) !== "True") continue;
    options.onLine?.(`Creating an environment with ${candidate}`);
    try {
      await run(candidate, ["-I", "-m", "venv", venv], options);
      return;
    } catch (error) {
      if (!hasFailed(error)) throw error;
      await fs.rm(venv, { recursive: true, force: true });
      failure =
        `${candidate} could not create an environment. On Debian and Ubuntu, install python3-venv; ` +
        "or name another Python in the setting recall.python.";
    }
  }
  throw new Error(failure);
}

export function pip(venv: string, args: string[], options: RunOptions): Promise<string> {
  const command = ["-I", "-X", "utf8", "-u", "-m", "pip", "--no-input", "--disable-pip-version-check", ...args];
  return run(programIn(venv, "python"), command, options);
}
