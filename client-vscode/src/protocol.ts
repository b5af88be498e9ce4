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

export type Action = "keep" | "pin" | "unpin" | "snooze" | "demote" | "archive" | "supersede";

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
  mode: Mode;
  model: "off" | "not-downloaded" | "downloaded" | "loading" | "ready" | "failed";
}

interface BulkWrite {
  arguments: { dryRun?: boolean; yes?: boolean; plan?: string };
  result: { preview: string; pending: boolean; plan: string; summary: string; message: string };
}

export type BulkCommand = "recall.initIds" | "recall.migrate";

export interface Commands extends Record<BulkCommand, BulkWrite> {
  "recall.search": { arguments: { query: string; limit: number }; result: { hits: Hit[]; mode: Mode } };
  "recall.topic": { arguments: { query: string }; result: { markdown: string; omitted: number } };
  "recall.status": { arguments: object; result: { topic_folders: TopicFolder[]; notes?: string[] } };
  "recall.maintain": { arguments: object; result: { working_words: number; budget: number; candidates: Candidate[] } };
  "recall.upkeep": { arguments: { decisions: { id: string; action: Action }[] }; result: { message: string } };
}

export type Arguments<C extends keyof Commands> = Commands[C]["arguments"] & { root?: string };
