/** The server's life: starting, restarting and stopping it, and sending it commands. */

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { createClient } from "./client";
import { locateServer } from "./locate";
import type { Arguments, Commands, Status, Store } from "./protocol";
import { serverSettings } from "./settings";
import { inert, messageOf } from "./text";

export type State = "idle" | "starting" | "running" | "failed";

export class Server {
  state: State = "idle";
  status: Status | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly memoryChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeMemory = this.memoryChanged.event;

  private run: { client: Promise<lsp.LanguageClient | undefined>; abort: AbortController } | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Starts the server, unless that has been tried. */
  start(): void {
    if (!this.run) this.restart();
  }

  restart(): void {
    const stopped = this.stop();
    const abort = new AbortController();
    this.run = { abort, client: stopped.then(() => this.launch(abort.signal)) };
    this.update("starting");
  }

  async stop(): Promise<void> {
    const run = this.run;
    run?.abort.abort();
    const client = await run?.client;
    await client?.dispose().catch((error: unknown) => this.log.warn(`Stopping the server: ${messageOf(error)}`));
  }

  async sendSettings(): Promise<void> {
    const client = await this.run?.client;
    if (!client?.isRunning()) return;
    const settings = { recall: serverSettings() };
    await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
  }

  /** Resolves once the server runs. If it cannot start, the user has been told why and the command is cancelled. */
  async ready(): Promise<lsp.LanguageClient> {
    if (this.state === "idle" || this.state === "failed") this.restart();
    const run = this.run;
    const client = await run?.client;
    if (run !== this.run) return this.ready();
    if (!client) throw new vscode.CancellationError();
    return client;
  }

  /** Waits until the server has looked for them. */
  async stores(): Promise<Store[]> {
    await this.ready();
    while (!this.status) {
      if (this.state === "failed") throw new Error("The Recall server has stopped. See Recall: Show Log.");
      await new Promise((resolve) => {
        const watch = this.onDidChange(() => resolve(watch.dispose()));
      });
    }
    return this.status.stores;
  }

  async execute<C extends keyof Commands>(
    command: C,
    args: Arguments<C>,
    token?: vscode.CancellationToken,
  ): Promise<Commands[C]["result"]> {
    const client = await this.ready();
    if (!client.initializeResult?.capabilities.executeCommandProvider?.commands.includes(command)) {
      throw new Error("The recall program in use is older than this extension. Update it: the log says which it is.");
    }
    const params = { command, arguments: [args] };
    return (await client.sendRequest(lsp.ExecuteCommandRequest.type, params, token)) as Commands[C]["result"];
  }

  /** `signal` is aborted once this run has been replaced; it then has no say in the state. */
  private async launch(signal: AbortSignal): Promise<lsp.LanguageClient | undefined> {
    const update = (state: State, status?: Status) => {
      if (!signal.aborted) this.update(state, status);
    };
    try {
      signal.throwIfAborted();
      const program = await locateServer({ context: this.context, log: this.log, signal });
      signal.throwIfAborted();
      const client = createClient(program, this.context.globalStorageUri.fsPath, this.log);
      client.onNotification("recall/status", (status: Status) => update("running", status));
      client.onNotification("recall/memoryChanged", () => this.memoryChanged.fire());
      client.onDidChangeState(({ newState }) => {
        update(newState === lsp.State.Running ? "running" : newState === lsp.State.Starting ? "starting" : "failed");
      });
      await client.start();
      return client;
    } catch (error) {
      update("failed");
      if (!signal.aborted) void this.reportFailure(messageOf(error));
      return undefined;
    }
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    const choice = await vscode.window.showErrorMessage(inert(message), "Retry", "Open Settings", "Show Log");
    if (choice === "Retry") this.restart();
    if (choice === "Show Log") this.log.show();
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${this.context.extension.id}`);
    }
  }

  private update(state: State, status?: Status): void {
    this.state = state;
    this.status = status;
    void vscode.commands.executeCommand("setContext", "recall-ls.server", state);
    this.changed.fire();
  }
}
