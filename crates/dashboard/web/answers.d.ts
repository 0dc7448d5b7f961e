/** What the server answers. Times are RFC 3339 unless they are numbers, which are milliseconds. */
export interface Answers {
  status: { project: string; branch: string | null; revision: string };
  overview: Overview;
  sessions: { window: Window; sessions: Session[]; total: number };
  session: { session: Session | null; steps: Step[]; total: number };
  stops: { window: Window; rules: Rule[]; steps: Step[]; total: number };
  files: { window: Window; files: File[]; total: number };
  file: { steps: Step[]; total: number };
  checkpoints: { checkpoints: Checkpoint[]; total: number };
  checkpoint: Diff;
  search: { hits: Hit[]; next: number | null; caveat: string | null };
  record: Record<string, unknown>;
}

/** How much of the record a page rests on. */
export interface Window {
  rows: number;
  /** Where the rows in memory begin, if that is later than the range that was asked for. */
  cut_at: string | null;
  /** What could not be read. */
  caveat: string | null;
}

export interface Overview {
  window: Window;
  totals: Record<"sessions" | "live" | "calls" | "failures" | "asks" | "denials" | "files", number>;
  calls: Chart;
  stops: Chart;
  tokens: Chart;
  tokens_caveat: string | null;
  sessions: Session[];
  rules: Rule[];
  files: File[];
}

export interface Chart {
  start: number;
  step: number;
  length: number;
  series: { name: string; values: number[] }[];
}

export interface Session {
  id: string;
  agent: string | null;
  title: string | null;
  models: string[];
  state: "working" | "waiting" | "idle" | "ended";
  first_at: string | null;
  last_at: string | null;
  calls: number;
  stops: number;
  failures: number;
  files: number;
}

export interface Step {
  at: string | null;
  kind: "call" | "prompt" | "reply" | "start" | "end" | "other";
  session: string | null;
  agent: string | null;
  subagent: string | null;
  tool: string | null;
  summary: string | null;
  verdict: "pass" | "warn" | "ask" | "deny" | null;
  rule: string | null;
  reason: string | null;
  outcome: "done" | "failed" | null;
  duration_ms: number | null;
  checkpoint: string | null;
  files: string[];
  /** Whether someone else may have written to one of them during the call. */
  contested: boolean;
  records: string[];
}

export interface Rule {
  rule: string;
  asks: number;
  denials: number;
  warnings: number;
}

export interface File {
  path: string;
  changes: number;
  agents: Record<string, number>;
}

export interface Checkpoint {
  id: string;
  at: string;
  trigger: string;
  message: string;
  agent: string | null;
  session: string | null;
}

export interface Diff {
  checkpoint: Checkpoint;
  against: string;
  files: FileDiff[];
  total: number;
}

export interface FileDiff {
  path: string;
  action: "create" | "modify" | "delete";
  added: number;
  removed: number;
  /** Why some or all of its lines are not here. */
  omitted: string | null;
  hunks: { old: number | null; new: number | null; text: string }[][];
}

export interface Hit {
  id: string;
  at: string | null;
  source: string;
  kind: string | null;
  agent: string | null;
  session: string | null;
  /** What comes before the match, the match, and what follows it. */
  excerpt: [string, string, string];
  row: Record<string, unknown>;
}
