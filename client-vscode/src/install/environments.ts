/**
 * Private environments of the server, side by side in one folder that all windows share.
 *
 * Each attempt gets a new subfolder, named after the wheel's hash, and counts only once it holds the file `ready`.
 * So an install never touches an environment that is in use, and one that was cut short is never run.
 */

import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { ageOf, discard, touch, withLock } from "./lock";
import { hasFailed, serverVersion } from "./programs";
import { createVenv, pip, programIn, type PythonChoice } from "./python";

const READY = "ready";
const HOUR_MS = 3_600_000;
const KEEP_UNUSED_MS = 30 * 24 * HOUR_MS;
const NETWORK_FAULT = /Retrying|Failed to (connect|establish)|(Connection|Proxy|SSL|Timeout)Error/;

export interface Found {
  program: string;
  version: string;
}

export interface InstallOptions extends PythonChoice {
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

export class Environments {
  private constructor(
    private readonly home: string,
    private readonly wheel: string,
    private readonly prefix: string,
  ) {}

  static async open(home: string, wheel: string): Promise<Environments> {
    await fs.mkdir(home, { recursive: true });
    const hash = createHash("sha256").update(await fs.readFile(wheel));
    return new Environments(home, wheel, `env-${hash.digest("hex").slice(0, 10)}-`);
  }

  /** A working environment of this wheel. */
  current(): Promise<Found | undefined> {
    return this.lastUsed(this.prefix);
  }

  /** A working environment of any wheel, for when this one cannot be installed. */
  fallback(): Promise<Found | undefined> {
    return this.lastUsed("env-");
  }

  /** Installs the wheel, or waits for the window that is doing so. */
  install(options: InstallOptions): Promise<Found> {
    const onWait = () => options.onLine?.("Waiting for the install in another window");
    return withLock(path.join(this.home, "lock"), { signal: options.signal, onWait }, async () => {
      return (await this.current()) ?? (await this.build(options));
    });
  }

  /** Deletes what interrupted installs left, and environments that no window has started for a month. */
  async prune(): Promise<void> {
    for (const venv of await this.list("env-")) {
      const unused = await ageOf(path.join(venv, READY));
      const expired = unused === undefined ? ((await ageOf(venv)) ?? 0) > 24 * HOUR_MS : unused > KEEP_UNUSED_MS;
      if (expired) await discard(venv);
    }
  }

  private async build(options: InstallOptions): Promise<Found> {
    const venv = await fs.mkdtemp(path.join(this.home, this.prefix));
    const running = { ...options, cwd: this.home };
    try {
      await createVenv(venv, options, running);
      await pip(venv, ["install", "--no-user", "--prefer-binary", "--progress-bar=off", this.wheel], running);
      const found = await this.verify(venv);
      if (!found) throw new Error("The server was installed, but does not run. See the log.");
      await fs.writeFile(path.join(venv, READY), "");
      return found;
    } catch (error) {
      await discard(venv);
      throw hasFailed(error) ? new Error(explain(error.stderr)) : error;
    }
  }

  private async lastUsed(prefix: string): Promise<Found | undefined> {
    const finished = [];
    for (const venv of await this.list(prefix)) {
      const unused = await ageOf(path.join(venv, READY));
      if (unused !== undefined) finished.push({ venv, unused });
    }
    for (const { venv } of finished.sort((a, b) => a.unused - b.unused)) {
      const found = await this.verify(venv);
      if (found) {
        await touch(path.join(venv, READY));
        return found;
      }
    }
    return undefined;
  }

  /** An environment stops working when its Python is upgraded or removed. */
  private async verify(venv: string): Promise<Found | undefined> {
    const program = programIn(venv, "recall");
    const version = await serverVersion(program, this.home);
    return version === undefined ? undefined : { program, version };
  }

  private async list(prefix: string): Promise<string[]> {
    const names = await fs.readdir(this.home);
    return names.filter((name) => name.startsWith(prefix)).map((name) => path.join(this.home, name));
  }
}

function explain(pipOutput: string): string {
  if (pipOutput.includes("No space left"))
    return "The disk is too full to install the server. Free some space and retry.";
  if (NETWORK_FAULT.test(pipOutput)) {
    return (
      "pip could not download the server's dependencies. Check your network, proxy and pip settings and retry, " +
      "or install recall-ls yourself and name it in the setting recall.path."
    );
  }
  return "pip could not install the server. See the log for why; another Python, named in the setting recall.python, may help.";
}
