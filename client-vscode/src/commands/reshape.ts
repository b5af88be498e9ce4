/** Recall: Merge Topic and Recall: Extract Topic. */

import * as vscode from "vscode";
import { inertLine } from "../text";
import { pick, titled } from "../ui/pickers";
import { type Context, projectFor, topicsFor } from "./targets";
import { write } from "./write";

export async function merge(context: Context): Promise<void> {
  const { root, refs, project } = await topicsFor(context, "merge");
  const { folders } = await context.server.execute("recall.memory", {});
  const items = (folders.find(({ files }) => files.some(({ path }) => refs.includes(path)))?.files ?? [])
    .filter(({ path, actions }) => actions.includes("merge") && !refs.includes(path))
    .map(({ path, name, description }) => ({ path, label: inertLine(name), detail: inertLine(description ?? "") }));
  if (items.length === 0) throw new Error("That folder has no other topic to merge into.");
  const { path } = await pick(items, { title: titled("Merge Topic", project), placeHolder: "Merge into which topic?" });
  await write(context, "recall.merge", { root, refs, into: path });
}

/** At the line of a code action, or else at the cursor. */
export async function extract(context: Context): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const atCursor = editor && { path: editor.document.fileName, line: editor.selection.start.line + 1 };
  const place = context.given.path ? context.given : atCursor;
  if (!place) throw new Error("Open a memory file, and put the cursor on the text to extract.");
  const { root, name: project } = await projectFor({ ...context, inHand: place.path }, "recall.extract");
  const prompt = "The new topic's name. Leave it empty to take a name from the text.";
  const name = await vscode.window.showInputBox({ title: titled("Extract Topic", project), prompt });
  if (name === undefined) throw new vscode.CancellationError();
  await write(context, "recall.extract", { ...place, root, name: name.trim() || undefined });
}
