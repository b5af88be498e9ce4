/** Registers the commands. The language client registers the server's own, `recall.*`, so these have another prefix. */

import * as vscode from "vscode";
import { chooseStore, rootOf } from "../project";
import type { Action, Arguments, Stranded } from "../protocol";
import type { Server } from "../server";
import { messageOf } from "../text";
import { notify } from "../ui/notices";
import { Pages } from "../ui/pages";
import { type MemoryView, VIEW } from "../view/memoryView";
import { memoriesAbout } from "./about";
import { adopt } from "./adopt";
import { Previews } from "./bulk";
import { openFolder } from "./openFolder";
import { remember } from "./remember";
import { review } from "./review";
import { search, type Searching } from "./search";
import { folderOf, given, topicsOf } from "./targets";
import { Answers } from "./topic";
import { undoEarlier, undoLast } from "./undo";
import { decide, forget, rename } from "./upkeep";

const DECISIONS: Action[] = ["keep", "pin", "unpin", "snooze", "demote", "promote", "archive", "supersede"];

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
    rememberHere: async (row) => {
      const folder = await folderOf(server, row, "Remember in which folder?");
      await remember(server, { root: rootOf(folder), to: folder.path });
    },
    review: (args) => review(previews, { root: rootIn(args) }),
    reviewHere: async (row) => {
      const folder = await folderOf(server, row, "Review which folder?");
      await review(previews, { root: rootOf(folder), within: folder.path });
    },
    rename: async (...args) => rename(server, await topicsOf(server, "rename", ...args)),
    forget: async (...args) => forget(previews, await topicsOf(server, "forget", ...args), false),
    purge: async (...args) => forget(previews, await topicsOf(server, "forget", ...args), true),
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
    commands[action] = async (...args) => decide(server, action, await topicsOf(server, action, ...args));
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
