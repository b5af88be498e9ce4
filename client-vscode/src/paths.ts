/**
 * Paths, and a guess from a path alone at whether a file is memory.
 * The guess decides when to start the server and where to dim IDs. What gets checked is the server's decision.
 */

import * as os from "node:os";
import * as path from "node:path";

const STORE_FILE = /(^|\/)(CLAUDE\.local|memory\/(registers|daily)\/[^/]+|memory\/archive\/.+)\.md$/i;
const TOPIC_FILE = /\/(\.clacky\/memories|\.claude\/memory|projects\/[^/]+\/memory)\/.+\.md$/i;

export function isStoreFile(file: string): boolean {
  return STORE_FILE.test(file.replaceAll("\\", "/"));
}

export function isTopicFile(file: string): boolean {
  return TOPIC_FILE.test(file.replaceAll("\\", "/"));
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

export function expandHome(file: string): string {
  return file.replace(/^~(?=$|[\\/])/, () => os.homedir());
}

export function contractHome(file: string): string {
  return isInside(os.homedir(), file) ? path.join("~", path.relative(os.homedir(), file)) : file;
}
