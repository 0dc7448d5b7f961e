// The official MCP client against `interlinked mcp serve`, directly and through the proxy, with
// and without the handshake. `tests/cli/mcp/sdk.rs` runs this in a project that has a record.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const SERVE = ["mcp", "serve"];
const ROUTES = {
  directly: SERVE,
  "through the proxy": ["mcp", "stdio", "--server", "ours", "--", "interlinked", ...SERVE],
};
/** @type {Record<string, import("@modelcontextprotocol/client").VersionNegotiationMode>} */
const PROTOCOLS = { "with a handshake": "legacy", "without one": { pin: "2026-07-28" } };

for (const [route, args] of Object.entries(ROUTES)) {
  for (const [protocol, mode] of Object.entries(PROTOCOLS)) {
    test(`every tool works ${route}, ${protocol}`, async (t) => {
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
      const env = { INTERLINKED_AGENT_NAME: "ada" };
      t.after(() => client.close());
      await client.connect(new StdioClientTransport({ command: "interlinked", args, env }));
      await useEveryTool(client);
    });
  }
}

/** @param {Client} client */
async function useEveryTool(client) {
  const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
  assert.equal(unused.size, 14);

  /**
   * @param {string} name
   * @param {Record<string, unknown>} input
   * @returns {Promise<any>}
   */
  async function call(name, input = {}) {
    unused.delete(name);
    const result = await client.callTool({ name, arguments: input });
    assert.equal(result.isError, false, JSON.stringify(result));
    return result.structuredContent;
  }
  const asBo = { agent_name: "bo" };

  assert.equal((await call("list_agents")).you, "ada");

  const task_id = (await call("create_task", { title: "Añadir 日本語" })).task.id;
  assert.equal((await call("list_tasks", { status: "open" })).tasks[0].title, "Añadir 日本語");
  assert.equal((await call("claim_task", { task_id })).task.assignee_name, "ada");
  const lost = await client.callTool({ name: "claim_task", arguments: { task_id, ...asBo } });
  assert.equal(lost.isError, true);
  assert.equal((await call("handoff", { to: "bo" })).tasks.length, 1);
  await call("update_task_status", { task_id, status: "completed", ...asBo });
  assert.equal((await call("get_task", { task_id })).task.status, "completed");

  await call("send_message", { to: ["bo"], body_md: "pull first" });
  assert.equal((await call("fetch_inbox", asBo)).messages[1].body_md, "pull first");
  assert.deepEqual((await call("fetch_inbox", asBo)).messages, []);

  assert.equal((await call("file_reservation_paths", { paths: ["src"] })).ok, true);
  assert.equal((await call("list_file_reservations")).reservations[0].agent_name, "ada");
  assert.deepEqual((await call("release_file_reservations")).released, ["src"]);

  const { records } = await call("search_evidence", { text: "LOGIN", kind: "user_prompt" });
  assert.equal((await call("get_evidence", { id: records[0].id })).row.prompt, "fix the login");

  assert.deepEqual([...unused], []);
  await assert.rejects(client.callTool({ name: "no_such_tool" }), /there is no tool/);
}
