/** Tells whether a project has memory without running the server, which may first have to be installed. */

import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { hosts } from "../hosts.json";
import { MARKERS, memoryAt } from "./hosts";
import { expandHome, isInside } from "./paths";
import { nonBlank } from "./text";

/** A longer key is cut here, and ends in a hash. */
const KEY_LENGTH = 200;

type Keyed = (typeof hosts)[number]["keyed"][number];

export async function hasMemory(folder: string): Promise<boolean> {
  const inside = memoryAt(path.join(folder, "any.md"));
  if (inside && (await holdsMarkdown(folder))) return true;
  const real = await fs.realpath(folder).catch(() => folder);
  const tops = [...new Set([folder, ...(await possibleTops(real))])];
  const marked = tops.flatMap((top) => MARKERS.map((marker) => exists(path.join(top, marker))));
  // Outside git, a host keeps a folder for each directory, and reads no parent's.
  const inGit = (await Promise.all(tops.map((top) => exists(path.join(top, ".git"))))).includes(true);
  const projects = inGit ? tops : [folder, real];
  const kept = await Promise.all(hosts.flatMap((host) => host.keyed.map((keyed) => keptFolders(keyed, projects))));
  return (await Promise.all([...marked, ...kept.flat().map(holdsMarkdown)])).includes(true);
}

export async function holdsMarkdown(folder: string): Promise<boolean> {
  const names = await fs.readdir(folder, { recursive: true }).catch(() => []);
  return names.some((name) => /\.md$/i.test(name));
}

/** Whether the user's own config.toml sets `memories`. Only the server parses it, and knows which folders those are. */
export async function userFileNamesFolders(): Promise<boolean> {
  const { RECALL_CONFIG_DIR: chosen, XDG_CONFIG_HOME, LOCALAPPDATA } = process.env;
  const base = process.platform === "win32" ? LOCALAPPDATA : XDG_CONFIG_HOME;
  const usual = process.platform === "darwin" ? "~/Library/Application Support" : "~/.config";
  const folder = nonBlank(chosen) ?? path.join(nonBlank(base) ?? usual, "recall-ls");
  return /^\s*["']?memories["']?\s*=/m.test(await read(path.join(expandHome(folder), "config.toml")));
}

/** The folder and those above it, up to the top of its checkout. Home and its parents are no project. */
async function possibleTops(folder: string): Promise<string[]> {
  if (await exists(path.join(folder, ".git"))) return [folder, ...(await mainCheckout(folder))];
  const parent = path.dirname(folder);
  return parent === folder || isInside(parent, os.homedir()) ? [folder] : [folder, ...(await possibleTops(parent))];
}

/** A linked worktree shares the memory of the checkout that it belongs to. */
async function mainCheckout(checkout: string): Promise<string[]> {
  const pointer = /^gitdir:(.*)/.exec(await read(path.join(checkout, ".git")))?.[1];
  if (pointer === undefined) return [];
  const own = path.resolve(checkout, pointer.trim());
  const common = (await read(path.join(own, "commondir"))).trim();
  if (!common) return [];
  const shared = path.resolve(own, common);
  return [path.basename(shared) === ".git" ? path.dirname(shared) : shared];
}

/** The folders that a host may keep for one of `tops`. */
async function keptFolders({ variable, home, path: layout, setting }: Keyed, tops: string[]): Promise<string[]> {
  const named = process.env[variable];
  const base = named ? expandHome(named) : path.join(os.homedir(), home);
  const [before = "", after = ""] = layout.split("*");
  // VS Code spells a drive letter in lower case, and a host may do so to the whole path.
  const folded = (key: string) => (process.platform === "linux" ? key : key.toLowerCase()).slice(0, KEY_LENGTH);
  const keys = tops.flatMap((top) => [top, top.normalize()]).map((top) => folded(top.replace(/[^a-z0-9]/gi, "-")));
  const names = await fs.readdir(path.join(base, before)).catch(() => []);
  const own = names.filter((name) => keys.includes(folded(name))).map((name) => path.join(base, before, name, after));
  return [...own, ...(setting ? await folderInSettings(path.join(base, "settings.json"), setting) : [])];
}

async function folderInSettings(file: string, key: string): Promise<string[]> {
  try {
    const folder = expandHome((JSON.parse(await read(file)) as Record<string, string>)[key] ?? "");
    return path.isAbsolute(folder) && !isInside(folder, os.homedir()) ? [folder] : [];
  } catch {
    return []; // The file is missing, or not what its host would accept.
  }
}

function exists(file: string): Promise<boolean> {
  return fs.access(file).then(
    () => true,
    () => false,
  );
}

function read(file: string): Promise<string> {
  return fs.readFile(file, "utf8").catch(() => "");
}
