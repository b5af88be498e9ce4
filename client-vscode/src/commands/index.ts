/** Registers the commands. The language client registers the server's own, `recall.*`, so these have another prefix. */

import * as vscode from "vscode";
import type { Server } from "../server";
import { messageOf } from "../text";
import { notify, showError } from "../ui/notices";
import { Page } from "../ui/pages";
import { copy } from "../ui/pickers";
import { activeFile, goTo } from "../ui/places";
import { type MemoryView, VIEW } from "../view/memoryView";
import { Row } from "../view/rows";
import { memoriesAbout } from "./about";
import { adopt } from "./adopt";
import { undoEarlier } from "./history";
import { openFolder } from "./openFolder";
import { remember } from "./remember";
import { rename } from "./rename";
import { extract, merge } from "./reshape";
import { restore } from "./restore";
import { review } from "./review";
import { search } from "./search";
import { type Context, folderFor, projectFor, topicsFor } from "./targets";
import { recallTopic } from "./topic";
import { write } from "./write";

type Command = (context: Context) => unknown;

const DECISIONS = ["keep", "pin", "unpin", "snooze", "demote", "promote", "archive", "supersede", "mute", "unmute"];

export function registerCommands(server: Server, view: MemoryView): vscode.Disposable {
  const [preview, answer] = [new Page("recall-preview", "recall-preview"), new Page("recall-topic", "markdown")];

  const commands: Record<string, Command> = {
    show: () => vscode.commands.executeCommand(`${VIEW}.focus`),
    refresh: view.refresh,
    goTo: ({ given: { file, line } }) => file && goTo(file, line ?? 1),
    search: (context) => search(context, false),
    searchAll: (context) => search(context, true),
    topic: (context) => recallTopic(context, answer),
    copyAnswer: () => copy(answer.content.copy),
    about: memoriesAbout,
    remember,
    rememberHere: inFolder("Remember in which folder?", remember),
    review,
    reviewHere: inFolder("Review which folder?", review),
    ...Object.fromEntries(DECISIONS.map((action) => [action, decide(action)])),
    rename,
    merge,
    extract,
    forget: forget(false),
    purge: forget(true),
    adopt,
    settle: (context) => write(context, "recall.settle", context.given),
    compare: ({ given: { original, path } }) =>
      original &&
      path &&
      vscode.commands.executeCommand("vscode.diff", vscode.Uri.file(original), vscode.Uri.file(path)),
    undo: inProject("recall.undo"),
    history: undoEarlier,
    restore,
    tagAll: inProject("recall.initIds"),
    tagEveryBullet: inProject("recall.initIds", { everyBullet: true }),
    migrate: inProject("recall.migrate"),
    openFolder,
    useMultilingualModel: async () =>
      notify("information", await server.execute("recall.model", { name: "multilingual" })),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };

  const registered = Object.entries(commands).map(([name, run]) =>
    // The view passes the focused row and the selected ones, and the menus of a file pass its address.
    vscode.commands.registerCommand(`recall-ls.${name}`, async (first: unknown, selected: unknown) => {
      const isPlain = first && typeof first === "object" && !(first instanceof Row || first instanceof vscode.Uri);
      const rows = [...new Set([first, selected].flat())].filter((row) => row instanceof Row);
      const file = first instanceof vscode.Uri && first.scheme === "file" ? first.fsPath : undefined;
      const inHand = file ?? (rows[0] ?? view.rowInHand)?.place ?? activeFile();
      try {
        await run({ server, preview, given: isPlain ? first : {}, rows, file, inHand });
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) server.log.error(`${name}: ${messageOf(error)}`);
        showError(error);
      }
    }),
  );
  return vscode.Disposable.from(preview, answer, ...registered);
}

/** A command that writes, and needs to know only its project. */
function inProject(command: string, args = {}): Command {
  return async (context) => {
    const { root } = await projectFor(context, command);
    await write(context, command, { ...context.given, ...args, root });
  };
}

function inFolder(question: string, command: (context: Context, folder: string) => unknown): Command {
  return async (context) => {
    const { root, path } = await folderFor(context, question);
    await command({ ...context, given: { root } }, path);
  };
}

function decide(action: string): Command {
  return async (context) => {
    const { root, refs } = await topicsFor(context, action);
    await write(context, "recall.upkeep", { root, decisions: refs.map((id) => ({ id, action })) });
  };
}

function forget(purge: boolean): Command {
  return async (context) => {
    const { root, refs } = await topicsFor(context, "forget");
    await write(context, "recall.forget", { root, refs, purge });
  };
}
