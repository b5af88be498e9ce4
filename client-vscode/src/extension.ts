/** The entry point: wires the server to the commands and the editor. */

import * as vscode from "vscode";
import { startWhenNeeded } from "./autostart";
import { previewAndApply } from "./commands/bulk";
import { openFolder } from "./commands/openFolder";
import { review } from "./commands/review";
import { search } from "./commands/search";
import { copyAnswer, recallTopic } from "./commands/topic";
import { Server } from "./server";
import { serverProgram } from "./settings";
import { inert, messageOf } from "./text";
import { dimIds } from "./ui/dimIds";
import { Pages } from "./ui/pages";
import { showStatus } from "./ui/statusBar";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Recall", { log: true });
  log.info("The server starts when there is a memory file or store in sight, or for a command.");
  const server = (active = new Server(context, log));
  const answers = new Pages("recall-topic");
  const previews = new Pages("recall-preview");

  // The language client registers the server's own commands, `recall.*`, so these need another prefix.
  const command = (name: string, run: (args?: { root?: string }) => unknown) =>
    vscode.commands.registerCommand(`recall-ls.${name}`, async (args?: { root?: string }) => {
      try {
        await run(args);
      } catch (error) {
        if (error instanceof vscode.CancellationError) return;
        log.error(`${name}: ${messageOf(error)}`);
        void vscode.window.showErrorMessage(inert(messageOf(error)));
      }
    });

  context.subscriptions.push(
    log,
    answers,
    previews,
    command("search", () => search(server)),
    command("topic", () => recallTopic(server, answers)),
    command("copyAnswer", () => copyAnswer(answers)),
    command("tagAll", (args) => previewAndApply(server, previews, "recall.initIds", args)),
    command("migrate", (args) => previewAndApply(server, previews, "recall.migrate", args)),
    command("review", () => review(server)),
    command("openFolder", () => openFolder(server)),
    command("restart", () => server.restart()),
    command("showLog", () => log.show()),
    dimIds(),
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
