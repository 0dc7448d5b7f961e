// Everything that chooses what is shown lies in the address, so any view can be bookmarked.

const DEFAULT_RANGE = "7d";

/** @typedef {{ page: string, since: string, get: (name: string) => string | null }} Route */

/** @returns {Route} */
export function currentRoute() {
  const [path = "", query = ""] = location.hash.slice(2).split("?");
  const parameters = new URLSearchParams(query);
  return {
    page: path || "overview",
    since: parameters.get("since") ?? DEFAULT_RANGE,
    get: (name) => parameters.get(name),
  };
}

/**
 * The address of a page, in the current range of time.
 * @param {string} page
 * @param {Record<string, string>} [parameters]
 */
export function link(page, parameters = {}) {
  const query = new URLSearchParams({ since: currentRoute().since, ...parameters });
  if (query.get("since") === DEFAULT_RANGE) query.delete("since");
  return query.size > 0 ? `#/${page}?${query}` : `#/${page}`;
}

/**
 * The address of what is shown now, in another range of time.
 * @param {string} since
 */
export function linkToRange(since) {
  const parameters = new URLSearchParams(location.hash.split("?")[1]);
  return link(currentRoute().page, { ...Object.fromEntries(parameters), since });
}
