/** Recall: Undo an Earlier Change. */

import * as path from "node:path";
import type { Change } from "../protocol";
import { inertLine, joined } from "../text";
import { notify } from "../ui/notices";
import { pick, timeOf, titled } from "../ui/pickers";
import { type Context, projectFor } from "./targets";
import { write } from "./write";

export const LIMIT = 200;

export function changeItem({ id, title, at, files }: Change, project: string) {
  const names = files.map((file) => path.basename(file)).join(", ");
  return { id, label: inertLine(title), detail: joined(project, timeOf(at), names) };
}

export async function undoEarlier(context: Context): Promise<void> {
  const { root } = await projectFor(context, "recall.undo");
  const { project, changes } = await context.server.execute("recall.history", { root, limit: LIMIT });
  const items = changes
    .filter(({ undone, by }) => !undone && by === "recall-ls")
    .map((one) => changeItem(one, project));
  if (items.length === 0) {
    notify("information", { message: `There is nothing to undo in ${project}.` });
    return;
  }
  const options = { title: titled("Undo an Earlier Change", project), placeHolder: "Take back which change?" };
  await write(context, "recall.undo", { root, change: (await pick(items, options)).id });
}
