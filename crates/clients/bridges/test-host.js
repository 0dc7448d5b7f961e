// Stands in for OpenCode or Pi in tests/cli/bridges.rs. It reads a script on stdin, hands each of
// its events to the bridge, and prints what came of each.
import { json } from "node:stream/consumers";

/**
 * @typedef {(...args: unknown[]) => Promise<unknown>} Handler
 * @typedef {{ input?: unknown, output?: unknown }} Payload
 * @typedef {object} Script
 * @property {string} bridge
 * @property {[string, Payload][]} events
 * @property {{ confirms?: boolean | null, deadline_ms?: number | null }} settings
 */

const { bridge, events, settings } = /** @type {Script} */ (await json(process.stdin));

if (settings.deadline_ms) {
  const [wait, deadline] = [setTimeout, settings.deadline_ms];
  Object.assign(globalThis, { setTimeout: (/** @type {() => void} */ act) => wait(act, deadline) });
}

const loaded = await import(bridge);
const results = loaded.default ? await actAsPi() : await actAsOpenCode();
process.stdout.write(JSON.stringify(results));

async function actAsPi() {
  /** @type {Map<string, Handler>} */
  const handlers = new Map();
  loaded.default({ on: handlers.set.bind(handlers) });
  const context = {
    cwd: process.cwd(),
    hasUI: typeof settings.confirms === "boolean",
    ui: { confirm: async () => settings.confirms },
    sessionManager: { getSessionId: () => "s", getSessionFile: () => undefined },
  };
  const results = [];
  for (const [name, event] of events) results.push(await handlers.get(name)?.(event, context));
  return results;
}

async function actAsOpenCode() {
  const [plugin, ...others] = Object.values(loaded);
  if (others.length > 0) throw new Error("OpenCode would call every export as a plugin");
  const hooks = await plugin({ directory: process.cwd() });
  const results = [];
  for (const [name, payload] of events) {
    const { input, output } = payload;
    try {
      await ("event" in payload ? hooks.event(payload) : hooks[name]?.(input, output));
      results.push(output);
    } catch (error) {
      results.push({ reason: String(error) });
    }
  }
  await hooks.dispose();
  return results;
}
