/** Temporary folders, and waiting for what happens in them. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 60_000;
export const SETTINGS = ".vscode/settings.json";
export const METADATA = "memory/.recall/metadata.json";

/** In a file's name, this stands for the folder that Claude Code keeps for the project, in the home around it. */
export const CLAUDE = "<claude>";

/** File contents by relative path. An object is written as JSON. */
export type Files = Record<string, string | object>;

export function temporaryFolder(): string {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "recall-test-")));
}

/** A server may still be writing there. Node's own retries only pause, and do not list the folder again. */
export function removeFolder(folder: string, tries = 50): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 1 });
  } catch (error) {
    if (tries === 1) throw error;
    removeFolder(folder, tries - 1);
  }
}

export function fileIn(project: string, name: string): string {
  const kept = path.join(project, "../.claude/projects", project.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  return path.resolve(project, name.replace(CLAUDE, kept));
}

export function topic(name: string, description = `All about ${name}`, body = "Some words."): string {
  return `---\nname: ${name}\ndescription: ${description}\ntype: project\n---\n${body}\n`;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = fileIn(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}

/** Repeats `check` until it stops throwing, and returns its result. */
export async function eventually<T>(check: () => T | Promise<T>, patience = PATIENCE_MS): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export function record(tier: string, daysSinceReview = 0, fields: object = {}) {
  const time = new Date(Date.now() - daysSinceReview * 86_400_000).toISOString().replace(/\.\d+/, "");
  return {
    created_at: time,
    last_reviewed_at: time,
    pinned: false,
    snoozed_until: null,
    status: "active",
    tier,
    ...fields,
  };
}
