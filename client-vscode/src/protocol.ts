/** What the server adds to LSP, as far as this client uses it. See docs/protocol.md. */

export interface Hit {
  path: string;
  line: number;
  text: string;
  heading: string | null;
  /** These three are missing from the answers of version 0.1. */
  excerpt?: string;
  headings?: string[];
  age_days?: number | null;
  tier: string;
  status: "active" | "superseded" | "archived" | "unsettled";
}

export type Mode = "hybrid" | "keyword";

export type Action = "keep" | "pin" | "unpin" | "snooze" | "demote" | "promote" | "trim" | "archive" | "supersede";

export interface Decision {
  /** An entry's ID, or a topic's path. */
  id: string;
  action: Action;
}

export interface Candidate {
  id: string;
  words: number;
  reason: "pressure" | "superseded" | "stale";
  text: string;
  path: string;
  line: number;
  days: number | null;
  actions: Action[];
}

export interface DueTopic {
  id: string;
  path: string;
  name: string;
  description: string;
  reason: string;
  why: string;
  /** Its index line, or the finding that it is proposed for. */
  detail: string;
  /** The one that suits the reason comes first. */
  actions: Action[];
}

export interface Due {
  working_words: number;
  budget: number;
  candidates: Candidate[];
  topics?: DueTopic[];
}

export interface TopicAnswer {
  markdown: string;
  omitted: number;
  related?: { path: string; topic: string; description: string }[];
  notice?: string | null;
}

export interface Change {
  /** These sort by time. */
  id: string;
  at: string;
  title: string;
  files: string[];
  undone: boolean;
  /** The change that this one took back. */
  undoes: string | null;
}

export type Severity = "error" | "warning" | "information" | "hint";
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
  title: string | null;
  description: string | null;
  kind: string;
  tier: string;
  entries: number | null;
  age_days: number | null;
  states: string[];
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
  host: string;
  label: string;
  project: string;
  store: boolean;
  shared: boolean;
  untagged: number;
  counts: Counts;
  loads: Load[];
  files: File[];
}

export interface Stranded {
  folder: string;
  root: string;
}

export interface Overview {
  folders: Folder[];
  looked: { path: string; label: string }[];
  stranded: Stranded[];
  notes: string[];
}

export interface TopicFolder {
  path: string;
  host: string;
  /** Tells it from the host's other folders. */
  name?: string;
  exists: boolean;
}

export interface Store {
  root: string;
  untagged: number;
}

/** The notification `recall/status`. */
export interface Status {
  stores: Store[];
  files?: number;
  counts?: Counts;
  mode: Mode;
  model: "off" | "not-downloaded" | "downloaded" | "loading" | "ready" | "failed";
}

export function problemsIn(status: Status | undefined): number {
  return status?.counts ? status.counts.error + status.counts.warning : 0;
}

interface BulkWrite<A = object> {
  arguments: A & { dryRun?: boolean; yes?: boolean; plan?: string };
  result: { preview: string; pending: boolean; plan: string; summary: string; message: string };
}

interface BulkCommands {
  "recall.initIds": BulkWrite<{ everyBullet?: boolean }>;
  "recall.migrate": BulkWrite;
  "recall.forget": BulkWrite<{ refs: string[]; purge: boolean }>;
  "recall.undo": BulkWrite<{ change?: string }>;
  "recall.adopt": BulkWrite<{ folder: string }>;
}

export type BulkCommand = keyof BulkCommands;

export interface Commands extends BulkCommands {
  "recall.search": { arguments: { query: string; limit: number; allProjects?: boolean }; result: { hits: Hit[] } };
  "recall.topic": { arguments: { query: string }; result: TopicAnswer };
  "recall.about": { arguments: { path: string }; result: { hits: Hit[] } };
  "recall.memory": { arguments: object; result: Overview };
  "recall.status": { arguments: object; result: { topic_folders: TopicFolder[]; notes?: string[] } };
  "recall.projects": {
    arguments: object;
    result: { projects: { path: string; project: string | null; project_exists: boolean | null; files: number }[] };
  };
  "recall.maintain": { arguments: { skipUntagged?: boolean }; result: Due };
  "recall.upkeep": { arguments: { decisions: Decision[] }; result: { message: string } };
  "recall.remember": {
    arguments: { text: string; to?: string };
    result: { message: string; path: string; line: number; closest: Hit | null };
  };
  "recall.rename": { arguments: { ref: string; name: string }; result: { message: string; path: string } };
  "recall.history": { arguments: { limit: number }; result: { changes: Change[]; damaged: string[] } };
}

export type Arguments<C extends keyof Commands> = Commands[C]["arguments"] & { root?: string };
