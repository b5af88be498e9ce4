/** Sets up the language client for one run of the server. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Message, Written } from "./protocol";
import { COMMAND_NAMES } from "./remedies";
import { serverSettings } from "./settings";
import { inert, messageOf } from "./text";
import { applyChanges, expectEdit, handOver, leavingUnsaved } from "./ui/changes";
import { lastSavedText } from "./ui/documents";
import { type Level, notify, showError } from "./ui/notices";
import { writing } from "./ui/writes";

/** Code actions that need a preview or a dialogue get the same one as in the palette. */
const INTERACTIVE: Partial<Record<string, string>> = {
  "recall.initIds": "recall-ls.tagAll",
  "recall.migrate": "recall-ls.migrate",
  "recall.forget": "recall-ls.forget",
  "recall.extract": "recall-ls.extract",
  "recall.settle": "recall-ls.settle",
  "recall.compare": "recall-ls.compare",
  "recall.maintain": "recall-ls.review",
};

const LEVELS: Partial<Record<lsp.MessageType, Level>> = {
  [lsp.MessageType.Error]: "error",
  [lsp.MessageType.Warning]: "warning",
};

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    const wanted = { recallStatus: true, recallMemoryChanged: true, recallNotices: true, recallWrites: true };
    params.capabilities.experimental = { ...wanted, recallCommands: COMMAND_NAMES };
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
      // A conflict copy of the records has quick fixes too.
      documentSelector: ["**/*.[mM][dD]", "**/.recall/{topics,metadata}?*.json"].map((pattern) => ({
        scheme: "file",
        pattern,
      })),
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      stdioOptions: { stdout: toLog, stderr: toLog },
      initializationOptions: serverSettings,
      // `Server` deals with a crash.
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(({ section }) => (section === "recall" ? serverSettings() : null)),
          handleApplyEdit: async (params, next) => {
            await expectEdit(await client.protocol2CodeConverter.asWorkspaceEdit(params.edit));
            return next(params, new vscode.CancellationTokenSource().token);
          },
          willRenameFiles: async (event, next) => {
            const edit = await next(event);
            if (edit) await handOver(edit);
            return edit;
          },
        },
        didOpen: async (document, next) => {
          const { version, isDirty } = document;
          const text = isDirty ? lastSavedText(document) : undefined;
          await next(document);
          // The document may have fallen behind the disk before the server started.
          const uri = client.code2ProtocolConverter.asUri(document.uri);
          if (!isDirty || text !== undefined)
            await client.sendNotification("recall/unmodified", { uri, version, text });
        },
        provideRenameEdits: (document, position, name, token, next) =>
          rename(async () => next(document, position, name, token)),
        executeCommand: (command, args: unknown[]) => runCodeAction(client, command, args),
      },
    },
  );
  client.onNotification("recall/didWrite", ({ files }: { files: Written[] }) => applyChanges(files));
  client.onNotification("recall/notice", ({ type, ...message }: Message & { type: lsp.MessageType }) => {
    notify(LEVELS[type] ?? "information", message);
  });
  return client;
}

async function rename(request: () => Promise<vscode.WorkspaceEdit | null | undefined>) {
  const edit = await writing("Rename", request).catch(showError);
  // With this setting, which is the default, VS Code saves all that a rename changes.
  if (edit && !vscode.workspace.getConfiguration("files").get("refactoring.autoSave")) await handOver(edit);
  // Without an edit, VS Code would let its own Markdown support make the rename that the server has refused.
  return edit ?? new vscode.WorkspaceEdit();
}

async function runCodeAction(client: Client, command: string, args: unknown[]): Promise<unknown> {
  const own = INTERACTIVE[command];
  const [options] = args as [{ yes?: boolean; dryRun?: boolean } | undefined];
  if (own && !options?.yes && !options?.dryRun) return vscode.commands.executeCommand(own, options);
  const send = (token: vscode.CancellationToken) =>
    client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: args }, token);
  try {
    return await leavingUnsaved(vscode.window.activeTextEditor?.document, () => writing<unknown>("Recall", send));
  } catch (error) {
    if (error instanceof vscode.CancellationError) return undefined;
    throw new Error(inert(messageOf(error)), { cause: error });
  }
}
