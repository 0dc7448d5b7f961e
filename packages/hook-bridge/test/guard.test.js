// Needs `interlinked` and its hook on the PATH, and to start in a scratch project where it is
// enabled and `src/app.ts` has unsaved work. `tests/cli/hook_bridge.rs` sees to both.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { createThinkHookBridge } from "interlinked-hook-bridge";
import { createGuardPolicy } from "interlinked-hook-bridge/node";

const cwd = process.env.SCRATCH_PROJECT;
assert.ok(cwd, "run this with `.ci/run clients hook_bridge`");

function bridge(options) {
  const kept = new Map();
  return createThinkHookBridge({
    sessionId: "session",
    turnId: "turn",
    deadlineMs: 60_000,
    policy: createGuardPolicy({ cwd, ...options }),
    journal: {
      add: async (receipt) => !kept.has(receipt.id) && Boolean(kept.set(receipt.id, receipt)),
      get: async (id) => kept.get(id),
      markDelivered: async () => {},
    },
    receive() {},
  });
}

const shell = (command) => ({ toolCallId: command, toolName: "shell", input: { command } });

test("a reset is stopped, and an agent may remove what it made", async () => {
  const guarded = bridge();
  assert.match((await guarded.beforeToolCall(shell("git reset --hard"))).reason, /src\/app.ts/);

  const write = { toolCallId: "1", toolName: "write", input: { path: "own.txt", content: "a" } };
  assert.equal(await guarded.beforeToolCall(write), undefined);
  writeFileSync(`${cwd}/own.txt`, "a");
  await guarded.afterToolCall({ ...write, success: true, output: "written" });
  assert.equal(await guarded.beforeToolCall(shell("rm own.txt")), undefined);
  assert.match(execFileSync("interlinked", ["logs"], { cwd }).toString(), /git reset --hard/);
});

test("a tool of the application's own is judged as it is translated", async () => {
  const translate = ({ input }) => shell(input.script);
  const call = { toolCallId: "1", toolName: "sandbox", input: { script: "rm -rf ~" } };
  assert.match((await bridge({ translate }).beforeToolCall(call)).reason, /files.wipe/);
});

test("a hook that is missing, silent or failing refuses", async () => {
  for (const program of ["no-such-program", "true", "false", "echo"]) {
    assert.match((await bridge({ program }).beforeToolCall(shell("ls"))).reason, /policy-error/);
  }
});
