/** The entry point: wires the server to the commands and the editor. */

import * as vscode from "vscode";
import { startWhenNeeded } from "./autostart";
import { registerCommands } from "./commands";
import { Server } from "./server";
import { serverProgram } from "./settings";
import { followRenames } from "./ui/changes";
import { dimIds } from "./ui/dimIds";
import { trackDocuments } from "./ui/documents";
import { showStatus } from "./ui/statusBar";
import { MemoryView } from "./view/memoryView";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Recall", { log: true });
  log.info("The server starts when the project has memory, or when you open a memory file or run a Recall command.");
  const server = (active = new Server(context, log));
  const view = new MemoryView(server);
  context.subscriptions.push(
    log,
    view,
    trackDocuments(),
    followRenames(),
    registerCommands(server, view),
    dimIds(server),
    showStatus(server),
    followSettings(server),
    startWhenNeeded(server),
  );
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

function followSettings(server: Server): vscode.Disposable {
  let program = serverProgram();
  const apply = async (retry: boolean) => {
    const previous = program;
    program = serverProgram();
    if (server.state === "idle") return;
    if (program !== previous || (retry && server.state === "failed")) server.restart();
    else await server.sendSettings();
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(() => apply(true)),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("recall")) await apply(event.affectsConfiguration("recall.python"));
    }),
  );
}
