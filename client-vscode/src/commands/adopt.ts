/** Recall: Adopt Stranded Memory. */

import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { pick, titled, withProgress } from "../ui/pickers";
import { type Context, projectFor } from "./targets";
import { write } from "./write";

export async function adopt(context: Context): Promise<void> {
  const { root, name } = await projectFor(context, "recall.adopt");
  let { folder } = context.given;
  if (folder === undefined) {
    const { choices } = await withProgress(() => context.server.execute("recall.stranded", { root }));
    if (choices.length === 0) {
      notify("information", { message: "No memory was found from a project that was moved or deleted." });
      return;
    }
    const items = choices.map((one) => ({ ...one, label: inertLine(one.name), detail: inertLine(one.detail) }));
    const placeHolder = "Bring the memory of which project here?";
    ({ folder } = await pick(items, { title: titled("Adopt Stranded Memory", name), placeHolder }));
  }
  await write(context, "recall.adopt", { root, folder });
}
