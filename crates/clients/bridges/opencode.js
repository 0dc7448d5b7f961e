import { call } from "./hook.js";

/**
 * OpenCode drops a plugin that exports anything but functions, and calls each one as a plugin.
 * @type {import("@opencode-ai/plugin").Plugin}
 */
export const Interlinked = async ({ client, directory }) => {
  /** @type {Map<string, string>} The session that each subagent's session is part of. */
  const roots = new Map();
  /** @type {Promise<unknown>} OpenCode does not wait for bus events, so they are queued here. */
  let backlog = Promise.resolve();

  /**
   * @param {string} event
   * @param {string} session
   * @param {object} fields
   */
  const send = (event, session, fields) => {
    const root = roots.get(session);
    const subagent = root ? { session_id: root, agent_id: session } : {};
    return call(event, { ...fields, ...subagent, cwd: directory });
  };

  return {
    "tool.execute.before": async (input, output) => {
      const answer = await send("tool.execute.before", input.sessionID, { input, output });
      if (answer.decision) throw new Error(answer.reason);
    },

    "tool.execute.after": async (input, output) => {
      const { context } = await send("tool.execute.after", input.sessionID, { input, output });
      if (!context) return;
      // An MCP tool's result is a list of parts.
      if ("content" in output && Array.isArray(output.content)) {
        output.content.push({ type: "text", text: context });
      } else {
        output.output += `\n\n${context}`;
      }
    },

    "chat.message": async (input, output) => {
      await backlog;
      const { sessionID } = input;
      const answer = await send("chat.message", sessionID, { input, output });
      const { context, reason: message = "" } = answer;
      if (answer.decision === "block") {
        // OpenCode shows "Unexpected server error" in place of what is thrown.
        console.error(message);
        client.tui.showToast({ body: { message, variant: "error" } }).catch(() => {});
        throw new Error(message);
      }
      const last = output.parts.at(-1);
      if (!context || !last) return;
      const ids = { id: `${last.id}_interlinked`, sessionID, messageID: output.message.id };
      output.parts.push({ ...ids, type: "text", text: context, synthetic: true });
    },

    event: async ({ event }) => {
      /** @param {string} session */
      const queue = (session) => {
        backlog = backlog.then(() => send(event.type, session, { event }));
      };
      if (event.type === "session.created") {
        const { id, parentID } = event.properties.info;
        if (parentID) roots.set(id, roots.get(parentID) ?? parentID);
        else queue(id);
      } else if (event.type === "session.idle" || event.type === "session.compacted") {
        queue(event.properties.sessionID);
      } else if (event.type === "message.part.updated") {
        // A call that fails has no `tool.execute.after`.
        const { part } = event.properties;
        if (part.type === "tool" && part.state.status === "error") queue(part.sessionID);
      }
    },

    dispose: async () => {
      await backlog;
    },
  };
};
