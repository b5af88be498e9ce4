/** Sets up the language client for one run of the server. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { COMMAND_NAMES } from "./advice";
import { serverSettings } from "./settings";
import { inert, messageOf } from "./text";
import { type Level, notify } from "./ui/notices";
import { saveAfterRename, write } from "./ui/writes";

/** Code actions that need a preview or a walk get the same one as in the palette. */
const INTERACTIVE: Partial<Record<string, string>> = {
  "recall.initIds": "recall-ls.tagAll",
  "recall.migrate": "recall-ls.migrate",
  "recall.forget": "recall-ls.forget",
  "recall.maintain": "recall-ls.review",
};

const LEVELS: Partial<Record<lsp.MessageType, Level>> = {
  [lsp.MessageType.Error]: "error",
  [lsp.MessageType.Warning]: "warning",
};

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { recallStatus: true, recallMemoryChanged: true, recallCommands: COMMAND_NAMES };
  }
}

export function createClient(program: string, cwd: string, log: vscode.LogOutputChannel): lsp.LanguageClient {
  const toLog = (input: Readable) => void createInterface({ input }).on("line", (line) => log.info(line));
  const client: Client = new Client(
    "recall",
    "Recall",
    { command: program, args: ["lsp"], options: { cwd } },
    {
      // By name and not by language, which other extensions claim for some Markdown files.
      documentSelector: [{ scheme: "file", pattern: "**/*.[mM][dD]" }],
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      stdioOptions: { stdout: toLog, stderr: toLog },
      initializationOptions: serverSettings,
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(({ section }) => (section === "recall" ? serverSettings() : null)),
          willRenameFiles: async (event, next) => {
            const edit = await next(event);
            if (edit) saveAfterRename(edit, event);
            return edit;
          },
        },
        didOpen: async (document, next) => {
          const { version, isDirty } = document;
          await next(document);
          // A background tab may have fallen behind the disk before the server started.
          const uri = client.code2ProtocolConverter.asUri(document.uri);
          if (!isDirty) await client.sendNotification("recall/unmodified", { uri, version });
        },
        executeCommand: (command, args: unknown[]) => runCodeAction(client, command, args),
      },
    },
  );
  client.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) => {
    notify(LEVELS[type] ?? "information", message);
  });
  return client;
}

async function runCodeAction(client: Client, command: string, args: unknown[]): Promise<unknown> {
  const own = INTERACTIVE[command];
  const [options] = args as [{ yes?: boolean; dryRun?: boolean } | undefined];
  if (own && !options?.yes && !options?.dryRun) return vscode.commands.executeCommand(own, options);
  const send = (token: vscode.CancellationToken) =>
    client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args }, token);
  try {
    return await write<unknown>("Recall", send, vscode.window.activeTextEditor?.document);
  } catch (error) {
    if (error instanceof vscode.CancellationError) return undefined;
    throw new Error(inert(messageOf(error)), { cause: error });
  }
}
