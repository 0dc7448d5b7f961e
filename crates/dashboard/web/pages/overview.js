/** @import { Chart, Overview } from "../answers.d.ts" */
/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { columns } from "../chart.js";
import { h } from "../dom.js";
import { compact, number, sum } from "../format.js";
import {
  card,
  colourOf,
  empty,
  fileRows,
  footnote,
  legend,
  ruleRows,
  sessionRow,
} from "../parts.js";
import { link } from "../route.js";

/** @type {Record<string, string>} */
const COLOURS = {
  denied: "var(--deny)",
  asked: "var(--ask)",
  output: "var(--tokens-0)",
  input: "var(--tokens-1)",
  "cache write": "var(--tokens-2)",
  "cache read": "var(--tokens-3)",
};

/** @param {string} name */
const colour = (name) => (Object.hasOwn(COLOURS, name) && COLOURS[name]) || colourOf(name);

/** @param {Chart[]} charts */
const keys = (...charts) =>
  legend(charts.flatMap(({ series }) => series.map(({ name }) => [name, colour(name)])));

/** @param {string} page */
const seeAll = (page) => h("a", { href: link(page) }, "See all");

/** @param {Route} route */
export async function overview({ since }) {
  const utc_offset = String(-60 * new Date().getTimezoneOffset());
  const data = await ask("overview", { since, utc_offset });
  const { calls, stops, tokens, sessions, rules, files } = data;
  const charts = [
    card(
      "Tool calls",
      keys(calls, stops),
      calls.series.length > 0 ? columns(calls, colour, stops) : empty("No calls in this range."),
    ),
    card(
      "Tokens",
      keys(tokens),
      tokens.series.length > 0
        ? columns(tokens, colour)
        : empty(
            "No usage is recorded. It comes from the clients' transcripts.",
            "interlinked collect",
          ),
      data.tokens_caveat && h("p.caveat", {}, data.tokens_caveat),
    ),
  ];
  const lists = [
    card(
      "Sessions",
      seeAll("sessions"),
      sessions.map((session) => sessionRow(session)),
      sessions.length === 0 && empty("No agent has worked here in this range."),
    ),
    card(
      "Stops by rule",
      seeAll("stops"),
      ruleRows(rules),
      rules.length === 0 && empty("Nothing was stopped."),
    ),
    card(
      "Files by agent",
      seeAll("files"),
      fileRows(files),
      files.length === 0 && empty("No agent has changed a file."),
    ),
  ];
  return [tiles(data), h(".charts", {}, charts), h(".lists", {}, lists), footnote(data.window)];
}

/** @param {Overview} overview */
function tiles({ totals, tokens }) {
  const { sessions, live, calls, failures, asks, denials, files } = totals;
  const output = sum(tokens.series.find(({ name }) => name === "output")?.values ?? []);
  const all = sum(tokens.series.flatMap(({ values }) => values));
  const isKnown = tokens.series.length > 0;
  const figures = [
    ["Sessions", compact(sessions), `${number(live)} live now`],
    ["Tool calls", compact(calls), `${number(failures)} failed`],
    ["Stopped", compact(asks + denials), `${number(asks)} asked, ${number(denials)} denied`],
    ["Files changed", compact(files), "by edit tools and the shell"],
    [
      "Tokens",
      isKnown ? compact(all) : "–",
      isKnown ? `${compact(output)} output` : "not recorded",
    ],
  ];
  return h(
    ".tiles",
    {},
    figures.map(([name, value, note]) =>
      h(".tile", {}, h("span", {}, name), h("strong", {}, value), h("span.muted.small", {}, note)),
    ),
  );
}
