/** The rows of the Memory view, made from the server's overview. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Change, Counts, File, Finding, Folder, Load, Overview, Stranded } from "../protocol";
import { age, count, inert, inertLine, joined, meter } from "../text";
import { timeOf } from "../ui/pickers";
import { displayPath, workspaceFolders } from "../ui/places";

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
  muted: "bell-slash",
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
  /** The path that tells the server which project the row is of. */
  place?: string;
  folder?: Folder;
  file?: File;

  constructor(label: string, fields: Partial<Row>) {
    super(inertLine(label));
    Object.assign(this, fields);
    const inherit = (row: Row) => {
      row.place ??= this.place;
      row.children.forEach(inherit);
    };
    inherit(this);
  }
}

/** The text above the rows. Unlike a row, it is wrapped. */
export function messageFor(overview: Overview): string | undefined {
  const sentences = [...(isEmpty(overview) ? ["This project has no memory yet."] : []), ...overview.notes];
  return sentences.length > 0 ? inert(sentences.join(" ")) : undefined;
}

function isEmpty({ folders, projects }: Overview): boolean {
  return folders.every(({ shared }) => shared) && projects.every(({ stranded }) => !stranded);
}

export function rowsOf(overview: Overview): Row[] {
  const { folders, projects } = overview;
  const [own, shared] = [folders.filter((folder) => !folder.shared), folders.filter((folder) => folder.shared)];
  const bare = projects.filter(({ name }) => !own.some(({ project_name: project }) => project === name));
  return [
    ...projects.flatMap(({ root, name, stranded }) => (stranded ? strandedRow(root, name, stranded) : [])),
    ...own.map(folderRow),
    ...bare.map(({ root, name }) => firstMemoryRow(root, name)),
    ...(isEmpty(overview) ? [lookedRow(overview)] : []),
    ...shared.map(folderRow),
    ...projects.flatMap(({ root, name, changes }) => (changes.length > 0 ? changesRow(root, name, changes) : [])),
  ];
}

function folderRow(folder: Folder): Row {
  const isGrouped = (file: File) => GROUPS.some(({ tier }) => tier === file.tier);
  const groups = GROUPS.flatMap(({ tier, label, icon: name }) => {
    const children = folder.files.filter((file) => file.tier === tier).map((file) => fileRow(folder, file));
    const fields = { id: `${folder.path} ${tier}`, iconPath: icon(name), collapsibleState: Collapsed, children };
    return children.length > 0 ? new Row(label, { ...fields, description: count(children.length, "file") }) : [];
  });
  return new Row(`${folder.shared ? "All projects" : folder.project_name} · ${folder.label}`, {
    id: `${folder.host} ${folder.path}`,
    place: folder.path,
    folder,
    description: count(folder.files.length, "file"),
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

function loadRow(folder: Folder, { path: file, used, limit, unit, share, level }: Load): Row {
  const amount = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")} ${unit}`;
  const name = path.basename(file);
  const meaning = folder.store ? "the budget of working memory" : `what ${folder.label} loads of it in each session`;
  const excess =
    level === "over" && `${(used - limit).toLocaleString("en")} ${folder.store ? "too many" : "not loaded"}`;
  return new Row(excess ? `${amount}: ${excess}` : amount, {
    id: `load ${file}`,
    description: inertLine(`${excess ? "" : meter(share)} in ${name}`),
    tooltip: `${name} takes ${amount}, ${meaning}.`,
    accessibilityInformation: { label: joined(`${name} takes ${amount}`, excess) },
    iconPath: icon(excess ? "error" : "dashboard", LOAD_COLOURS[level]),
    command: open(file),
  });
}

function untaggedRow(folder: Folder): Row {
  return new Row(`Tag ${count(folder.untagged, "entry", "entries")}…`, {
    id: `untagged ${folder.path}`,
    tooltip: "An entry needs an ID before it can be reviewed, pinned or archived. You see a preview first.",
    iconPath: icon("tag"),
    command: run("recall-ls.tagAll", { root: folder.root }),
  });
}

function fileRow(folder: Folder, file: File): Row {
  const { states, kind, counts, description, given, age_days: days } = file;
  const holds = file.entries === null ? KINDS[kind] : count(file.entries, "entry", "entries");
  const unlisted = Object.values(counts).reduce((sum, n) => sum + n) - file.findings.length;
  const more = new Row(`and ${unlisted} more`, { command: run("workbench.actions.view.problems") });
  const gravest = file.findings.find(({ severity }) => severity !== "hint")?.severity;
  const changed = days !== null && (days === 0 ? "from today" : `${count(days, "day")} old`);
  return new Row(file.label, {
    // Several folders can list one file of settings or instructions.
    id: `file ${folder.host} ${folder.path} ${file.path}`,
    folder,
    file,
    resourceUri: vscode.Uri.file(file.path),
    description: joined(days !== null && age(days), ...states, given?.brief, holds, description),
    tooltip: lines(file.label, description, joined(file.name, changed, ...states), given?.text ?? null, tally(counts)),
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

function strandedRow(root: string, project: string, { folder, name }: Stranded): Row {
  return new Row(`${project} · Adopt its old memory…`, {
    place: root,
    description: inertLine(`from ${name}`),
    tooltip: `${name} no longer exists, and may be this project's old folder. Its memory was left behind.`,
    iconPath: icon("repo-pull", COLOURS.warning),
    command: run("recall-ls.adopt", { root, folder }),
  });
}

function changesRow(root: string, project: string, changes: Change[]): Row {
  const children = changes.map(({ id, title, at, differences }) => {
    const hasDeleted = differences.some(({ change }) => change === "deleted");
    return new Row(title, {
      description: timeOf(at),
      tooltip: lines(...differences.slice(0, 20).map(({ name, change }) => `${name} (${change})`)),
      iconPath: hasDeleted ? icon("diff-removed", COLOURS.warning) : icon("diff-modified"),
      command: run("recall-ls.restore", { root, change: id }),
    });
  });
  const fields = { id: `changes ${root}`, place: root, iconPath: icon("history"), collapsibleState: Collapsed };
  return new Row(`${project} · Other programs' changes`, { ...fields, children });
}

function firstMemoryRow(root: string, project: string): Row {
  return new Row(`${project} · Remember something…`, {
    place: root,
    tooltip: "Save this project's first memory.",
    iconPath: icon("add"),
    command: run("recall-ls.remember", { root }),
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

/** For a tooltip, which shows a string as it is. */
function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join("\n");
}

function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
}

function run(command: string, ...args: unknown[]): vscode.Command {
  return { title: "", command, arguments: args };
}

function open(file: string, line?: number): vscode.Command {
  return line ? run("recall-ls.goTo", { file, line }) : run("vscode.open", vscode.Uri.file(file));
}
