/** @import { Checkpoint, FileDiff } from "../answers.d.ts" */
/** @import { Route } from "../route.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { moment, number } from "../format.js";
import { agent, card, copyable, empty, partOf, row, split, when } from "../parts.js";
import { link } from "../route.js";
import { sessionLink } from "../steps.js";

const ACTIONS = { create: "new", modify: null, delete: "deleted" };

/** @param {Route} route */
export async function checkpoints({ get }) {
  const { checkpoints, total } = await ask("checkpoints");
  const id = get("id") ?? checkpoints[0]?.id;
  if (id === undefined) return [empty("There is no checkpoint yet.", "interlinked checkpoint")];
  const rows = checkpoints.map((checkpoint) => checkpointRow(checkpoint, id));
  const list = card(
    "Checkpoints",
    partOf(rows.length, total, "checkpoint"),
    h(".scroll", {}, rows),
  );
  return [split(list, await detail(id).catch((error) => card(id, null, empty(error.message))))];
}

/**
 * @param {Checkpoint} checkpoint
 * @param {string} chosen
 */
function checkpointRow({ id, at, trigger, message, agent: name }, chosen) {
  return row(
    link("checkpoints", { id }),
    id === chosen,
    h(".line", {}, h("b.grow", {}, message || id), h("span.tag", {}, trigger)),
    h(".line.small", {}, name && agent(name), h("code.muted.grow", {}, id), when(at)),
  );
}

/** @param {string} id */
async function detail(id) {
  const { checkpoint, against, files, total } = await ask("checkpoint", { id });
  return card(
    checkpoint.message || checkpoint.id,
    partOf(files.length, total, "file"),
    h(
      ".facts",
      {},
      checkpoint.session && sessionLink(checkpoint.agent, checkpoint.session),
      h("span.muted", {}, `${moment(checkpoint.at)}, against ${against}`),
      h("span.grow"),
      /^[0-9a-f]+$/.test(checkpoint.id) && copyable(`interlinked rewind ${checkpoint.id}`),
    ),
    total > 0
      ? h(".scroll.diffs", { "data-key": id }, files.map(fileDiff))
      : empty("No file differs."),
  );
}

/** @param {FileDiff} diff */
function fileDiff({ path, action, added, removed, omitted, hunks }) {
  const line = (/** @type {FileDiff["hunks"][0][0]} */ line) =>
    h(
      line.old === null ? "tr.added" : line.new === null ? "tr.removed" : "tr",
      {},
      h("th", {}, line.old),
      h("th", {}, line.new),
      h("td", {}, line.text),
    );
  return h(
    "details.diff",
    { open: "", "data-key": path },
    h(
      "summary.line",
      {},
      h("code.grow", {}, path),
      ACTIONS[action] && h("span.tag", {}, ACTIONS[action]),
      added > 0 && h("code.good", {}, `+${number(added)}`),
      removed > 0 && h("code.alarm", {}, `−${number(removed)}`),
    ),
    h(
      "table",
      {},
      hunks.map((lines) => h("tbody", {}, lines.map(line))),
    ),
    omitted && h("p.caveat", {}, omitted),
  );
}
