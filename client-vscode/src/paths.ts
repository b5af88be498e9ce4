/** Compares and spells paths. */

import * as os from "node:os";
import * as path from "node:path";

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
