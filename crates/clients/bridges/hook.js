import { spawn } from "node:child_process";

/**
 * @typedef {object} Answer
 * @property {"deny" | "ask" | "block"} [decision] Absent when there is no objection. Only a
 * "block" stops a prompt.
 * @property {string} [reason]
 * @property {string} [context] Text for the model.
 */

/**
 * The command for each event, and its time limit in seconds. The command runs `interlinked-hook`
 * and stands in for it when it is broken, so nothing is decided here.
 * @type {Record<string, { type: string, command: string, timeout: number }>}
 */
const HOOKS = {};

/**
 * Sends one event to the hook. Never rejects: whatever goes wrong becomes a deny, which only the
 * events before a call act on.
 * @param {string} event
 * @param {{ cwd: string } & Record<string, unknown>} payload
 * @returns {Promise<Answer>}
 */
export async function call(event, payload) {
  try {
    return parse(await run(event, payload.cwd, JSON.stringify(payload)));
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    const reason =
      `interlinked [hook.failed] The guard gave no answer (${cause}). ` +
      "Ask the person to run: interlinked doctor";
    return { decision: "deny", reason };
  }
}

/**
 * The clients wait for a plugin forever, so the time limit is kept here.
 * @param {string} event
 * @param {string} cwd
 * @param {string} input
 * @returns {Promise<string>}
 */
function run(event, cwd, input) {
  return new Promise((resolve, reject) => {
    const hook = HOOKS[event];
    if (!hook) throw new Error(`there is no hook for ${event}`);
    // In a process group of its own, so that the shell and the hook can be ended together.
    const child = spawn("/bin/sh", ["-c", hook.command], {
      cwd,
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const deadline = setTimeout(() => {
      reject(new Error(`it took more than ${hook.timeout} s`));
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }, hook.timeout * 1000);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    child.on("error", (error) => {
      clearTimeout(deadline);
      reject(error);
    });
    child.on("close", (status, signal) => {
      clearTimeout(deadline);
      if (status === 0) resolve(output);
      else reject(new Error(`it ended with ${signal ?? `status ${status}`}`));
    });
    // A command that exits without reading is judged by its answer.
    child.stdin.on("error", () => {}).end(input);
  });
}

/**
 * @param {string} output
 * @returns {Answer}
 */
function parse(output) {
  if (output === "") return {};
  const { decision, reason, context } = JSON.parse(output);
  if (["deny", "ask", "block"].includes(decision) && typeof reason === "string") {
    return { decision, reason };
  }
  if (decision === undefined && typeof context === "string") return { context };
  throw new Error("its output was not understood");
}
