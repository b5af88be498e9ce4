/** A real VS Code (code-server, in Chromium) with the packaged extension and a home folder of its own. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { type BrowserContext, type BrowserContextOptions, chromium } from "playwright-core";
import { findPrograms, searchPath } from "../../src/install/programs";
import { eventually, type Files, PATIENCE_MS, removeFolder, temporaryFolder, writeFiles } from "./files";
import { CHROMIUM, CLIENT, EDITOR_ENTRY, EDITOR_NODE, PYTHON, RECALL } from "./tools";
import { Window } from "./window";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  // A tooltip would cover what is clicked next.
  "workbench.hover.delay": 600_000,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export interface User {
  /** Whether `recall` is on PATH. */
  onPath?: boolean;
  settings?: object;
  keybindings?: object[];
}

/** What cannot change while the editor runs. */
export interface Boot {
  /** Whether a new workspace starts untrusted. */
  askForTrust?: boolean;
  env?: Record<string, string>;
  screen?: BrowserContextOptions;
}

export interface Project {
  files: Files;
  /** The file to start with. */
  open?: string;
  /** Opens that file with no folder. */
  alone?: boolean;
  name?: string;
  /** The folder to open in place of the project. */
  folder?: string;
  /** More folders, which make it a multi-root workspace. */
  beside?: string[];
}

export class Editor {
  private readonly base = temporaryFolder();
  readonly home = path.join(this.base, "home");
  readonly data = path.join(this.base, "data");
  readonly state = path.join(this.base, "state");
  /** The first folder on PATH. */
  readonly bin = path.join(this.base, "bin");
  private host = "";
  private projects = 0;
  private earlierLogs = new Set<string>();
  private server?: ChildProcess;
  private browser?: BrowserContext;

  async start({ askForTrust = false, env, screen, ...user }: Boot & User): Promise<void> {
    await this.reset(user);
    const options = { env: { ...this.environment(), ...env }, cwd: this.base };
    const args = [EDITOR_ENTRY, `--config=${this.base}/config.yaml`, `--user-data-dir=${this.data}`];
    args.push(`--extensions-dir=${this.base}/extensions`, "--disable-telemetry", "--disable-update-check");
    execFileSync(EDITOR_NODE, [...args, "--install-extension", path.join(CLIENT, "recall-ls.vsix")], options);

    args.push("--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy");
    if (!askForTrust) args.push("--disable-workspace-trust");
    const server = (this.server = spawn(EDITOR_NODE, args, { ...options, detached: true }));
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += String(text)));
    // A profile on disk caches the workbench, so that later windows open sooner.
    this.browser = await chromium.launchPersistentContext(path.join(this.base, "browser"), {
      executablePath: CHROMIUM,
      args: ["--disable-background-networking"],
      permissions: ["clipboard-read", "clipboard-write"],
      ...screen,
    });
    this.host = await eventually(() => {
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (!host) throw new Error(`code-server did not start:\n${output}`);
      return host;
    });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      // The whole process group, which holds the extension hosts and their language servers.
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    removeFolder(this.base);
  }

  /** Closes every window, and forgets the last user's files, logs and installed server. */
  async reset({ onPath = true, settings, keybindings = [] }: User): Promise<void> {
    // The browser would end with its first page, which is blank.
    for (const page of this.browser?.pages().slice(1) ?? []) await page.close();
    this.earlierLogs = new Set(this.logFiles());
    const installed = path.join(this.data, "User/globalStorage/recall-ls.recall-ls");
    for (const folder of [this.home, this.bin, this.state, installed]) removeFolder(folder);
    for (const folder of [this.home, this.bin]) fs.mkdirSync(folder, { recursive: true });
    if (onPath) fs.symlinkSync(RECALL, path.join(this.bin, "recall"));
    writeFiles(this.data, {
      "User/settings.json": { ...USER_SETTINGS, ...settings },
      "User/keybindings.json": keybindings,
    });
    this.setMachineSettings({});
  }

  /** In a remote window, this is where the user's settings of scope `machine` live. */
  setMachineSettings(settings: object): void {
    writeFiles(this.data, { "Machine/settings.json": settings });
  }

  /** Writes a new project and opens a window on it. */
  async open({ files, open, alone, name, folder = ".", beside }: Project): Promise<Window> {
    if (!this.browser) throw new Error("The editor has not been started.");
    const root = path.join(this.home, name ?? `my project ${++this.projects}`);
    fs.mkdirSync(root);
    writeFiles(root, files);
    const query = new URLSearchParams(alone ? { ew: "true" } : beside ? {} : { folder: path.resolve(root, folder) });
    if (beside) {
      const workspace = `${root}.code-workspace`;
      writeFiles(root, { [workspace]: { folders: [root, ...beside].map((one) => ({ path: one })) } });
      query.set("workspace", workspace);
    }
    if (open)
      query.set("payload", JSON.stringify([["openFile", `vscode-remote://${this.host}${path.resolve(root, open)}`]]));

    const page = await this.browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    const window = new Window(page, root);
    const load = async () => {
      await page.goto(`http://${this.host}/?${query.toString().replaceAll("+", "%20")}`);
      // Until this mark, parts of VS Code are missing: logs, and code actions on save.
      await page.waitForFunction("performance.getEntriesByName('code/didCreateWorkbenchContributions/3').length > 0");
      if (beside) await window.find(".explorer-folders-view .monaco-list-row").waitFor({ timeout: PATIENCE_MS / 6 });
    };
    // VS Code sometimes opens a workspace file without its folders.
    await (beside ? eventually(load) : load());
    if (open) await window.see(".editor-instance .view-line");
    return window;
  }

  /** The text of the log files whose path ends in `name`, from all of this user's windows. */
  log(name = "recall-ls.recall-ls/Recall.log"): string {
    const files = this.logFiles().filter((file) => file.endsWith(name) && !this.earlierLogs.has(file));
    return files.map((file) => fs.readFileSync(file, "utf8")).join("");
  }

  private logFiles(): string[] {
    const folder = path.join(this.data, "logs");
    const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    return names.map((name) => path.join(folder, name));
  }

  private environment(): NodeJS.ProcessEnv {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(XDG_\w+_HOME|CLAUDE_|QWEN_|RECALL_|VSCODE_|NODE_(OPTIONS|TEST)|PORT$)/.test(name),
    );
    const withoutRecall = searchPath().filter((folder) => findPrograms("recall", [folder]).length === 0);
    return {
      ...pipSettings(),
      ...Object.fromEntries(inherited),
      HOME: this.home,
      PATH: [this.bin, ...withoutRecall].join(path.delimiter),
      RECALL_MODEL: "off",
      RECALL_STATE_DIR: this.state,
      EXTENSIONS_GALLERY: "{}",
      // Stops VS Code from replacing this environment with that of a login shell.
      VSCODE_CLI: "1",
    };
  }
}

/** Keeps the developer's pip cache and index, which the new home folder would hide. */
function pipSettings(): NodeJS.ProcessEnv {
  const config = path.join(process.env.XDG_CONFIG_HOME ?? path.join(os.homedir(), ".config"), "pip/pip.conf");
  const printCache = "import platformdirs; print(platformdirs.user_cache_dir('pip'))";
  const cache = execFileSync(PYTHON, ["-c", printCache], { encoding: "utf8" }).trim();
  return { PIP_CACHE_DIR: cache, ...(fs.existsSync(config) && { PIP_CONFIG_FILE: config }) };
}
