import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { builtinModules } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";

const folder = mkdtempSync(join(tmpdir(), "hook-bridge-"));
const bundle = await build({
  entryPoints: [join(import.meta.dirname, "worker.js")],
  // Some of Think's dependencies call `require` for Node's modules, which the runtime has.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire("/");' },
  bundle: true,
  conditions: ["workerd", "worker", "browser"],
  external: ["cloudflare:*", "node:*", ...builtinModules],
  format: "esm",
  write: false,
});

function start() {
  const options = convertV4MiniflareOptions({
    modules: true,
    script: bundle.outputFiles[0].text,
    compatibilityDate: "2026-06-01",
    compatibilityFlags: ["nodejs_compat"],
    // It would fetch a sample of request metadata.
    cf: false,
    durableObjects: {
      Stage: { className: "Stage", useSQLite: true },
      KeyValueStage: "KeyValueStage",
      Assistant: { className: "Assistant", useSQLite: true },
    },
    resourcePersistencePath: folder,
  });
  return new Miniflare(options);
}

let runtime = start();
after(async () => {
  await runtime.dispose();
  rmSync(folder, { recursive: true });
});

async function post(path, scene) {
  const init = { method: "POST", body: JSON.stringify(scene) };
  const response = await runtime.dispatchFetch(`http://localhost/${path}`, init);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const outcomes = (receipts) => receipts.map(({ outcome }) => outcome);

for (const kind of ["Stage", "KeyValueStage"]) {
  describe(kind, () => {
    test("admission is stored before the tool runs, and execution apart from it", async () => {
      const seen = await post(`${kind}/plain`, {});
      assert.deepEqual(outcomes(seen.storedAtRun), ["admitted"]);
      assert.deepEqual(outcomes(seen.received), ["admitted", "succeeded"]);
      assert.deepEqual(seen.undelivered, []);
      const failed = await post(`${kind}/plain`, { id: "x".repeat(5000), fails: true });
      assert.deepEqual(outcomes(failed.received), ["admitted", "failed"]);
      assert.doesNotMatch(JSON.stringify([seen, failed]), /private/);
    });

    for (const [scene, outcome, reason] of [
      [{ policy: "denies" }, "denied", /^not that one$/],
      [{ policy: "throws" }, "policy_error", /bridge.policy-error/],
      [{ policy: "mumbles" }, "policy_error", /bridge.policy-error/],
      [{ policy: "hangs" }, "deadline", /bridge.deadline/],
      [{ policy: "hangs", cancels: true }, "cancelled", /bridge.cancelled/],
    ]) {
      test(`${JSON.stringify(scene)} refuses`, async () => {
        const seen = await post(`${kind}/${scene.policy}-${outcome}`, scene);
        assert.match(seen.answers[0], reason);
        assert.deepEqual([seen.runs, outcomes(seen.received)], [0, [outcome, "not_run"]]);
        assert.doesNotMatch(JSON.stringify([seen.answers, seen.received]), /hunter2/);
      });
    }

    test("a decision that cannot be stored refuses", async () => {
      const seen = await post(`${kind}/full`, { isDiskFull: true });
      assert.match(seen.answers[0], /bridge.journal/);
      assert.deepEqual([seen.runs, seen.errors], [0, ["full"]]);
    });

    test("of calls with one id in one turn, one runs", async () => {
      const scene = { policy: "dawdles", copies: 5 };
      const all = await Promise.all([1, 2, 3].map(() => post(`${kind}/race`, scene)));
      assert.deepEqual(all.map(({ runs }) => runs).sort(), [0, 0, 1]);
      assert.deepEqual(outcomes(all.flatMap((seen) => seen.received)), ["admitted", "succeeded"]);
      assert.equal((await post(`${kind}/race`, { turnId: "next" })).runs, 1);
    });

    test("a call that was admitted before a crash does not run again", async () => {
      await assert.rejects(post(`${kind}/crash`, { crashes: true }));
      const seen = await post(`${kind}/crash`, {});
      assert.match(seen.answers[0], /bridge.repeated/);
      assert.deepEqual([seen.runs, outcomes(seen.undelivered)], [0, ["admitted"]]);
    });

    test("receipts outlast the runtime, and are resent without the tool", async () => {
      const first = await post(`${kind}/outage`, { isReceiverDown: true });
      assert.deepEqual([first.runs, first.undelivered.length], [1, 2]);
      await runtime.dispose();
      runtime = start();
      const flush = (more) => post(`${kind}/outage`, { flushes: true, ...more });
      assert.equal((await flush({ isReceiverDown: true })).isFlushed, false);
      const seen = await flush();
      assert.deepEqual([seen.isFlushed, seen.runs, seen.undelivered], [true, 0, []]);
      assert.deepEqual(new Set(seen.received), new Set(first.undelivered));
      assert.deepEqual((await flush()).received, seen.received);
      assert.equal((await flush({ id: "unknown" })).isFlushed, false);
    });
  });
}

test("a real Think agent runs what is admitted, and its model reads why not", async () => {
  const { sent, received, prompt } = await post("Assistant/one", {});
  assert.deepEqual(sent, ["kind"]);
  assert.deepEqual(outcomes(received), ["admitted", "succeeded", "denied", "not_run"]);
  assert.match(prompt, /not that one/);
});
