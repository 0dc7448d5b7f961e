/** @import { Hit } from "../answers.d.ts" */
/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { card, empty, when } from "../parts.js";
import { link } from "../route.js";
import { fields, sessionLink } from "../steps.js";

/** @param {Route} route */
export async function search({ since, get }) {
  const q = get("q");
  if (!q) return [empty("Type above to search commands, prompts, output and transcripts.")];
  const offset = Math.max(0, Math.trunc(Number(get("offset"))) || 0);
  const { hits, next, caveat } = await ask("search", { q, since, offset: String(offset) });
  const pages = [
    offset > 0 && h("a", { href: link("search", { q }) }, "Newest"),
    next !== null && h("a", { href: link("search", { q, offset: String(next) }) }, "Older"),
  ];
  return [
    card(
      "Matches",
      pages,
      hits.length > 0 ? hits.map(hitRow) : empty("Nothing in this range matches."),
      caveat && h("p.caveat", {}, caveat),
    ),
  ];
}

/** @param {Hit} hit */
function hitRow({ id, at, source, kind, agent, session, excerpt, row }) {
  const [before, match, after] = excerpt;
  const summary = h(
    "summary",
    {},
    h(
      ".line.small",
      {},
      (agent ?? session) && sessionLink(agent, session),
      kind && h("span.tag", {}, kind),
      h("span.muted.grow", {}, source),
      when(at),
    ),
    h("code", {}, before, h("mark", {}, match), after),
  );
  return h("details.hit", { "data-key": id }, summary, h(".records", {}, fields(row)));
}
