/** The server's life: starting, restarting and stopping it, and sending it commands. */

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { createClient } from "./client";
import { findServer, installServer } from "./locate";
import type { Result, Status } from "./protocol";
import { serverSettings } from "./settings";
import { inert, messageOf } from "./text";

type State = "idle" | "starting" | "running" | "failed";

/** A server that crashes is restarted unasked, but not twice within this time. */
const CRASH_PAUSE_MS = 180_000;

export class Server {
  state: State = "idle";
  status: Status | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  /** Its state, its status or the memory may have changed. */
  readonly onDidChange = this.changed.event;

  private client: Promise<lsp.LanguageClient | undefined> | undefined;
  /** Aborted once a run has been replaced. That run then has no say in the state. */
  private abort = new AbortController();
  private lastCrash = 0;

  constructor(
    readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    readonly cwd = context.globalStorageUri.fsPath,
  ) {}

  /** Installs the server without starting it. If that fails, the user has been told why. */
  install(): Promise<string | undefined> {
    return this.reportingFailure(async (signal) => (await this.locate(signal)).program);
  }

  /** Starts the server, unless that has been tried. */
  start(): void {
    if (this.state === "idle") this.restart();
  }

  restart(): void {
    const stopped = this.stop();
    this.abort = new AbortController();
    this.client = this.reportingFailure((signal) => stopped.then(() => this.launch(signal)));
    this.update("starting");
  }

  async stop(): Promise<void> {
    this.abort.abort();
    const client = await this.client;
    await client?.dispose().catch((error: unknown) => this.log.warn(`Stopping the server: ${messageOf(error)}`));
  }

  async sendSettings(): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning()) return;
    const settings = { recall: serverSettings() };
    await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
  }

  /** Starts the server if need be. If it cannot start, the user has been told why and the command is cancelled. */
  async execute<C extends string>(command: C, args: object, token?: vscode.CancellationToken): Promise<Result<C>> {
    if (this.state === "idle" || this.state === "failed") this.restart();
    const starting = this.client;
    const client = await starting;
    if (starting !== this.client) return this.execute(command, args, token);
    if (!client) throw new vscode.CancellationError();
    return (await client.sendRequest(
      lsp.ExecuteCommandRequest.type,
      { command, arguments: [args] },
      token,
    )) as Result<C>;
  }

  private async locate(signal: AbortSignal) {
    return (await findServer(this)) ?? installServer(this, signal);
  }

  private async launch(signal: AbortSignal): Promise<lsp.LanguageClient> {
    signal.throwIfAborted();
    const { program, version, source } = await this.locate(signal);
    signal.throwIfAborted();
    this.log.info(`Using recall-ls ${version} from ${source}: ${program}`);
    const client = createClient(program, this.cwd, this.log);
    client.onNotification("recall/status", (status: Status) => {
      if (!signal.aborted) this.update("running", status);
    });
    client.onNotification("recall/memoryChanged", () => this.changed.fire());
    client.onDidChangeState(({ oldState, newState }) => {
      if (signal.aborted) return;
      if (newState === lsp.State.Running) this.update("running");
      else if (oldState === lsp.State.Running) this.recover();
    });
    await client.start();
    return client;
  }

  private recover(): void {
    const isRepeated = Date.now() - this.lastCrash < CRASH_PAUSE_MS;
    this.lastCrash = Date.now();
    if (isRepeated) void this.fail("The Recall server has crashed again.", "Restart");
    else this.restart();
  }

  private async reportingFailure<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const { signal } = this.abort;
    try {
      return await job(signal);
    } catch (error) {
      if (!signal.aborted) void this.fail(messageOf(error), "Retry", "Open Settings");
      return undefined;
    }
  }

  private async fail(message: string, ...buttons: string[]): Promise<void> {
    this.update("failed");
    this.log.error(message);
    const choice = await vscode.window.showErrorMessage(inert(message), ...buttons, "Show Log");
    if (choice === "Retry" || choice === "Restart") this.restart();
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
