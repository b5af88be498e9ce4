/** What the server adds to LSP, as far as this client uses it. See docs/development/protocol.md. */

export interface Project {
  root: string;
  name: string;
  detail: string;
}

/** A command that a message advises. */
export interface Remedy {
  command: string;
  arguments: string[];
  root: string | null;
}

export interface Message {
  message: string;
  remedies: Remedy[];
}

/** A row of the notification `recall/didWrite`. */
export interface Written {
  path: string;
  change: "buffer" | "disk" | "moved" | "removed";
  to: string | null;
}

export interface Hit {
  path: string;
  name: string;
  project: string;
  line: number;
  text: string;
  excerpt: string;
  headings: string[];
  age_days: number | null;
  status: "active" | "superseded" | "archived" | "unsettled";
}

/** While an answer is provisional, asking again may give a better one. */
export interface Ranked {
  notice: string | null;
  provisional: boolean;
}

export interface TopicAnswer extends Ranked {
  markdown: string;
  omitted: number;
  related: { path: string; topic: string; description: string }[];
}

export interface Choice {
  key: string;
  label: string;
  description: string;
  run: { command: string; arguments: object } | null;
}

export interface Step extends Message {
  review: string;
  title: string;
  prompt: string;
  text: string;
  loads: string[];
  path: string | null;
  line: number | null;
  number: number | null;
  total: number;
  choices: Choice[];
  escape: string;
}

export interface Change {
  id: string;
  at: string;
  title: string;
  by: "recall-ls" | "another program";
  files: string[];
  differences: { path: string; name: string; change: "deleted" | "edited" | "renamed" | "created" }[];
  undone: boolean;
}

type Severity = "error" | "warning" | "information" | "hint";
export type Counts = Record<Severity, number>;

export interface Finding {
  line: number;
  code: string;
  severity: Severity;
  message: string;
}

export interface File {
  path: string;
  name: string;
  label: string;
  description: string | null;
  kind: string;
  tier: string;
  entries: number | null;
  age_days: number | null;
  states: string[];
  given: { text: string; brief: string } | null;
  actions: string[];
  counts: Counts;
  findings: Finding[];
}

export interface Load {
  path: string;
  used: number;
  limit: number;
  unit: string;
  share: number;
  level: "ok" | "near" | "over";
}

export interface Folder {
  path: string;
  root: string;
  host: string;
  label: string;
  project_name: string;
  store: boolean;
  shared: boolean;
  untagged: number;
  counts: Counts;
  loads: Load[];
  files: File[];
}

export interface Stranded {
  folder: string;
  name: string;
}

export interface Overview {
  projects: { root: string; name: string; stranded: Stranded | null; changes: Change[] }[];
  folders: Folder[];
  looked: { path: string; label: string }[];
  notes: string[];
}

/** The notification `recall/status`. */
export interface Status {
  stores: { root: string; untagged: number }[];
  files: number;
  counts: Counts;
  model: "off" | "not-downloaded" | "downloaded" | "loading" | "ready" | "failed";
}

/** The result of every command that writes. */
export interface Outcome extends Message {
  title: string;
  preview: string;
  pending: boolean;
  plan: string | null;
  summary: string;
}

/** The results of the commands that write no memory. */
export interface Results {
  "recall.file": { ids: boolean };
  "recall.project": { project: Project | null; choices: Project[] };
  "recall.search": Ranked & { hits: Hit[] };
  "recall.topic": TopicAnswer;
  "recall.about": { hits: Hit[] };
  "recall.memory": Overview;
  "recall.stranded": { choices: (Stranded & { detail: string })[] };
  "recall.history": { project: string; changes: Change[]; page: string | null };
  "recall.review": Step;
  "recall.model": Message;
}

export type Result<C> = C extends keyof Results ? Results[C] : Outcome;
