/** Recall: Restore from History. */

import { inertLine } from "../text";
import { notify } from "../ui/notices";
import { pick, titled } from "../ui/pickers";
import { changeItem, LIMIT } from "./history";
import { type Context, projectFor } from "./targets";
import { write } from "./write";

/** Shows a change's differences, and asks what of it to bring back. */
export async function restore(context: Context): Promise<void> {
  const { server, preview, given } = context;
  const { root } = await projectFor(context, "recall.restore");
  const named = given.change ?? given.refs?.find((ref) => /^[0-9a-f]{13}$/.test(ref));
  const change = named ?? (await chooseChange(context, root));
  if (!change) return;
  const { project, changes, page } = await server.execute("recall.history", { root, change });
  await preview.show(`Change ${change}`, { text: page ?? "" });
  const files = changes
    .flatMap(({ differences }) => differences)
    .filter(({ change: fate, path }) => ["deleted", "edited"].includes(fate) && !path.endsWith(".json"))
    .map(({ name, path, change: fate }) => ({
      label: inertLine(name),
      description: fate,
      args: { ref: path, change },
    }));
  if (files.length === 0) return;
  const all = {
    label: "$(history) Restore All",
    description: "what it deleted, or what it rewrote if it deleted nothing",
    args: { ref: change },
  };
  const options = { title: titled("Restore", project), placeHolder: "Bring back what?", ignoreFocusOut: true };
  const { args } = await pick<{ label: string; args: object }>([all, ...files], options);
  await write(context, "recall.restore", { root, ...args });
}

async function chooseChange({ server }: Context, root: string | undefined): Promise<string | undefined> {
  const { project, changes } = await server.execute("recall.history", { root, limit: LIMIT });
  if (changes.length === 0) {
    notify("information", { message: `No change to the memory of ${project} is on record.` });
    return undefined;
  }
  const items = changes.map((change) => changeItem(change, project));
  return (await pick(items, { title: titled("History", project), placeHolder: "Show which change?" })).id;
}
