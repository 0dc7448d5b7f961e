/** @import { Answers } from "./answers.d.ts" */

/**
 * Asks the server. The address is relative, so the dashboard works under any prefix.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Record<string, string>} [parameters]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, parameters = {}) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
