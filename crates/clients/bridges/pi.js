import { call } from "./hook.js";

/** @typedef {import("@earendil-works/pi-coding-agent").ExtensionContext} Context */

/** @param {import("@earendil-works/pi-coding-agent").ExtensionAPI} pi */
export default function interlinked(pi) {
  /** @type {string[]} Only `input` can stop a prompt, and its context has to wait for an event. */
  const waiting = [];

  pi.on("tool_call", async (event, ctx) => {
    const reason = await refusal(await send(event, ctx), ctx);
    return reason === undefined ? undefined : { block: true, reason };
  });

  // The person's own command goes without a session, so that its changes are not the agent's.
  pi.on("user_bash", async (event, ctx) => {
    const output = await refusal(await call(event.type, { ...event }), ctx);
    if (output === undefined) return undefined;
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  });

  pi.on("tool_result", async (event, ctx) => {
    const answer = await send(event, ctx);
    const context = [...waiting.splice(0), answer.context ?? ""].join("\n").trim();
    if (!context) return undefined;
    // Pi drops `structuredContent` unless it comes back along with the new content.
    const { content, structuredContent } = event;
    return { content: [...content, { type: "text", text: context }], structuredContent };
  });

  pi.on("input", async ({ type, text }, ctx) => {
    const { decision, reason = "", context } = await send({ type, text }, ctx);
    if (context) waiting.push(context);
    if (decision !== "block") return { action: "continue" };
    if (ctx.hasUI) ctx.ui.notify(reason, "error");
    else console.error(reason);
    return { action: "handled" };
  });

  pi.on("before_agent_start", () => {
    const context = waiting.splice(0).join("\n");
    return context ? { message: message(context) } : undefined;
  });

  pi.on("session_start", async (event, ctx) => {
    const { context } = await send(event, ctx);
    if (context) pi.sendMessage(message(context));
  });

  pi.on("agent_settled", report);
  pi.on("session_compact", report);
  pi.on("session_shutdown", report);
}

/**
 * @template {{ type: string }} Event
 * @param {Event} event
 * @param {Context} ctx
 */
function send(event, { cwd, model, sessionManager }) {
  const session_id = sessionManager.getSessionId();
  const transcript_path = sessionManager.getSessionFile();
  return call(event.type, { ...event, cwd, session_id, transcript_path, model: model?.id });
}

/**
 * @param {{ type: string, reason?: string }} event
 * @param {Context} ctx
 */
async function report({ type, reason }, ctx) {
  await send({ type, reason }, ctx);
}

/**
 * Why the call must not run, if it must not. An ask that nobody can answer is refused.
 * @param {Awaited<ReturnType<typeof call>>} answer
 * @param {Context} ctx
 */
async function refusal({ decision, reason = "" }, { hasUI, ui }) {
  if (decision === "ask" && hasUI && (await ui.confirm("Run this call?", reason))) return undefined;
  return decision && reason;
}

/** @param {string} content */
function message(content) {
  return { customType: "interlinked", content, display: false };
}
