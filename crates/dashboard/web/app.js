// Shows the page that the address names, and shows it again whenever the record grows.

/** @import { Icon } from "./icons.js" */
/** @import { Route } from "./route.js" */
import { ask } from "./api.js";
import { find, h, patch } from "./dom.js";
import { icon } from "./icons.js";
import { checkpoints } from "./pages/checkpoints.js";
import { files } from "./pages/files.js";
import { overview } from "./pages/overview.js";
import { search } from "./pages/search.js";
import { sessions } from "./pages/sessions.js";
import { stops } from "./pages/stops.js";
import { empty } from "./parts.js";
import { currentRoute, link, linkToRange } from "./route.js";
import { loadRecords } from "./steps.js";

/** @typedef {{ name: Icon, title: string, draw: (route: Route) => Promise<Node[]> }} Page */

/** @type {[Page, ...Page[]]} */
const PAGES = [
  { name: "overview", title: "Overview", draw: overview },
  { name: "sessions", title: "Sessions", draw: sessions },
  { name: "stops", title: "Stops", draw: stops },
  { name: "files", title: "Files", draw: files },
  { name: "checkpoints", title: "Checkpoints", draw: checkpoints },
  { name: "search", title: "Search", draw: search },
];
const RANGES = ["1h", "24h", "7d", "30d", "all"];
const POLL_MS = 1000;
/** With no new row, "2m ago" and a session's state still grow old. */
const STALE_MS = 15_000;
const TYPING_MS = 250;

const main = find("main");
const query = /** @type {HTMLInputElement} */ (find("#query"));
let latestDraw = 0;

async function draw() {
  const route = currentRoute();
  const page = PAGES.find(({ name }) => name === route.page) ?? PAGES[0];
  drawFrame(page, route);
  const ticket = ++latestDraw;
  const nodes = await page.draw(route).catch((error) => [empty(error.message)]);
  if (ticket !== latestDraw) return;
  patch(main, [h(`.page.${page.name}`, { "data-key": page.name }, nodes)]);
  main.removeAttribute("aria-busy");
  loadRecords(main);
}

/**
 * @param {Page} page
 * @param {Route} route
 */
function drawFrame(page, route) {
  document.title = `${page.title} · interlinked`;
  find("h1").textContent = page.title;
  const tabs = PAGES.map(({ name, title }) =>
    h("a", { href: link(name), "aria-current": name === page.name && "page" }, icon(name), title),
  );
  patch(find("nav"), tabs);
  const ranges = RANGES.map((since) =>
    h("a", { href: linkToRange(since), "aria-current": since === route.since && "true" }, since),
  );
  patch(find("#ranges"), ranges);
  find("#ranges").hidden = page.draw === checkpoints;
  if (document.activeElement !== query) query.value = route.get("q") ?? "";
}

async function follow() {
  let shown = { revision: "", at: 0 };
  for (; ; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
    if (document.hidden && shown.at > 0) continue;
    const status = await ask("status").catch(() => null);
    patch(find("#status"), [
      h("b", {}, status?.project),
      h(
        ".line.muted.small",
        {},
        status?.branch && [icon("branch"), h("span.grow", {}, status.branch)],
      ),
      h(`span.state.${status ? "working" : "lost"}`, {}, status ? "live" : "server is gone"),
    ]);
    if (!status) continue;
    const isStale = status.revision !== shown.revision || Date.now() - shown.at > STALE_MS;
    // A search may read gigabytes, so it runs only when asked for.
    if (shown.at === 0 || (isStale && currentRoute().page !== "search")) {
      shown = { revision: status.revision, at: Date.now() };
      await draw();
    }
  }
}

function offerSearch() {
  let timer = 0;
  query.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      const address = link("search", { q: query.value });
      if (currentRoute().page === "search") location.replace(address);
      else location.assign(address);
    }, TYPING_MS);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === query) return;
    event.preventDefault();
    query.focus();
  });
}

function offerThemes() {
  const root = document.documentElement.dataset;
  root.theme = localStorage.getItem("theme") ?? "system";
  find("#theme").append(icon("theme"));
  find("#theme").addEventListener("click", () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    root.theme = root.theme === other ? "system" : other;
    localStorage.setItem("theme", root.theme);
  });
}

main.addEventListener("toggle", () => loadRecords(main), { capture: true });
main.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-copy]") : null;
  if (!button) return;
  await navigator.clipboard.writeText(button.getAttribute("data-copy") ?? "");
  button.animate({ background: ["var(--good-soft)", "var(--sunken)"] }, 900);
});
addEventListener("hashchange", () => {
  main.setAttribute("aria-busy", "true");
  void draw();
});
offerThemes();
offerSearch();
await follow();
