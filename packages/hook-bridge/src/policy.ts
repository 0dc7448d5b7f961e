import type { CallIds } from "./receipt.js";

export interface Call extends CallIds {
  toolName: string;
  input: unknown;
}

export type Verdict = { admit: true } | { admit: false; reason: string };

export type Result = { success: true; output: unknown } | { success: false; error: unknown };

export interface Policy {
  /** Anything but a timely `{ admit: true }` refuses. `signal` says that it is too late. */
  decide(call: Call, signal: AbortSignal): Verdict | Promise<Verdict>;
  /** Hears how an admitted call ended. What it throws is dropped, since the call has run. */
  observe?(call: Call, result: Result, signal: AbortSignal): void | Promise<void>;
}
