// Builds the page. Names and markings are strangers' text, so nothing here parses HTML.

/** @typedef {string | Node} Content */

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Leaves alone what has not changed, so that a selection or the focus outlasts a refresh.
 * @param {string} id
 * @param {Node[]} children
 */
function fill(id, children) {
  const parent = find(id, HTMLElement);
  children.forEach((child, position) => {
    const old = parent.childNodes.item(position);
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * @param {string} id
 * @param {Content[][]} rows
 * @param {string} ifEmpty
 */
export function fillTable(id, rows, ifEmpty) {
  const lines = rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
  const apology = make("tr", {}, make("td", { colSpan: 5, className: "empty" }, ifEmpty));
  fill(id, lines.length > 0 ? lines : [apology]);
}

/**
 * @param {string} id
 * @param {[string, Content][]} terms
 */
export function fillTerms(id, terms) {
  const pairs = terms.map(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]);
  fill(id, pairs.map((pair) => make("div", {}, ...pair)));
}

/**
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  find(id, HTMLElement).textContent = text;
}

/** @param {number} count */
export function bytes(count) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), units.length - 1);
  return `${(count / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/**
 * Relative to the page, so that it works under a proxy's prefix.
 * @param {string} path
 */
export async function get(path) {
  // Not from document.baseURI: fetch() refuses an address that has a password in it.
  const response = await fetch(new URL(path, location.origin + location.pathname));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}
