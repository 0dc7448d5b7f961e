// Run as a program, it is the person: it logs ada in at the given page, and prints where that ends.

import { execFileSync } from "node:child_process";
import { argv, env, stdout } from "node:process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} password
 */
export async function logIn(page, password) {
  await page.getByLabel("Name").fill("ada");
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
}

if (argv[1] === fileURLToPath(import.meta.url)) {
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(argv[2] ?? "");
  await logIn(page, env.PASSWORD ?? "");
  await page.waitForURL(/\/callback\?/);
  const text = await page.locator("body").innerText();
  await browser.close();
  stdout.write(text);
}
