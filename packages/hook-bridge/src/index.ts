export type { Block, BridgeOptions, HookBridge, ToolCall, ToolResult } from "./bridge.js";
export { createThinkHookBridge } from "./bridge.js";
export type { DurableStorage, Journal } from "./journal.js";
export { createDurableHookJournal } from "./journal.js";
export type { Call, Policy, Result, Verdict } from "./policy.js";
export type { CallIds, DecisionReceipt, ExecutionReceipt, Receipt, Refusal } from "./receipt.js";
