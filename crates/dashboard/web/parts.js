// What several pages are made of.

/** @import { File, Rule, Session, Window } from "./answers.d.ts" */
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";
import { ago, count, moment, number, sum } from "./format.js";
import { icon } from "./icons.js";
import { link } from "./route.js";

/** The common clients never share a colour. */
const CLIENTS = ["claude", "codex", "cursor", "gemini", "copilot", "opencode"];
const COLOURS = 8;

/** @param {string | null} name */
export function colourOf(name) {
  const known = CLIENTS.findIndex((client) => name?.startsWith(client));
  const letters = sum([...(name ?? "")].map((c) => c.charCodeAt(0)));
  return `var(--series-${known >= 0 ? known : letters % COLOURS})`;
}

/** @param {string | null} name */
export function agent(name) {
  return h("span.agent", { "--colour": colourOf(name) }, name ?? "unknown");
}

/** @param {string | null} time */
export function when(time) {
  return time && h("time.muted", { datetime: time, title: moment(time) }, ago(time));
}

/**
 * @param {string} title
 * @param {Child | Child[]} aside
 * @param {...(Child | Child[])} body
 */
export function card(title, aside, ...body) {
  const heading = h(".heading", {}, h("h2", {}, title), h(".aside", {}, aside));
  return h("section.card", { "aria-label": title }, heading, ...body);
}

/**
 * @param {string} text
 * @param {string} [command] What would fill the space.
 */
export function empty(text, command) {
  return h(".empty", {}, h("p", {}, text), command && copyable(command));
}

/** @param {string} command */
export function copyable(command) {
  const attributes = { type: "button", title: "Copy", "data-copy": command };
  return h("button.copy", attributes, h("code", {}, command), icon("copy"));
}

/**
 * A list beside the detail of its chosen row.
 * @param {Child} list
 * @param {Child} detail
 */
export function split(list, detail) {
  return h(".split", {}, list, detail);
}

/**
 * @param {number} shown
 * @param {number} total
 * @param {string} noun
 */
export function partOf(shown, total, noun) {
  return shown < total ? `${number(shown)} of ${count(total, noun)}` : count(total, noun);
}

/**
 * Says what a page rests on.
 * @param {Window} window
 */
export function footnote({ rows, cut_at, caveat }) {
  const cut = cut_at && `the newest ${count(rows, "row")}, back to ${moment(cut_at)}`;
  return h(
    cut ? "footer.cut" : "footer",
    {},
    cut
      ? `This page covers only ${cut}. Search and the data commands read the whole record.`
      : `This page covers all ${count(rows, "row")} in the range.`,
    caveat && ` ${caveat}`,
  );
}

/**
 * @param {string} href
 * @param {boolean} isChosen
 * @param {...Child} children
 */
export function row(href, isChosen, ...children) {
  return h("a.row", { href, "data-key": href, "aria-current": isChosen && "true" }, ...children);
}

/**
 * @param {Session} session
 * @param {string | null} [chosen]
 */
export function sessionRow(session, chosen) {
  const { id, title, state, calls, stops, last_at } = session;
  return row(
    link("sessions", { id }),
    id === chosen,
    h(".line", {}, h("b.grow", {}, title ?? id), h(`span.state.${state}`, {}, state)),
    h(
      ".line.small",
      {},
      agent(session.agent),
      h("span.muted", {}, count(calls, "call")),
      stops > 0 && h("span.alarm", {}, `${number(stops)} stopped`),
      h("span.grow"),
      when(last_at),
    ),
  );
}

/**
 * @param {Rule[]} rules
 * @param {string | null} [chosen]
 */
export function ruleRows(rules, chosen) {
  const total = (/** @type {Rule} */ rule) => rule.asks + rule.denials + rule.warnings;
  const most = Math.max(...rules.map(total));
  return rules.map((rule) =>
    row(
      link("stops", { rule: rule.rule }),
      rule.rule === chosen,
      h(".line", {}, h("code.grow", {}, rule.rule), h("b", {}, number(total(rule)))),
      bar(most, [
        ["denied", rule.denials, "var(--deny)"],
        ["asked", rule.asks, "var(--ask)"],
        ["warned", rule.warnings, "var(--warn)"],
      ]),
    ),
  );
}

/**
 * @param {File[]} files
 * @param {string | null} [chosen]
 */
export function fileRows(files, chosen) {
  const most = Math.max(...files.map((file) => file.changes));
  return files.map(({ path, changes, agents }) =>
    row(
      link("files", { path }),
      path === chosen,
      h(
        ".line",
        {},
        h("code.grow.path", { title: path }, h("bdi", {}, path)),
        h("b", {}, number(changes)),
      ),
      bar(
        most,
        Object.entries(agents).map(([name, value]) => [name, value, colourOf(name)]),
      ),
    ),
  );
}

/**
 * @param {number} whole The value that would fill it.
 * @param {[name: string, value: number, colour: string][]} parts
 */
function bar(whole, parts) {
  const present = parts.filter(([, value]) => value > 0);
  const label = present.map(([name, value]) => `${name} ${number(value)}`).join(", ");
  return h(
    ".bar",
    { role: "img", title: label, "aria-label": label },
    present.map(([, value, colour]) => h("i", { "--share": value / whole, "--colour": colour })),
  );
}

/** @param {[name: string, colour: string][]} entries */
export function legend(entries) {
  return entries.map(([name, colour]) => h("span.key", { "--colour": colour }, name));
}
