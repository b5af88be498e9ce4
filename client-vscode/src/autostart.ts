/** Starts the server when there is memory in sight, and leaves other projects alone. */

import * as vscode from "vscode";
import { coalesced } from "./coalesce";
import { hasFailed, run } from "./install/programs";
import { findServer } from "./locate";
import type { Server } from "./server";
import { topicFolders } from "./settings";
import { hasSigns } from "./signs";
import { messageOf } from "./text";
import { isMarkdown, openMarkdown } from "./ui/documents";
import { workspaceFolders } from "./ui/places";

/** An assistant may save a project's first memory at any time, in a folder that VS Code does not watch. */
const LOOK_AGAIN_MS = 30_000;
const PAUSE_MS = 1000;

export function startWhenNeeded(server: Server): vscode.Disposable {
  let program: string | undefined;
  const look = coalesced(async () => {
    const [folders, files] = [workspaceFolders(), openMarkdown().map(({ fileName }) => fileName)];
    if (server.state !== "idle" || folders.length + files.length === 0) return;
    program ??= (await findServer(server).catch(() => undefined))?.program;
    if (!program && (topicFolders().length > 0 || hasSigns(folders, files))) program = await server.install();
    if (program && (await hasMemory(server, program, [...folders, ...files]))) server.start();
  }, PAUSE_MS);
  const lookAgain = () => vscode.window.state.focused && look();
  const timer = setInterval(lookAgain, LOOK_AGAIN_MS);
  look();
  return vscode.Disposable.from(
    { dispose: () => clearInterval(timer) },
    vscode.window.onDidChangeWindowState(lookAgain),
    vscode.workspace.onDidOpenTextDocument((document) => isMarkdown(document) && look()),
    vscode.workspace.onDidChangeWorkspaceFolders(look),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (!event.affectsConfiguration("recall")) return;
      program = undefined;
      look();
    }),
  );
}

async function hasMemory({ log, cwd }: Server, program: string, paths: string[]): Promise<boolean> {
  const named = topicFolders().flatMap((folder) => ["--memories", folder]);
  try {
    await run(program, ["lsp", "--probe", ...named, ...paths], { cwd });
    return true;
  } catch (error) {
    if (!(hasFailed(error) && error.code === 1)) log.warn(`Could not look for memory: ${messageOf(error)}`);
    return false;
  }
}
