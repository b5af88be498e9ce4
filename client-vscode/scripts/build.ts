/** Fills dist/ with the bundled extension, the licences of what it bundles, and the server's wheel. */

import { build } from "esbuild";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { searchPath } from "../src/install/programs";
import { createVenv, pip } from "../src/install/python";

const CLIENT = path.resolve(__dirname, "..");
const REPO = path.dirname(CLIENT);
const DIST = path.join(CLIENT, "dist");

async function bundle(): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: CLIENT,
    entryPoints: ["src/extension.ts"],
    outdir: DIST,
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    minifyWhitespace: true,
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  const notices = [...new Set(packages)].sort().map((folder) => {
    const licence = fs.readdirSync(path.join(CLIENT, folder)).find((name) => /^licen[sc]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence file.`);
    return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(CLIENT, folder, licence), "utf8")}`;
  });
  fs.writeFileSync(path.join(DIST, "third-party-notices.txt"), notices.join("\n\n"));
}

/** Builds in a throwaway environment, since a system Python may come without pip. */
async function buildWheel(): Promise<void> {
  const venv = fs.mkdtempSync(path.join(os.tmpdir(), "recall-build-"));
  const options = { cwd: REPO, onLine: console.error };
  try {
    await createVenv(venv, { python: process.env.PYTHON, folders: searchPath() }, options);
    await pip(venv, ["wheel", "--quiet", "--no-deps", "--wheel-dir", DIST, REPO], options);
  } finally {
    fs.rmSync(venv, { recursive: true, force: true });
  }
}

fs.rmSync(DIST, { recursive: true, force: true });
fs.copyFileSync(path.join(REPO, "LICENSE"), path.join(CLIENT, "LICENSE"));
Promise.all([bundle(), buildWheel()]).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
