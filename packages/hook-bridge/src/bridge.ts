import { within } from "./deadline.js";
import type { Journal } from "./journal.js";
import type { Call, Policy, Result } from "./policy.js";
import { type Receipt, type Refusal, receiptId } from "./receipt.js";

export interface BridgeOptions {
  sessionId: string;
  /** A turn that is taken up again after a crash must keep its id, or its calls run twice. */
  turnId: string;
  policy: Policy;
  journal: Journal;
  /** May be given a receipt more than once. Throwing leaves it undelivered. */
  receive(receipt: Receipt, signal: AbortSignal): void | Promise<void>;
  /** For the policy, and for each delivery. The default is 5,000. */
  deadlineMs?: number;
  /** Hears the errors that the model and the receipts are not told. */
  onError?(error: unknown): void;
}

/** What is used of Think's `ToolCallContext`. */
export interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
  abortSignal?: AbortSignal | undefined;
}

/** What is used of Think's `ToolCallResultContext`. */
export type ToolResult = Omit<ToolCall, "abortSignal"> & Result;

export interface Block {
  action: "block";
  reason: string;
}

/** None of these rejects. */
export interface HookBridge {
  /** `undefined` once the call is admitted, and that is stored. */
  beforeToolCall(call: ToolCall): Promise<Block | undefined>;
  /** Stores how the call ended, and sends its receipts. */
  afterToolCall(result: ToolResult): Promise<void>;
  /** Sends the call's receipts again. Says whether there were any, and all were taken. */
  flush(toolCallId: string): Promise<boolean>;
}

const REASONS = {
  policy_error: "interlinked [bridge.policy-error] The policy failed, so the call did not run.",
  deadline: "interlinked [bridge.deadline] The policy took too long, so the call did not run.",
  cancelled: "interlinked [bridge.cancelled] The turn was cancelled, so the call did not run.",
  repeated:
    "interlinked [bridge.repeated] A call with this id was made before, and may have run. " +
    "Check what it did before you make a new one.",
  unstored: "interlinked [bridge.journal] The decision was not stored, so the call did not run.",
};

type Decision = { outcome: "admitted" } | { outcome: Refusal; reason: string };

export function createThinkHookBridge(options: BridgeOptions): HookBridge {
  const { sessionId, turnId, policy, journal, receive, deadlineMs = 5000 } = options;
  if (!sessionId || !turnId) throw new TypeError("a bridge needs a sessionId and a turnId");
  if (!(deadlineMs > 0 && deadlineMs < 2 ** 31)) {
    throw new RangeError(`deadlineMs must be above 0 and below 2^31, and is ${deadlineMs}`);
  }
  const idOf = (toolCallId: string, kind: Receipt["kind"]): Promise<string> =>
    receiptId({ sessionId, turnId, toolCallId }, kind);

  function complain(error: unknown): void {
    try {
      options.onError?.(error);
    } catch {
      // There is nobody left to tell.
    }
  }

  function callOf({ toolCallId, toolName, input }: ToolCall): Call {
    return { sessionId, turnId, toolCallId, toolName, input };
  }

  async function store<R extends Receipt>(
    { toolCallId, toolName }: ToolCall,
    kind: R["kind"],
    outcome: R["outcome"],
  ): Promise<boolean> {
    const [id, at] = [await idOf(toolCallId, kind), new Date().toISOString()];
    const receipt = { version: 1, id, at, sessionId, turnId, toolCallId, toolName, kind, outcome };
    return journal.add(receipt as R);
  }

  async function decide(call: ToolCall): Promise<Decision> {
    const ask = (signal: AbortSignal) => policy.decide(callOf(call), signal);
    const ending = await within(deadlineMs, ask, call.abortSignal);
    if (ending.kind === "deadline" || ending.kind === "cancelled") {
      return { outcome: ending.kind, reason: REASONS[ending.kind] };
    }
    // A policy in plain JavaScript may return anything.
    const verdict = ending.kind === "done" ? ending.value : undefined;
    if (verdict?.admit === true) return { outcome: "admitted" };
    if (verdict?.admit === false) return { outcome: "denied", reason: String(verdict.reason) };
    complain(ending.kind === "threw" ? ending.error : new TypeError("the policy gave no verdict"));
    return { outcome: "policy_error", reason: REASONS.policy_error };
  }

  /** Why the call may not run, if it may not. */
  async function admit(call: ToolCall): Promise<string | undefined> {
    if (await journal.get(await idOf(call.toolCallId, "decision"))) return REASONS.repeated;
    const decision = await decide(call);
    if (!(await store(call, "decision", decision.outcome))) return REASONS.repeated;
    if (decision.outcome !== "admitted") return decision.reason;
    if (!call.abortSignal?.aborted) return undefined;
    await store(call, "execution", "not_run");
    return REASONS.cancelled;
  }

  /** Think reports a blocked call as a success, whose output is the reason. */
  async function conclude(result: ToolResult): Promise<void> {
    const output = result.success ? result.output : undefined;
    if (output === REASONS.repeated || output === REASONS.unstored) return;
    const decision = await journal.get(await idOf(result.toolCallId, "decision"));
    const isRefused = decision !== undefined && decision.outcome !== "admitted";
    const outcome = isRefused ? "not_run" : result.success ? "succeeded" : "failed";
    if ((await store(result, "execution", outcome)) && !isRefused) {
      await attempt((signal) => policy.observe?.(callOf(result), result, signal));
    }
    await resend(result.toolCallId);
  }

  async function resend(toolCallId: string): Promise<boolean> {
    let hasAny = false;
    for (const kind of ["decision", "execution"] as const) {
      const receipt = await journal.get(await idOf(toolCallId, kind));
      if (!receipt) continue;
      if (!(await attempt((signal) => receive(receipt, signal)))) return false;
      await journal.markDelivered(receipt.id);
      hasAny = true;
    }
    return hasAny;
  }

  async function attempt(work: (signal: AbortSignal) => unknown): Promise<boolean> {
    const ending = await within(deadlineMs, work);
    if (ending.kind === "done") return true;
    complain(ending.kind === "threw" ? ending.error : new Error(`no answer in ${deadlineMs} ms`));
    return false;
  }

  function orElse<T>(work: Promise<T>, fallback: T): Promise<T> {
    return work.catch((error) => {
      complain(error);
      return fallback;
    });
  }

  return {
    async beforeToolCall(call) {
      const reason = await orElse(admit(call), REASONS.unstored);
      return reason === undefined ? undefined : { action: "block", reason };
    },
    afterToolCall: (result) => orElse(conclude(result), undefined),
    flush: (toolCallId) => orElse(resend(toolCallId), false),
  };
}
