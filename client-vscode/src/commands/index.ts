/** Registers the commands. The language client registers the server's own, `recall.*`, so these have another prefix. */

import * as vscode from "vscode";
import { chooseStore, rootOf } from "../project";
import type { Action, Arguments, Stranded } from "../protocol";
import type { Server } from "../server";
import { messageOf } from "../text";
import { notify } from "../ui/notices";
import { Pages } from "../ui/pages";
import { type MemoryView, VIEW } from "../view/memoryView";
import { Row } from "../view/rows";
import { memoriesAbout } from "./about";
import { adopt } from "./adopt";
import { Previews } from "./bulk";
import { openFolder } from "./openFolder";
import { remember } from "./remember";
import { review } from "./review";
import { search, type Searching } from "./search";
import { Answers } from "./topic";
import { undoEarlier, undoLast } from "./undo";
import { decide, forget, rename, type Topics } from "./upkeep";

const DECISIONS: Action[] = ["keep", "pin", "unpin", "snooze", "demote", "promote", "archive", "supersede"];

/** A command's first argument, if it is a plain object. A button in the view's title passes the focused row. */
function given<T extends object>(argument: unknown): Partial<T> {
  return argument && typeof argument === "object" && !(argument instanceof Row) ? argument : {};
}

/** The topics that a command is for: those of a code action, or the selected rows that it fits. */
function topicsOf(action: string, first: unknown, selected: unknown): Topics | undefined {
  if (!(first instanceof Row)) {
    const { root, refs } = given<Topics>(first);
    return refs && { root, refs };
  }
  const rows = Array.isArray(selected) && action !== "rename" ? (selected as Row[]) : [first];
  const refs = rows.flatMap(({ file }) => (file?.actions.includes(action) ? file.path : []));
  return { root: first.folder && rootOf(first.folder), refs };
}

export function registerCommands(server: Server, view: MemoryView, log: vscode.LogOutputChannel): vscode.Disposable {
  const pages = [new Pages("recall-topic"), new Pages("recall-preview")] as const;
  const answers = new Answers(server, pages[0]);
  const previews = new Previews(server, pages[1]);
  const rootIn = (argument: unknown) => given<{ root: string }>(argument).root;
  const inStore = async (command: "recall.initIds" | "recall.migrate", args: Arguments<"recall.initIds">) =>
    previews.run(command, { ...args, root: args.root ?? (await chooseStore(server)) });

  const commands: Record<string, (first: unknown, selected: unknown) => unknown> = {
    show: () => vscode.commands.executeCommand(`${VIEW}.focus`),
    refresh: () => view.expire(),
    search: (args) => search(server, { query: given<Searching>(args).query }),
    searchAll: () => search(server, { allProjects: true }),
    topic: () => answers.recall(),
    copyAnswer: () => answers.copy(),
    about: (file) => memoriesAbout(server, file instanceof vscode.Uri ? file : undefined),
    remember: (args) => remember(server, { root: rootIn(args) }),
    rememberHere: (row) =>
      row instanceof Row && row.folder && remember(server, { root: rootOf(row.folder), to: row.folder.path }),
    review: (args) => review(previews, { root: rootIn(args) }),
    reviewHere: (row) =>
      row instanceof Row && row.folder && review(previews, { root: rootOf(row.folder), within: row.folder.path }),
    rename: (...args) => rename(server, topicsOf("rename", ...args)),
    forget: (...args) => forget(previews, topicsOf("forget", ...args), false),
    purge: (...args) => forget(previews, topicsOf("forget", ...args), true),
    undo: (args) => undoLast(previews, rootIn(args)),
    history: (args) => undoEarlier(previews, rootIn(args)),
    adopt: (args) => adopt(previews, given<Stranded>(args)),
    tagAll: (args) => inStore("recall.initIds", given(args)),
    tagEveryBullet: (args) => inStore("recall.initIds", { root: rootIn(args), everyBullet: true }),
    migrate: (args) => inStore("recall.migrate", given(args)),
    openFolder: () => openFolder(server),
    restart: () => server.restart(),
    showLog: () => log.show(),
  };
  for (const action of DECISIONS) {
    commands[action] = (...args) => {
      const topics = topicsOf(action, ...args);
      return topics && decide(server, action, topics);
    };
  }

  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`recall-ls.${name}`, async (first: unknown, selected: unknown) => {
      try {
        await run(first, selected);
      } catch (error) {
        if (error instanceof vscode.CancellationError) return;
        log.error(`${name}: ${messageOf(error)}`);
        notify("error", messageOf(error), {}, rootIn(first));
      }
    }),
  );
  return vscode.Disposable.from(...pages, ...registered);
}
