// A timeline. Each row unfolds to the records behind it, which are fetched only then.

/** @import { Step } from "./answers.d.ts" */
/** @import { Icon } from "./icons.js" */
import { ask } from "./api.js";
import { h } from "./dom.js";
import { clock, day, duration, moment } from "./format.js";
import { icon } from "./icons.js";
import { agent } from "./parts.js";
import { link } from "./route.js";

const VERDICTS = { pass: null, warn: "warned", ask: "asked", deny: "denied" };
const FILES_NAMED = 6;
/** Fields that every row has, and that its heading already shows or nobody reads. */
const ROUTINE = new Set(
  `schema_version row_version ts agent client workspace_key project_key type tool summary session
  hook hook_us cwd tool_use_id transcript_path previousHash hash`.split(/\s+/),
);

/**
 * @param {Step[]} steps Newest first.
 * @param {boolean} isMixed Whether they are of several sessions.
 */
export function timeline(steps, isMixed) {
  const dayOf = (/** @type {Step | undefined} */ step) => step?.at && day(step.at);
  const rows = steps.flatMap((step, at) => [
    dayOf(step) !== dayOf(steps[at - 1]) && h("h3", {}, dayOf(step)),
    stepRow(step, isMixed),
  ]);
  return h(".timeline", {}, rows);
}

/**
 * @param {Step} step
 * @param {boolean} isMixed
 */
function stepRow(step, isMixed) {
  const verdict = step.verdict && VERDICTS[step.verdict];
  const tone = verdict ? step.verdict : step.outcome === "failed" && "deny";
  const heading = h(
    ".line",
    {},
    step.tool && h("b", {}, step.tool),
    step.kind === "call" ? h("code.grow", {}, step.summary) : h("p.grow", {}, step.summary),
    step.subagent && h("span.tag", { title: step.subagent }, "subagent"),
    step.contested && h("span.tag", { title: "Someone else wrote at the same time" }, "contested"),
    step.outcome === "failed" && h("span.tag.deny", {}, "failed"),
    verdict && h(`span.tag.${step.verdict}`, {}, verdict, step.outcome && ", then ran"),
    step.duration_ms !== null && h("span.muted.small", {}, duration(step.duration_ms)),
  );
  const summary = h(
    "summary",
    {},
    step.at ? h("time", { title: moment(step.at) }, clock(step.at)) : h("time"),
    h(`span.badge.${tone || ""}`, {}, icon(iconOf(step))),
    h(".body", {}, heading, step.reason && h("p.reason", {}, step.reason), links(step, isMixed)),
  );
  const records = h(".records", { "data-key": step.records.join(" ") });
  return h(`details.step.${step.kind}`, { "data-key": step.records[0] }, summary, records);
}

/**
 * @param {Step} step
 * @returns {Icon}
 */
function iconOf({ kind, verdict, outcome, files }) {
  if (kind !== "call") return kind;
  if (verdict && verdict !== "pass") return "stops";
  if (outcome === "failed") return "failed";
  return files.length > 0 ? "edit" : "run";
}

/**
 * @param {Step} step
 * @param {boolean} isMixed
 */
function links({ session, rule, checkpoint, files, summary, ...step }, isMixed) {
  const unnamed = files.filter((path) => path !== summary);
  const all = [
    isMixed && sessionLink(step.agent, session),
    rule && chip("stops", rule, { rule }),
    checkpoint && chip("checkpoints", checkpoint, { id: checkpoint }),
    ...unnamed.slice(0, FILES_NAMED).map((path) => chip("files", path, { path })),
    unnamed.length > FILES_NAMED && `and ${unnamed.length - FILES_NAMED} more`,
  ];
  return all.some(Boolean) && h(".links.small", {}, all);
}

/**
 * @param {string | null} name
 * @param {string | null} id
 */
export function sessionLink(name, id) {
  const href = id && link("sessions", { id });
  return h("a.line", { href }, agent(name), id && h("code.muted", {}, id.slice(0, 8)));
}

/**
 * @param {Icon} page
 * @param {string} text
 * @param {Record<string, string>} parameters
 */
function chip(page, text, parameters) {
  return h("a.chip", { href: link(page, parameters) }, icon(page), h("code", {}, text));
}

/**
 * Fills the rows that are unfolded and still empty.
 * @param {Element} within
 */
export function loadRecords(within) {
  for (const holder of within.querySelectorAll(".step[open] > .records:not([data-loaded])")) {
    holder.setAttribute("data-loaded", "");
    const ids = holder.getAttribute("data-key")?.split(" ") ?? [];
    Promise.all(ids.map((id) => ask("record", { id }))).then(
      (records) => holder.replaceChildren(fields(Object.assign({}, ...records))),
      (error) => holder.replaceChildren(h("p.alarm", {}, error.message)),
    );
  }
}

/** @param {Record<string, unknown>} record */
export function fields(record) {
  const own = Object.entries(record).filter(([name]) => !ROUTINE.has(name));
  const leaves = (own.length > 0 ? own : Object.entries(record)).flatMap(flatten);
  return h(
    "dl",
    {},
    leaves.flatMap(([name, text]) => [h("dt", {}, name), h("dd", {}, text)]),
  );
}

/**
 * @param {[string, unknown]} field
 * @returns {[string, string][]}
 */
function flatten([name, value]) {
  if (value === null || value === "") return [];
  if (typeof value !== "object") return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten([`${name}.${key}`, inner]));
}
