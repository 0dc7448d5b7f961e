/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { agent, card, empty, fileRows, footnote, partOf, split } from "../parts.js";
import { timeline } from "../steps.js";

/** @param {Route} route */
export async function files({ since, get }) {
  const { window, files, total } = await ask("files", { since });
  const path = get("path") ?? files[0]?.path;
  if (path === undefined) {
    return [empty("No agent has changed a file in this range."), footnote(window)];
  }
  const rows = fileRows(files, path);
  const list = card("Files", partOf(rows.length, total, "file"), h(".scroll", {}, rows));

  const history = await ask("file", { since, path });
  const agents = Object.entries(files.find((file) => file.path === path)?.agents ?? {});
  const shares = agents.map(([name, changes]) =>
    h("span.line", {}, agent(name), h("span.muted", {}, count(changes, "change"))),
  );
  const detail = card(
    path,
    partOf(history.steps.length, history.total, "call"),
    shares.length > 0 && h(".facts", {}, shares),
    history.total > 0
      ? h(".scroll", { "data-key": path }, timeline(history.steps, true))
      : empty("No agent has changed this file in this range."),
  );
  return [split(list, detail), footnote(window)];
}
