/** The rows of the Memory view, made from the server's overview. */

import * as path from "node:path";
import * as vscode from "vscode";
import { rootOf, workspaceFolders } from "../project";
import type { Counts, File, Finding, Folder, Load, Overview, Stranded } from "../protocol";
import { age, count, inert, inertLine, meter } from "../text";
import { displayPath, withShortPaths } from "../ui/places";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const COLOURS = {
  error: "problemsErrorIcon.foreground",
  warning: "problemsWarningIcon.foreground",
  information: "problemsInfoIcon.foreground",
  hint: "descriptionForeground",
};
const SEVERITY_ICONS = { error: "error", warning: "warning", information: "info", hint: "lightbulb" };
const LOAD_COLOURS = { ok: undefined, near: COLOURS.warning, over: COLOURS.error };

/** By a file's first state, or else by its kind. */
const ICONS: Partial<Record<string, string>> = {
  archived: "archive",
  superseded: "circle-slash",
  demoted: "arrow-down",
  pinned: "pinned",
  snoozed: "clock",
  index: "list-unordered",
  entries: "checklist",
  log: "calendar",
  generated: "gear",
  conflict: "diff",
  topic: "note",
};

const KINDS: Partial<Record<string, string>> = { index: "the index", conflict: "a conflict copy" };

/** The tiers that grow without end, and so are folded away. */
const GROUPS = [
  { tier: "daily", label: "Daily logs", icon: "calendar" },
  { tier: "archive", label: "Archive", icon: "archive" },
];

export class Row extends vscode.TreeItem {
  children: Row[] = [];
  folder?: Folder;
  file?: File;

  constructor(label: string, fields: Partial<Row>) {
    super(inertLine(label));
    Object.assign(this, fields);
  }
}

/** The text above the rows. Unlike a row, it is wrapped. */
export function messageFor(overview: Overview): string | undefined {
  const sentences = [...(hasOwnMemory(overview) ? [] : ["This project has no memory yet."]), ...overview.notes];
  return sentences.length > 0 ? inert(withShortPaths(sentences.join(" "))) : undefined;
}

function hasOwnMemory({ folders }: Overview): boolean {
  return folders.some(({ shared }) => !shared);
}

export function rowsOf(overview: Overview): Row[] {
  const { folders, stranded } = overview;
  const offers = stranded.map(strandedRow);
  const shown = folders.map((folder) => folderRow(folder, folders));
  if (hasOwnMemory(overview)) return [...offers, ...shown];
  const first = new Row("Remember something…", {
    iconPath: icon("add"),
    tooltip: "Save this project's first memory.",
    command: run("recall-ls.remember"),
  });
  return [...offers, first, lookedRow(overview), ...shown];
}

function folderRow(folder: Folder, all: Folder[]): Row {
  const isGrouped = (file: File) => GROUPS.some(({ tier }) => tier === file.tier);
  const groups = GROUPS.flatMap(({ tier, label, icon: name }) => {
    const children = folder.files.filter((file) => file.tier === tier).map((file) => fileRow(folder, file));
    const fields = { id: `${folder.path} ${tier}`, iconPath: icon(name), collapsibleState: Collapsed, children };
    return children.length > 0 ? new Row(label, { ...fields, description: count(children.length, "file") }) : [];
  });
  const isAmbiguous = all.some((other) => other !== folder && other.label === folder.label);
  const where = folder.shared ? "all projects" : isAmbiguous && displayPath(placeOf(folder));
  return new Row(folder.label, {
    id: `${folder.host} ${folder.path}`,
    folder,
    description: joined(where, count(folder.files.length, "file")),
    tooltip: lines(displayPath(folder.path), tally(folder.counts)),
    iconPath: icon("library"),
    contextValue: "folder",
    collapsibleState: folder.shared ? Collapsed : Expanded,
    children: [
      ...folder.loads.map((load) => loadRow(folder, load)),
      ...(folder.untagged > 0 ? [untaggedRow(folder)] : []),
      ...folder.files.filter((file) => !isGrouped(file)).map((file) => fileRow(folder, file)),
      ...groups,
    ],
  });
}

/** What tells a folder from another of its host. */
function placeOf(folder: Folder): string {
  const isInWorkspace = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder.path));
  return isInWorkspace ? folder.path : folder.project;
}

