/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { count, duration, number } from "../format.js";
import { agent, card, copyable, empty, footnote, partOf, sessionRow, split } from "../parts.js";
import { timeline } from "../steps.js";

/** Only such an id is put into a command for the reader to paste. */
const PLAIN_ID = /^\w[\w.-]*$/;

/** @param {Route} route */
export async function sessions({ since, get }) {
  const { window, sessions, total } = await ask("sessions", { since });
  const id = get("id") ?? sessions[0]?.id;
  if (id === undefined) return [empty("No agent has worked here in this range."), footnote(window)];
  const rows = sessions.map((session) => sessionRow(session, id));
  const list = card("Sessions", partOf(rows.length, total, "session"), h(".scroll", {}, rows));
  return [split(list, await detail(id)), footnote(window)];
}

/** @param {string} id */
async function detail(id) {
  const { session, steps, total } = await ask("session", { id });
  const isPlain = PLAIN_ID.test(id);
  if (!session) {
    const command = isPlain ? `interlinked data investigate --session ${id}` : undefined;
    return card(id, null, empty("This session is not among the newest rows.", command));
  }
  const { first_at, last_at, calls, stops, files, models } = session;
  const facts = [
    ...models,
    first_at && last_at && duration(Date.parse(last_at) - Date.parse(first_at)),
    count(calls, "call"),
    `${number(stops)} stopped`,
    `${count(files, "file")} changed`,
  ];
  return card(
    session.title ?? id,
    partOf(steps.length, total, "step"),
    h(
      ".facts",
      {},
      agent(session.agent),
      facts.map((fact) => fact && h("span.muted", {}, fact)),
      h("span.grow"),
      files > 0 && isPlain && copyable(`interlinked rewind --session ${id.slice(0, 13)}`),
    ),
    h(".scroll", { "data-key": id }, timeline(steps, false)),
  );
}
