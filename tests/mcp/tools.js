// The same use of our tools, whichever server has them.

import assert from "node:assert/strict";

/** @type {Record<string, import("@modelcontextprotocol/client").VersionNegotiationMode>} */
export const PROTOCOLS = { "with a handshake": "legacy", "without one": { pin: "2026-07-28" } };

/** @typedef {(name: string, input?: Record<string, unknown>) => Promise<any>} Call */

/**
 * @param {import("@modelcontextprotocol/client").Client} client One that goes by the name ada.
 * @param {{other: string, prompt: string}} given A name that is free, and a prompt on record.
 * @param {(call: Call) => Promise<void>} [useTheRest] For the tools that a checkout lacks.
 */
export async function useEveryTool(client, { other, prompt }, useTheRest) {
  const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
  assert.equal(unused.size, useTheRest ? 18 : 14);

  /** @type {Call} */
  async function call(name, input = {}) {
    unused.delete(name);
    const result = await client.callTool({ name, arguments: input });
    assert.equal(result.isError, false, JSON.stringify(result));
    return result.structuredContent;
  }
  const asOther = { agent_name: other };

  assert.equal((await call("list_agents")).you, "ada");

  const task_id = (await call("create_task", { title: "Añadir 日本語" })).task.id;
  assert.equal((await call("list_tasks", { status: "open" })).tasks[0].title, "Añadir 日本語");
  assert.equal((await call("claim_task", { task_id })).task.assignee_name, "ada");
  const lost = await client.callTool({ name: "claim_task", arguments: { task_id, ...asOther } });
  assert.equal(lost.isError, true);
  assert.equal((await call("handoff", { to: other })).tasks.length, 1);
  await call("update_task_status", { task_id, status: "completed", ...asOther });
  assert.equal((await call("get_task", { task_id })).task.status, "completed");

  await call("send_message", { to: [other], body_md: "pull first" });
  assert.equal((await call("fetch_inbox", asOther)).messages[1].body_md, "pull first");
  assert.deepEqual((await call("fetch_inbox", asOther)).messages, []);

  assert.equal((await call("file_reservation_paths", { paths: ["src"] })).ok, true);
  assert.equal((await call("list_file_reservations")).reservations[0].agent_name, "ada");
  assert.deepEqual((await call("release_file_reservations")).released, ["src"]);

  const { records } = await call("search_evidence", { text: "LOGIN", kind: "user_prompt" });
  assert.equal((await call("get_evidence", { id: records[0].id })).row.prompt, prompt);

  await useTheRest?.(call);
  assert.deepEqual([...unused], []);
  await assert.rejects(client.callTool({ name: "no_such_tool" }), /there is no tool/);
}
