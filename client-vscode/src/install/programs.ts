/** Finds and runs other programs, without a shell. */

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const EXE = process.platform === "win32" ? ".exe" : "";

const PROBE_TIMEOUT_MS = 60_000;

export interface RunOptions {
  /** Never a workspace: version managers choose a program by the files in the current folder. */
  cwd: string;
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

/** Whether `run` was rejected because its program ended with a code other than 0. */
export function hasFailed(error: unknown): error is Error & { code: number; stderr: string } {
  return error instanceof Error && "code" in error && typeof error.code === "number";
}

/** The folders on PATH. Relative ones are left out, since they would make the current folder choose what runs. */
export function searchPath(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return [...new Set(folders.filter((folder) => path.isAbsolute(folder)))];
}

/** Every program that `name` could mean, in the order of `folders`. An absolute name stands for itself. */
export function findPrograms(name: string, folders: string[]): string[] {
  const file = name.toLowerCase().endsWith(EXE) ? name : name + EXE;
  return (path.isAbsolute(file) ? [file] : folders.map((folder) => path.join(folder, file))).filter(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs a program to its end and returns its standard output. */
export async function run(program: string, args: string[], { cwd, signal, onLine }: RunOptions): Promise<string> {
  const running = promisify(execFile)(program, args, { cwd, signal, maxBuffer: Infinity, windowsHide: true });
  const { stdin, stdout, stderr } = running.child;
  stdin?.end();
  for (const input of [stdout, stderr]) if (input && onLine) createInterface({ input }).on("line", onLine);
  return (await running).stdout.trim();
}

/** What a short run of the program prints, or undefined if it does not run or fails. */
export function probe(program: string, args: string[], cwd: string): Promise<string | undefined> {
  return run(program, args, { cwd, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch(() => undefined);
}

/** The version of recall-ls that `program` is. Undefined if it is broken, or another tool that is called `recall`. */
export async function serverVersion(program: string, cwd: string): Promise<string | undefined> {
  return /\brecall-ls\b\D*(\d\S*)/.exec((await probe(program, ["--version"], cwd)) ?? "")?.[1];
}
