import { execFile } from "node:child_process";
import type { Call, Policy } from "./policy.js";

export interface GuardOptions {
  /** The folder in which the tools run. */
  cwd: string;
  /** The default is `interlinked-hook` on the `PATH`. */
  program?: string;
  /** Restates a call in the guard's terms, for tools whose names or arguments it does not know. */
  translate?(call: Call): Pick<Call, "toolName" | "input">;
  /** Hears what the model should be told: warnings, messages, and what its edits broke. */
  onContext?(text: string): void;
}

interface Answer {
  decision?: string;
  reason?: string;
  context?: string;
}

/** The guard of `interlinked`, as a policy. It starts a program, so a Worker cannot use it. */
export function createGuardPolicy(options: GuardOptions): Policy {
  const { cwd, program = "interlinked-hook" } = options;

  async function send(
    event: string,
    call: Call,
    signal: AbortSignal,
    more: Record<string, unknown> = {},
  ): Promise<Answer> {
    const { toolName, input } = options.translate?.(call) ?? call;
    const payload = JSON.stringify({
      version: 1,
      session_id: call.sessionId,
      cwd,
      tool_call_id: call.toolCallId,
      tool_name: toolName,
      tool_input: input,
      ...more,
    });
    const output = await new Promise<string>((resolve, reject) => {
      const words = ["--runner", "generic", "--event", event];
      const child = execFile(program, words, { cwd, signal }, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      );
      // A program that ends without reading is judged by its answer.
      child.stdin?.on("error", () => {}).end(payload);
    });
    const answer: unknown = JSON.parse(output);
    if (typeof answer !== "object" || answer === null || Array.isArray(answer)) {
      throw new TypeError(`${program} did not answer with an object`);
    }
    const { context } = answer as Answer;
    if (context) options.onContext?.(context);
    return answer;
  }

  return {
    async decide(call, signal) {
      const { decision, reason = "" } = await send("before_tool", call, signal);
      return decision === undefined ? { admit: true } : { admit: false, reason };
    },
    async observe(call, result, signal) {
      const ending = result.success ? { output: result.output } : { error: String(result.error) };
      await send("after_tool", call, signal, ending);
    },
  };
}
