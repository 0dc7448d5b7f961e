// The dashboard in Chromium. `tests/cli/views/dashboard.rs` fills a project through the hook,
// starts the server, and runs this in that project.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, test } from "node:test";
import { launch } from "./chromium.js";

const { DASHBOARD = "", MARKUP = "" } = process.env;
const browser = await launch();
const page = await browser.newPage({ colorScheme: "light" });
after(() => browser.close());

/**
 * Errors of the script, breaches of the content security policy, and requests to elsewhere.
 * @type {string[]}
 */
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
page.on("request", (request) => request.url().startsWith(DASHBOARD) || faults.push(request.url()));
afterEach(() => assert.deepEqual(faults.splice(0), []));

/** @param {string} route */
async function visit(route) {
  await page.goto("about:blank");
  await page.goto(`${DASHBOARD}#/${route}`);
  await page.locator(".page").waitFor();
}

/** @param {string} selector */
async function texts(selector) {
  await page.locator(selector).first().waitFor();
  const all = await page.locator(selector).allInnerTexts();
  return all.map((text) => text.replace(/\s+/g, " ").trim());
}

test("the overview counts what happened, and charts it", async () => {
  await visit("overview");
  assert.deepEqual(await texts(".tile strong"), ["2", "7", "2", "3", "1,234"]);
  assert.deepEqual(await texts("[aria-label='Stops by rule'] .row"), [
    "git.discard 1",
    "secret.reveal 1",
  ]);
  const column = page.locator("[aria-label=Tokens] .column:has(i)");
  await column.hover();
  assert.match(await column.locator(".tip").innerText(), /input\s+1,000\s+output\s+234/);
  const [tall, short] = await Promise.all(
    [0, 1].map(async (at) => (await column.locator("i").nth(at).boundingBox())?.height ?? 0),
  );
  assert.ok(tall && short && Math.abs(tall / short - 1000 / 234) < 0.1, `${tall} to ${short}`);
});

test("a stop leads to its session, and to the checkpoint that was taken first", async () => {
  await visit("stops");
  await page.locator(".row", { hasText: "git.discard" }).click();
  await page.locator("h2", { hasText: "git.discard" }).waitFor();
  assert.match((await texts(".step")).join(), /git reset --hard asked This would discard/);
  await page.locator(".step a[href*=checkpoints]").click();
  await page.locator(".diff tr.added", { hasText: "4000" }).waitFor();
  await page.locator(".diff tr.removed", { hasText: "3000" }).waitFor();
  await page.locator(".facts a").click();
  assert.equal((await texts(".step.call")).length, 5);
});

test("a file shows the shell command that changed it", async () => {
  await visit("files");
  await page.locator(".row", { hasText: "src/util.ts" }).click();
  await page.locator("h2", { hasText: "src/util.ts" }).waitFor();
  assert.match((await texts(".step")).join(), /sed -i s\/double\/twice\/ src\/util.ts/);
});

test("search marks the match, and unfolds to the record", async () => {
  await visit("overview");
  await page.keyboard.press("/");
  await page.keyboard.type("s/double");
  assert.deepEqual(await texts(".hit mark"), ["s/double"]);
  await page.locator(".hit summary > code").first().click();
  assert.match((await texts(".hit[open] dd")).join(), /shop\/src\/util.ts/);
  await page.keyboard.press("/");
  await page.keyboard.type(" and no such thing");
  await page.getByText("Nothing in this range matches.").waitFor();
});

test("recorded text is text on every page", async () => {
  const q = encodeURIComponent(MARKUP);
  const routes = ["overview", "sessions", "files", "checkpoints", `search?q=${q}`];
  for (const route of [...routes, `sessions?id=${q}`, `stops?rule=${q}`, `files?path=${q}`]) {
    await visit(route);
    await page.locator("main").getByText(MARKUP).first().waitFor({ state: "attached" });
    assert.equal(await page.locator("main img").count(), 0, route);
  }
  await visit("sessions");
  await page.locator(".step.prompt summary").click();
  assert.deepEqual(await texts(".step[open] dd"), [`${MARKUP} \\u{202e}txt.exe`]);
});

test("the browser itself refuses markup", async () => {
  const attempt = page.evaluate((markup) => {
    document.body.innerHTML = markup;
  }, MARKUP);
  await assert.rejects(attempt, /TrustedHTML/);
  await visit("overview");
  faults.length = 0;
});

test("a new call appears by itself, and leaves an unfolded row alone", async () => {
  await visit("sessions?id=a");
  await page.locator(".step", { hasText: "sed -i" }).locator("time").click();
  const unfolded = await texts(".step[open] dd");
  const call = { tool_name: "Bash", tool_input: { command: "make live" }, tool_use_id: "live" };
  execFileSync("interlinked-hook", ["--runner", "claude-code", "--event", "PreToolUse"], {
    input: JSON.stringify({ session_id: "a", cwd: process.cwd(), ...call }),
  });
  await page.locator(".step", { hasText: "make live" }).waitFor();
  assert.deepEqual(await texts(".step[open] dd"), unfolded);
  assert.deepEqual(await texts(".row[aria-current] .state"), ["working"]);
});

test("the theme follows the system until it is switched, and is remembered", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  await visit("overview");
  assert.equal(await background(), light);
});

test("no page is wider than a phone", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const route of ["overview", "sessions", "stops", "files", "checkpoints", "search?q=sed"]) {
    await visit(route);
    const spill = await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth);
    assert.equal(spill, 0, route);
  }
});
