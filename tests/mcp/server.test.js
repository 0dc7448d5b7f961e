// The official MCP client against `interlinked serve --auth`, from discovery on, with Chromium as
// the person's browser. `tests/cli/server/outside.rs` starts two replicas and runs this.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { launch, logIn } from "../browser/chromium.js";
import { PROTOCOLS, useEveryTool } from "./tools.js";

const { SERVER = "", REPLICA = "", PASSWORD = "", PROMPT = "" } = process.env;
const NAME = "<i>Test</i> client";

const browser = await launch();
const page = await browser.newPage();
const callback = createServer((_, response) => response.end("Done.")).listen(0, "127.0.0.1");
await once(callback, "listening");
after(() => browser.close().then(() => callback.close()));

/** @type {string[]} */
const breaches = [];
page.on("pageerror", (error) => breaches.push(error.message));
page.on("console", (said) => said.text().includes("Policy") && breaches.push(said.text()));

const { port } = /** @type {import("node:net").AddressInfo} */ (callback.address());
const redirectUrl = `http://127.0.0.1:${port}/callback`;
/** @type {Record<string, any>} */
const kept = {};
/** @param {string} name */
const keep = (name) => (/** @type {unknown} */ value) => {
  kept[name] = value;
};
/** @type {import("@modelcontextprotocol/client").OAuthClientProvider} */
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: NAME, redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: keep("client"),
  tokens: () => kept.tokens,
  saveTokens: keep("tokens"),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: keep("verifier"),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: keep("discovery"),
  redirectToAuthorization: keep("page"),
};

let requests = 0;
/**
 * Sends every other call to the second replica, as a proxy might.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 */
function balanced(url, options) {
  const isTurn = kept.tokens?.access_token.startsWith("ilk_") && requests++ % 2;
  return fetch(isTurn ? String(url).replace(`${SERVER}/mcp`, `${REPLICA}/mcp`) : url, options);
}

/** @param {import("@modelcontextprotocol/client").VersionNegotiationMode} mode */
function prepare(mode) {
  const url = new URL(`${SERVER}/mcp?workspace=shop&repository=shop.git`);
  const transport = new StreamableHTTPClientTransport(url, { authProvider, fetch: balanced });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  return { client, transport };
}

test("it finds the login, registers, and gets its tokens through the browser", async () => {
  const { client, transport } = prepare("legacy");
  await assert.rejects(client.connect(transport), /Unauthorized/);
  await page.goto(String(kept.page));
  assert.equal(await page.locator("b").first().innerText(), NAME);
  await logIn(page, "not her password");
  assert.match(await page.getByRole("alert").innerText(), /name or the password is wrong/);
  await logIn(page, PASSWORD);
  await page.waitForURL(`${redirectUrl}*`);
  await transport.finishAuth(new URL(page.url()).searchParams);
  assert.match(kept.tokens.refresh_token, /^ilk_/);
});

for (const [protocol, mode] of Object.entries(PROTOCOLS)) {
  test(`it refreshes a dead token, and every tool works, ${protocol}`, async (t) => {
    const old = kept.tokens.refresh_token;
    kept.tokens.access_token = "expired";
    const { client, transport } = prepare(mode);
    t.after(() => client.close());
    await client.connect(transport);
    assert.notEqual(kept.tokens.refresh_token, old);

    await useEveryTool(client, { other: "second", prompt: PROMPT }, async (call) => {
      assert.equal((await call("get_started", { name: "third" })).workspace.name, "shop");
      await call("set_work_context", { summary: "Half done." });
      assert.equal((await call("get_work_context")).summary, "Half done.");
      assert.equal((await call("query_activity_feed")).events[0].user, "bo");
    });
  });
}

test("the dashboard is behind the same password, and shows a teammate's text as text", async () => {
  await page.goto(`${SERVER}/w/shop/`);
  await logIn(page, PASSWORD);
  await page.getByRole("link", { name: "shop" }).click();
  await page.getByText("bo/codex").first().waitFor();
  await page.goto(`${SERVER}/w/shop/#/checkpoints`);
  await page.getByText("Checkpoints stay in the checkout").waitFor();
  await page.goto(`${SERVER}/w/shop/#/sessions`);
  await page.getByText(PROMPT).first().waitFor();

  await page.goto(SERVER);
  await page.getByRole("button", { name: "Log out ada" }).click();
  await page.waitForURL(`${SERVER}/login`);
  assert.deepEqual(breaches, []);
});
