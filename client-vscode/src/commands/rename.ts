/** Recall: Rename Topic. */

import * as path from "node:path";
import { input, titled } from "../ui/pickers";
import { type Context, topicsFor } from "./targets";
import { write } from "./write";

export async function rename(context: Context): Promise<void> {
  const { root, refs, project } = await topicsFor(context, "rename");
  const [ref = ""] = refs;
  const prompt = "This renames the topic's file, and updates its name and every link to it.";
  const name = await input({ title: titled("Rename Topic", project), prompt, value: path.parse(ref).name });
  await write(context, "recall.rename", { root, ref, name });
}
