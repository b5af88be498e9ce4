/** Guesses whether the server is worth installing. Once it is installed, the server itself is asked. */

import { existsSync, readdirSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { inHome, inProject, variables } from "../signs.json";
import { nonBlank } from "./text";

export function hasSigns(folders: string[], files: string[]): boolean {
  const holds = (folder: string, names: string[]) => names.some((name) => exists(folder, name.split("/*")));
  const projects = [...folders, ...files.flatMap(foldersAbove)];
  return (
    variables.some((name) => nonBlank(process.env[name])) ||
    holds(os.homedir(), inHome) ||
    projects.some((folder) => holds(folder, inProject))
  );
}

/** Between each two of the `pieces` of a path stands any one name. */
function exists(folder: string, [first = "", ...pieces]: string[]): boolean {
  const start = path.join(folder, first);
  if (pieces.length === 0) return existsSync(start);
  try {
    return readdirSync(start).some((name) => exists(path.join(start, name), pieces));
  } catch {
    return false;
  }
}

function foldersAbove(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...foldersAbove(parent)];
}
