// Runs in the Workers runtime. Each test posts a scene, which a Durable Object plays.

import { DurableObject } from "cloudflare:workers";
import { Think } from "@cloudflare/think";
import { getAgentByName } from "agents";
import { tool } from "ai";
import { MockLanguageModelV4, simulateReadableStream } from "ai/test";
import { createDurableHookJournal, createThinkHookBridge } from "interlinked-hook-bridge";
import { z } from "zod";

const POLICIES = {
  admits: () => ({ admit: true }),
  dawdles: () => scheduler.wait(20).then(() => ({ admit: true })),
  denies: () => ({ admit: false, reason: "not that one" }),
  throws: () => Promise.reject(new Error("the key is hunter2")),
  mumbles: () => "yes",
  hangs: () => new Promise(() => {}),
};

export class Stage extends DurableObject {
  async fetch(request) {
    const scene = await request.json();
    const { policy = "admits", turnId = "turn", id = "call", copies = 1 } = scene;
    const journal = createDurableHookJournal(this.ctx.storage);
    const seen = { answers: [], runs: 0, received: [], errors: [], storedAtRun: [] };
    const bridge = createThinkHookBridge({
      sessionId: "session",
      turnId,
      deadlineMs: policy === "hangs" && !scene.cancels ? 30 : 60_000,
      policy: { decide: POLICIES[policy] },
      journal: scene.isDiskFull ? { ...journal, add: () => Promise.reject("full") } : journal,
      receive(receipt) {
        if (scene.isReceiverDown) throw new Error("down");
        seen.received.push(receipt);
      },
      onError: (error) => seen.errors.push(String(error)),
    });
    const play = async () => {
      const call = { toolCallId: id, toolName: "send", input: { text: "private words" } };
      const abortSignal = scene.cancels && AbortSignal.timeout(5);
      const answer = await bridge.beforeToolCall({ ...call, abortSignal });
      seen.answers.push(answer?.reason ?? null);
      if (answer) return bridge.afterToolCall({ ...call, success: true, output: answer.reason });
      if (scene.crashes) this.ctx.abort();
      seen.runs += 1;
      seen.storedAtRun = await journal.undelivered();
      const result = scene.fails ? { error: "private words" } : { output: "private words" };
      await bridge.afterToolCall({ ...call, success: !scene.fails, ...result });
    };
    if (scene.flushes) seen.isFlushed = await bridge.flush(id);
    else await Promise.all(Array.from({ length: copies }, play));
    return Response.json({ ...seen, undelivered: await journal.undelivered() });
  }
}

export class KeyValueStage extends Stage {}

/** A model that calls `send` with each text, and then stops. */
function scriptedModel(texts) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const finish = (unified) => ({ type: "finish", finishReason: { unified }, usage });
  const steps = texts.map((text) => [
    { type: "tool-call", toolCallId: text, toolName: "send", input: JSON.stringify({ text }) },
    finish("tool-calls"),
  ]);
  const next = () => simulateReadableStream({ chunks: steps.shift() ?? [finish("stop")] });
  return new MockLanguageModelV4({ doStream: async () => ({ stream: next() }) });
}

export class Assistant extends Think {
  model = scriptedModel(["kind", "rude"]);
  sent = [];
  received = [];

  getModel() {
    return this.model;
  }

  getTools() {
    const execute = ({ text }) => this.sent.push(text);
    return { send: tool({ inputSchema: z.object({ text: z.string() }), execute }) };
  }

  beforeTurn() {
    this.bridge = createThinkHookBridge({
      sessionId: this.name,
      turnId: this.messages.findLast(({ role }) => role === "user").id,
      policy: { decide: ({ input }) => POLICIES[input.text === "rude" ? "denies" : "admits"]() },
      journal: createDurableHookJournal(this.ctx.storage),
      receive: (receipt) => void this.received.push(receipt),
    });
  }

  beforeToolCall(call) {
    return this.bridge.beforeToolCall(call);
  }

  afterToolCall(result) {
    return this.bridge.afterToolCall(result);
  }

  async converse() {
    await this.saveMessages([{ id: "1", role: "user", parts: [{ type: "text", text: "go" }] }]);
    const prompt = JSON.stringify(this.model.doStreamCalls.at(-1).prompt);
    return { sent: this.sent, received: this.received, prompt };
  }
}

export default {
  async fetch(request, env) {
    const [, kind, name] = new URL(request.url).pathname.split("/");
    if (kind !== "Assistant") return env[kind].getByName(name).fetch(request);
    return Response.json(await (await getAgentByName(env.Assistant, name)).converse());
  },
};
