export interface CallIds {
  sessionId: string;
  turnId: string;
  toolCallId: string;
}

/** A receipt holds none of a tool's input or output. */
interface Heading extends CallIds {
  version: 1;
  /** The same each time that it is sent, so that a receiver can drop repeats. */
  id: string;
  at: string;
  toolName: string;
}

export type Refusal = "denied" | "policy_error" | "deadline" | "cancelled";

export interface DecisionReceipt extends Heading {
  kind: "decision";
  /** Being admitted does not show that a call ran. */
  outcome: "admitted" | Refusal;
}

export interface ExecutionReceipt extends Heading {
  kind: "execution";
  outcome: "succeeded" | "failed" | "not_run";
}

export type Receipt = DecisionReceipt | ExecutionReceipt;

/** A hash, since a model chooses the call's id and a storage key has a size limit. */
export async function receiptId(ids: CallIds, kind: Receipt["kind"]): Promise<string> {
  const text = JSON.stringify([ids.sessionId, ids.turnId, ids.toolCallId, kind]);
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
