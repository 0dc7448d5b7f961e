const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  overview: "M2.5 2.5h4v6h-4zM9.5 2.5h4v3h-4zM9.5 8.5h4v5h-4zM2.5 11.5h4v2h-4z",
  sessions: "M1.5 8h3l2-5 3 10 2-5h3",
  stops: "M8 1.8l5.2 2v4c0 3-2 5.3-5.2 6.4C4.8 13.1 2.8 10.8 2.8 7.8v-4zM8 5.2v3.2M8 10.7v.1",
  files: "M3.5 1.8h5.5l3.5 3.5v8.9h-9zM9 1.8v3.5h3.5",
  checkpoints: "M2.3 8a5.7 5.7 0 1 0 1.7-4L2.3 5.7M2.3 2.5v3.2h3.2M8 5v3.2l2.2 1.3",
  search: "M7 2.3a4.7 4.7 0 1 0 0 9.4 4.7 4.7 0 0 0 0-9.4M10.5 10.5l3.2 3.2",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7",
  branch:
    "M4.5 2v8.5M4.5 10.5a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4M11.5 2.5a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4M11.5 6c0 3-7 1-7 4.5",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  prompt:
    "M8 2.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2M3 13.5c.5-2.3 2.5-3.4 5-3.4s4.5 1.1 5 3.4",
  reply: "M2.5 3h11v8h-6l-3 2.5V11h-2z",
  start: "M5 3l8 5-8 5z",
  end: "M4 4h8v8H4z",
  other: "M8 7.5v1",
  run: "M3 4.5L6.5 8 3 11.5M8.5 11.5H13",
  edit: "M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6z",
  failed: "M4.5 4.5l7 7M11.5 4.5l-7 7",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
