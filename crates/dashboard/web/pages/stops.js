/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { card, empty, footnote, legend, partOf, row, ruleRows, split } from "../parts.js";
import { link } from "../route.js";
import { timeline } from "../steps.js";

/** @param {Route} route */
export async function stops({ since, get }) {
  const rule = get("rule");
  const { window, rules, steps, total } = await ask("stops", rule ? { since, rule } : { since });
  if (rules.length === 0) return [empty("Nothing was stopped in this range."), footnote(window)];
  const keys = legend([
    ["denied", "var(--deny)"],
    ["asked", "var(--ask)"],
    ["warned", "var(--warn)"],
  ]);
  const all = row(link("stops"), !rule, h("b", {}, "All rules"));
  const list = card("Rules", keys, h(".scroll", {}, all, ruleRows(rules, rule)));
  const detail = card(
    rule ?? "Calls that the guard objected to",
    partOf(steps.length, total, "call"),
    h(".scroll", { "data-key": rule }, timeline(steps, true)),
  );
  return [split(list, detail), footnote(window)];
}
