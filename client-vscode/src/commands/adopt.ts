/** Recall: Adopt Stranded Memory. */

import * as vscode from "vscode";
import { chooseFolder } from "../project";
import type { Stranded } from "../protocol";
import type { Server } from "../server";
import { count, inertLine } from "../text";
import { notify } from "../ui/notices";
import { displayPath } from "../ui/places";
import type { Previews } from "./bulk";

export async function adopt(previews: Previews, given: Partial<Stranded> = {}): Promise<void> {
  const root = given.root ?? (await chooseFolder("Bring the memory to which project?"));
  if (root === undefined) throw new Error("Open the project that the memory should come to.");
  const folder = given.folder ?? (await chooseStranded(previews.server, root));
  if (folder !== undefined) await previews.run("recall.adopt", { root, folder });
}

/** Of the folders whose project is gone. One that seems to be this project's comes first. */
async function chooseStranded(server: Server, root: string): Promise<string | undefined> {
  const progress = { location: vscode.ProgressLocation.Window, title: "Looking for stranded memory" };
  const [{ stranded }, { projects }] = await vscode.window.withProgress(progress, () =>
    Promise.all([server.execute("recall.memory", { root }), server.execute("recall.projects", {})]),
  );
  const isLikely = (path: string) => stranded.some(({ folder }) => folder === path);
  const items = projects
    .filter(({ project_exists: exists, files }) => exists === false && files > 0)
    .sort((a, b) => Number(isLikely(b.path)) - Number(isLikely(a.path)))
    .map(({ path, project, files }) => ({
      path,
      label: inertLine(displayPath(project ?? path)),
      description: count(files, "file") + (isLikely(path) ? " · may be this project before it moved" : ""),
    }));
  if (items.length === 0) {
    notify("information", "No memory is stranded: no folder belongs to a project that has moved or gone.");
    return undefined;
  }
  return (await vscode.window.showQuickPick(items, { placeHolder: "Bring the memory of which project here?" }))?.path;
}
