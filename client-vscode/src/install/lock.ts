/**
 * A lock between windows: a folder whose time the holder keeps fresh, so that a crash frees it.
 * It only saves a second download. Nothing breaks if two windows both come to hold it.
 */

import * as fs from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const BEAT_MS = 1000;
const STALE_MS = 15_000;

export async function withLock<T>(
  lock: string,
  { signal, onWait }: { signal?: AbortSignal; onWait: () => void },
  work: () => Promise<T>,
): Promise<T> {
  for (let attempt = 0; !(await take(lock)); attempt++) {
    if (attempt === 0) onWait();
    await sleep(BEAT_MS, undefined, { signal });
  }
  const heartbeat = setInterval(() => void touch(lock), BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await discard(lock);
  }
}

async function take(lock: string): Promise<boolean> {
  // A time in the future is stale too: the clock was set back.
  if (Math.abs((await ageOf(lock)) ?? 0) > STALE_MS) await discard(lock);
  try {
    await fs.mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

/** Milliseconds since `file` was last changed or touched; undefined if it is not there. */
export function ageOf(file: string): Promise<number | undefined> {
  return fs.stat(file).then(
    (stat) => Date.now() - stat.mtimeMs,
    () => undefined,
  );
}

export async function touch(file: string): Promise<void> {
  await fs.utimes(file, new Date(), new Date()).catch(() => undefined);
}

/** Deletes a folder if it can. Windows refuses while a program in it runs. */
export async function discard(folder: string): Promise<void> {
  await fs.rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(() => undefined);
}
