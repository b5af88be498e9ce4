/** Reads the settings under `recall`. */

import * as path from "node:path";
import * as vscode from "vscode";
import { expandHome } from "./paths";
import { nonBlank } from "./text";

const PROJECT_KEYS = ["severity", "attribute_labels", "exclude", "budget", "stale_days"];

const configuration = () => vscode.workspace.getConfiguration("recall");

/** The server's settings. One that nobody has set is null, which leaves each config.toml in force. */
export function serverSettings(): Record<string, unknown> {
  const folders = topicFolders();
  return {
    ...Object.fromEntries(PROJECT_KEYS.map((key) => [key, explicitValue(key)])),
    memories: folders.length > 0 ? folders : null,
    model: nonBlank(userValue("model")) ?? null,
  };
}

export function topicFolders(): string[] {
  const folders = userValue("memories");
  return Array.isArray(folders) ? folders.flatMap((folder) => nonBlank(folder) ?? []).map(expandHome) : [];
}

export function dimsIds(): boolean {
  return configuration().get("dimIds", true);
}

/** `recall.path`: an absolute path, or a bare name to look for on PATH. */
export function serverProgram(): string | undefined {
  return asProgram(vscode.workspace.isTrusted ? configuration().get("path") : userValue("path"));
}

/** `recall.python`: an absolute path, or a bare name to look for on PATH. */
export function pythonProgram(): string | undefined {
  return asProgram(userValue("python"));
}

function asProgram(value: unknown): string | undefined {
  const written = nonBlank(value);
  if (written === undefined) return undefined;
  const program = expandHome(written);
  if (path.isAbsolute(program) || path.basename(program) === program) return program;
  // What is left leads into the workspace, so it needs one, and a trusted one.
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (folder === undefined || !vscode.workspace.isTrusted) return undefined;
  return path.resolve(folder, program.replace("${workspaceFolder}", "."));
}

function explicitValue(key: string): unknown {
  const levels = configuration().inspect(key);
  return (levels?.workspaceValue ?? levels?.globalValue) === undefined ? null : configuration().get(key);
}

function userValue(key: string): unknown {
  return configuration().inspect(key)?.globalValue;
}
