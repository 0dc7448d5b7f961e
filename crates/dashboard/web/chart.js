// Stacked columns over time. They are plain elements, so they fit any width without being measured.

/** @import { Chart } from "./answers.d.ts" */
import { h } from "./dom.js";
import { clock, compact, day, duration, minute, moment, number, sum } from "./format.js";

const DAY = 86_400_000;
const LABELS = 4;

/**
 * @param {Chart} chart
 * @param {(series: string) => string} colourOf
 * @param {Chart} [marks] Drawn as a dot above each column in which it has anything.
 */
export function columns(chart, colourOf, marks) {
  const slots = Array.from({ length: chart.length }, (_, at) => at);
  const totals = slots.map((at) => sum(valuesAt(chart, at).map(([, value]) => value)));
  const top = ceiling(Math.max(...totals));

  const column = (/** @type {number} */ at) => {
    const values = valuesAt(chart, at);
    const marked = marks ? valuesAt(marks, at) : [];
    const lines = [...values, ...marked].map(([name, value]) =>
      h(".line", {}, h("span.key.grow", { "--colour": colourOf(name) }, name), number(value)),
    );
    const start = chart.start + at * chart.step;
    return h(
      at < chart.length / 2 ? ".column" : ".column.late",
      {},
      values.map(([name, value]) => h("i", { "--share": value / top, "--colour": colourOf(name) })),
      marked[0] && h("u", { "--colour": colourOf(marked[0][0]) }),
      lines.length > 0 && h(".tip", {}, h("b", {}, moment(start)), lines),
    );
  };
  const ticks = slots.filter((at) => at % Math.ceil(chart.length / LABELS) === 0);
  const summary = `${number(sum(totals))} in all, in columns of ${duration(chart.step)}`;
  return h(
    ".chart",
    { role: "img", "aria-label": summary },
    h(
      ".scale",
      {},
      [top, top / 2, 0].map((value) => h("span", {}, compact(value))),
    ),
    h(".plot", {}, slots.map(column)),
    h(
      ".axis",
      {},
      ticks.map((at) => h("span", { "--share": at / chart.length }, label(chart, at))),
    ),
  );
}

/**
 * @param {Chart} chart
 * @param {number} at
 * @returns {[string, number][]}
 */
function valuesAt(chart, at) {
  return chart.series.flatMap(({ name, values }) => (values[at] ? [[name, values[at]]] : []));
}

/**
 * A round number above `value`, whose half is whole.
 * @param {number} value
 */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  const fits = (/** @type {number} */ top) => top > value && top % 2 === 0;
  return [1.2, 1.6, 2, 3, 4, 5, 6, 8].map((factor) => factor * unit).find(fits) ?? 10 * unit;
}

/**
 * @param {Chart} chart
 * @param {number} at
 */
function label({ start, step, length }, at) {
  const time = start + at * step;
  if (step >= DAY) return day(time);
  if (step * length > DAY) return `${day(time)}, ${minute(time)}`;
  return step < 60_000 ? clock(time) : minute(time);
}
