/** Chooses the program to run: the setting, then PATH, then a private environment. */

import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { Environments, type Found } from "./install/environments";
import { findPrograms, searchPath, serverVersion } from "./install/programs";
import { isInside } from "./paths";
import { pythonProgram, serverProgram } from "./settings";
import { inert, messageOf } from "./text";

/** The lines of an install that are worth showing as progress. */
const STEP = /^(Creating an environment|Waiting for .*|Collecting [\w.-]+|Installing collected packages)/;

interface Search {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  /** A folder outside the workspace. It holds the private environments. */
  cwd: string;
}

type Located = Found & { source: string };

const PRIVATE = "the private environment";

/** The program that is at hand without an install. */
export async function findServer({ context, log, cwd }: Search): Promise<Located | undefined> {
  await fs.mkdir(cwd, { recursive: true });
  const named = serverProgram();
  for (const program of findPrograms(named ?? "recall", programFolders())) {
    const version = await serverVersion(program, cwd);
    if (version) return { program, version, source: named ? "the setting recall.path" : "PATH" };
    log.warn(`Ignoring ${program}: it does not answer --version as recall-ls does.`);
  }
  if (named) throw new Error(`${named} is missing, or is not recall-ls. Correct or clear the setting recall.path.`);

  const environments = await Environments.open(cwd, await bundledWheel(context));
  const found = await environments.current();
  if (!found) return undefined;
  // Only now, since an old environment is the fallback while the current one cannot be installed.
  environments.prune().catch((error: unknown) => log.warn(`Could not delete old environments: ${messageOf(error)}`));
  return { ...found, source: PRIVATE };
}

export async function installServer({ context, log, cwd }: Search, signal: AbortSignal): Promise<Located> {
  const environments = await Environments.open(cwd, await bundledWheel(context));
  try {
    return { ...(await installWithProgress(environments, log, signal)), source: PRIVATE };
  } catch (error) {
    signal.throwIfAborted();
    const earlier = await environments.fallback();
    if (!earlier) throw error;
    void vscode.window.showWarningMessage(inert(`Recall is using its previous server for now. ${messageOf(error)}`));
    return { ...earlier, source: PRIVATE };
  }
}

/** PATH, without the folders that an untrusted workspace fills. */
function programFolders(): string[] {
  const untrusted = vscode.workspace.isTrusted ? [] : (vscode.workspace.workspaceFolders ?? []);
  return searchPath().filter((folder) => !untrusted.some(({ uri }) => isInside(uri.fsPath, folder)));
}

async function bundledWheel(context: vscode.ExtensionContext): Promise<string> {
  const folder = context.asAbsolutePath("dist");
  const wheel = (await fs.readdir(folder)).find((name) => name.endsWith(".whl"));
  if (!wheel) throw new Error("This build of the extension holds no server. Name one in the setting recall.path.");
  return path.join(folder, wheel);
}

function installWithProgress(environments: Environments, log: vscode.LogOutputChannel, signal: AbortSignal) {
  const title = "Installing the Recall server";
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ title, location, cancellable: true }, async (progress, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    const onLine = (line: string) => {
      log.info(line);
      const step = STEP.exec(line)?.[0];
      if (step) progress.report({ message: `${step}…` });
    };
    const choice = { python: pythonProgram(), folders: programFolders() };
    try {
      return await environments.install({ ...choice, onLine, signal: AbortSignal.any([signal, cancel.signal]) });
    } catch (error) {
      throw cancel.signal.aborted ? new Error("The install of the Recall server was cancelled.") : error;
    }
  });
}
