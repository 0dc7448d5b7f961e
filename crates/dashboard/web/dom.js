// The only way onto the page. Strings become text nodes, so nothing recorded is ever markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | null | undefined | false>} Attributes */

// Controls and the overrides of writing direction would let a command look like another.
const DECEPTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
function visible(text) {
  return text.replace(DECEPTIVE, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);
}

/**
 * An element, from `tag.class.class`. Attributes named `--like-this` are CSS variables, which
 * the content security policy allows where it forbids a `style` attribute.
 * @param {string} selector
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  for (const name of classes.filter(Boolean)) element.classList.add(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  for (const child of children.flat().filter(isPresent)) {
    element.append(child instanceof Node ? child : visible(String(child)));
  }
  return element;
}

/**
 * @template T
 * @param {T | null | undefined | false} value
 * @returns {value is T}
 */
function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/** @param {string} selector */
export function find(selector) {
  const element = document.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Makes `parent` hold `children`, keeping the nodes that stay. A live update thus leaves
 * scrolling, focus, selection and unfolded rows alone. `data-key` says which rows are the same.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function patch(parent, children) {
  const spare = Map.groupBy([...parent.childNodes], identity);
  const wanted = children.map((child) => {
    const old = spare.get(identity(child))?.shift();
    return old ? update(old, child) : child;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key}` : node.nodeName;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return old;
  }
  // What the reader has unfolded, and what was loaded for it, are not the page's to change.
  if (old.hasAttribute("data-loaded")) return old;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value ?? "";
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patch(old, [...fresh.childNodes]);
  return old;
}
