/** Guesses whether the server is worth installing. Once it is installed, the server itself is asked. */

import { existsSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { inHome, inProject, variables } from "../signs.json";
import { nonBlank } from "./text";

export function hasSigns(folders: string[], files: string[]): boolean {
  const holds = (folder: string, names: string[]) => names.some((name) => existsSync(path.join(folder, name)));
  const projects = [...folders, ...files.flatMap(foldersAbove)];
  return (
    variables.some((name) => nonBlank(process.env[name])) ||
    holds(os.homedir(), inHome) ||
    projects.some((folder) => holds(folder, inProject))
  );
}

function foldersAbove(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...foldersAbove(parent)];
}