function loadRow(folder: Folder, { path: file, used, limit, unit, share, level }: Load): Row {
  const amount = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")} ${unit}`;
  const name = path.basename(file);
  const meaning = folder.store ? "the budget of working memory" : `what ${folder.label} loads of it in each session`;
  const lost = level === "over" && !folder.store ? " The rest is not loaded." : "";
  return new Row(`${meter(share)} ${amount}`, {
    id: `load ${file}`,
    description: inertLine(`in ${name}`),
    tooltip: `${name} takes ${amount}, ${meaning}.${lost}`,
    accessibilityInformation: { label: `${name} takes ${amount}` },
    iconPath: icon("dashboard", LOAD_COLOURS[level]),
    command: open(file),
  });
}

function untaggedRow(folder: Folder): Row {
  return new Row(`Tag ${count(folder.untagged, "entry", "entries")}…`, {
    id: `untagged ${folder.path}`,
    tooltip: "An entry needs an ID before it can be reviewed, pinned or archived. You see a preview first.",
    iconPath: icon("tag"),
    command: run("recall-ls.tagAll", { root: rootOf(folder) }),
  });
}

function fileRow(folder: Folder, file: File): Row {
  const { states, kind, counts, description, age_days: days } = file;
  const holds = file.entries === null ? KINDS[kind] : count(file.entries, "entry", "entries");
  const unlisted = Object.values(counts).reduce((sum, n) => sum + n) - file.findings.length;
  const more = new Row(`and ${unlisted} more`, { command: run("workbench.actions.view.problems") });
  const gravest = file.findings.find(({ severity }) => severity !== "hint")?.severity;
  const changed = days !== null && (days === 0 ? "from today" : `${count(days, "day")} old`);
  return new Row(file.title ?? file.name, {
    // Several folders can list one file of settings or instructions.
    id: `file ${folder.host} ${folder.path} ${file.path}`,
    folder,
    file,
    resourceUri: vscode.Uri.file(file.path),
    description: joined(days !== null && age(days), ...states, holds, description),
    tooltip: lines(file.title, description, joined(file.name, changed, ...states), tally(counts)),
    iconPath: icon(ICONS[states[0] ?? kind] ?? "file", gravest && COLOURS[gravest]),
    contextValue: ["file", ...file.actions].join(" "),
    command: open(file.path),
    ...(file.findings.length > 0 && { collapsibleState: Collapsed }),
    children: [...file.findings.map((finding) => findingRow(file, finding)), ...(unlisted > 0 ? [more] : [])],
  });
}

function findingRow(file: File, { message, code, line, severity }: Finding): Row {
  return new Row(message, {
    description: code,
    tooltip: lines(message, `${code}, on line ${line}`),
    iconPath: icon(SEVERITY_ICONS[severity], COLOURS[severity]),
    command: open(file.path, line),
  });
}

function strandedRow(stranded: Stranded): Row {
  return new Row("Adopt stranded memory…", {
    description: inertLine(displayPath(stranded.folder)),
    tooltip: lines(
      "This folder's project is no longer there, and may be this one before it was moved or renamed.",
      displayPath(stranded.folder),
    ),
    iconPath: icon("repo-pull", COLOURS.warning),
    command: run("recall-ls.adopt", stranded),
  });
}

function lookedRow({ looked }: Overview): Row {
  const place = (label: string, folder: string) =>
    new Row(label, { description: inertLine(displayPath(folder)), tooltip: folder, iconPath: icon("folder") });
  return new Row("Where Recall looked", {
    id: "looked",
    iconPath: icon("search"),
    collapsibleState: Expanded,
    children: [
      ...workspaceFolders().map((folder) => place("The project", folder)),
      ...looked.map(({ label, path: folder }) => place(label, folder)),
    ],
  });
}

function tally({ error, warning, information, hint }: Counts): string {
  const kinds = { error, warning, suggestion: information + hint };
  return joined(...Object.entries(kinds).map(([noun, n]) => n > 0 && count(n, noun)));
}

type Part = string | false | null | undefined;

function joined(...parts: Part[]): string {
  return inertLine(parts.filter(Boolean).join(" · "));
}

/** For a tooltip, which shows a string as it is. */
function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}

function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
}

function run(command: string, ...args: unknown[]): vscode.Command {
  return { title: "", command, arguments: args };
}

function open(file: string, line?: number): vscode.Command {
  const options = line ? [{ selection: new vscode.Range(line - 1, 0, line - 1, 0) }] : [];
  return run("vscode.open", vscode.Uri.file(file), ...options);
}
