/** Sets up the language client for one run of the server. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { serverSettings } from "./settings";
import { inert, messageOf } from "./text";
import { cancellableWrite } from "./ui/writes";

/** Code actions that run a bulk command get the same full preview as the palette. */
const PREVIEWED: Partial<Record<string, string>> = {
  "recall.initIds": "recall-ls.tagAll",
  "recall.migrate": "recall-ls.migrate",
};

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { recallStatus: true };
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
  return client;
}

async function runCodeAction(client: Client, command: string, args: unknown[]): Promise<unknown> {
  const withPreview = PREVIEWED[command];
  const [options] = args as [{ yes?: boolean; dryRun?: boolean } | undefined];
  if (withPreview && !options?.yes && !options?.dryRun) return vscode.commands.executeCommand(withPreview, options);
  try {
    return await cancellableWrite<unknown>("Recall", (token) =>
      client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args }, token),
    );
  } catch (error) {
    if (error instanceof vscode.CancellationError) return undefined;
    throw new Error(inert(messageOf(error)), { cause: error });
  }
}
