/**
 * What a path says about a file, by the patterns that scripts/generate takes from the server.
 * This decides when to start the server and where to dim IDs. What gets checked is the server's decision.
 */

import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { hosts } from "../hosts.json";
import type { TopicFolder } from "./protocol";

/** Paths from a project's top that show it has memory, and globs that do. */
export const MARKERS = hosts.flatMap((host) => host.markers);
export const GLOBS = hosts.flatMap((host) => host.globs);

const PLACES = hosts
  .flatMap((host) => host.places.map((place) => ({ ...place, host })))
  .sort((a, b) => Number(a.moved) - Number(b.moved));

export interface Memory {
  /** The top of the project that it lies in, if it does. */
  top: string | undefined;
  /** Whether its host keeps records. */
  inStore: boolean;
  getsIds: boolean;
}

export function memoryAt(file: string): Memory | undefined {
  const names = file.split(/[\\/]/);
  const leading = (count: number) => names.slice(0, count).join("/");
  for (const { host, pattern, top, signs, moved } of PLACES) {
    for (let depth = names.length - 1; depth > 0; depth--) {
      const folder = leading(depth);
      const part = new RegExp(pattern).test(folder) && partOf(host, names.slice(depth).join("/"));
      if (!part || (signs.length > 0 && !signs.some((sign) => existsSync(`${folder}/${sign}`)))) continue;
      // A project may happen to have the names of a moved folder.
      if (moved && existsSync(`${leading(depth - 1)}/.git`)) continue;
      const inStore = host.records !== null;
      const project = top === null ? undefined : path.resolve(`${leading(depth - top)}/`);
      const isHome = project !== undefined && path.relative(os.homedir(), project) === "";
      return { top: isHome && !inStore ? undefined : project, inStore, getsIds: part.ids };
    }
  }
  return undefined;
}

/** A setting can move a folder anywhere, and it is then known by its index. */
export function isBesideIndex(file: string): boolean {
  return hosts.some(({ index }) => index !== null && existsSync(path.join(path.dirname(file), index)));
}

/** A newer server may name a host that is not in the data. */
export function labelOf({ host, name }: TopicFolder): string {
  const label = hosts.find(({ id }) => id === host)?.label ?? host;
  return name ? `${label} (${name})` : label;
}

/** The memory files in a folder, the index first. */
export async function filesOf(folder: TopicFolder): Promise<{ name: string; isIndex: boolean }[]> {
  const host = hosts.find(({ id }) => id === folder.host);
  const listings = (host?.folders ?? [{ path: "", deep: false }]).map(async ({ path: inner, deep }) => {
    const listed = path.join(folder.path, inner);
    const names = existsSync(listed) ? await readdir(listed, { recursive: deep }) : [];
    return names.map((name) => path.join(inner, name).replaceAll(path.sep, "/"));
  });
  return (await Promise.all(listings))
    .flat()
    .filter((name) => (host ? partOf(host, name) : /\.md$/i.test(name)))
    .map((name) => ({ name, isIndex: name === host?.index }))
    .sort((a, b) => Number(b.isIndex) - Number(a.isIndex) || a.name.localeCompare(b.name));
}

function partOf(host: (typeof hosts)[number], name: string) {
  return host.files.find(({ pattern }) => new RegExp(pattern).test(name));
}
