const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const MINUTE = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
];

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} value */
export const compact = (value) => (value < 10_000 ? number(value) : COMPACT.format(value));

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {string | number} time */
export const clock = (time) => CLOCK.format(new Date(time));

/** @param {string | number} time */
export const minute = (time) => MINUTE.format(new Date(time));

/** @param {string | number} time */
export const day = (time) => DAY.format(new Date(time));

/** @param {string | number} time */
export const moment = (time) => `${day(time)}, ${clock(time)}`;

/** @param {number} ms */
export function duration(ms) {
  const unit = UNITS.find(([, size]) => ms >= size);
  return unit ? `${Math.floor(ms / unit[1])}${unit[0]}` : `${Math.round(ms)}ms`;
}

/** @param {string} time */
export function ago(time) {
  const ms = Date.now() - Date.parse(time);
  return ms < 10_000 ? "just now" : `${duration(ms)} ago`;
}
