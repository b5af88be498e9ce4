/** Turns a burst of events into few runs of a job. */

import { setTimeout as sleep } from "node:timers/promises";

/** Runs `job` at once. Calls that come while it runs, or in the pause after it, lead to one more run. */
export function coalesced(job: () => Promise<void>, pauseMs: number): () => void {
  let [isDue, isBusy] = [false, false];
  const work = async () => {
    while (isDue) {
      isDue = false;
      await job();
      await sleep(pauseMs);
    }
  };
  return () => {
    isDue = true;
    if (isBusy) return;
    isBusy = true;
    void work().finally(() => (isBusy = false));
  };
}
