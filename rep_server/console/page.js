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
 * @param {string} id
 * @param {boolean} isShown
 */
export function reveal(id, isShown) {
  find(id, HTMLElement).hidden = !isShown;
}

/**
 * Brings a section to the top, and has the next Tab go on from there.
 * @param {string} id
 */
export function jumpTo(id) {
  const section = find(id, HTMLElement);
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== ""));
  return made;
}

/**
 * A stranger's text within a sentence, whose order it must not be able to reverse.
 * @param {string} text
 */
export function isolated(text) {
  return make("bdi", {}, text);
}

/**
 * A line under a cell's main text. Nothing if it would be empty.
 * @param {...Content} parts
 */
export function remark(...parts) {
  return parts.some((part) => part !== "") ? make("small", {}, ...parts) : "";
}

/** @param {Node} node */
function isInUse(node) {
  const { anchorNode = null, focusNode = null } = getSelection() ?? {};
  return [document.activeElement, anchorNode, focusNode].some((used) => node.contains(used));
}

/** @param {Iterable<Node>} nodes */
function byKey(nodes) {
  return new Map(
    [...nodes].map((node, place) => {
      const key = node instanceof HTMLElement ? node.dataset.key : undefined;
      return [`${node.nodeName} ${key ?? `at ${place}`}`, node];
    }),
  );
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  updateChildren(old, fresh.childNodes);
}

/**
 * @param {Element} parent
 * @param {Iterable<Node>} children
 */
function updateChildren(parent, children) {
  const present = byKey(parent.childNodes);
  const wanted = byKey(children);
  for (const [key, node] of present) {
    if (!wanted.has(key)) parent.removeChild(node);
  }
  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const node = present.get(key) ?? fresh;
    if (node !== fresh) update(node, fresh);
    // To move a node is to lose its focus and its selection, so the others move around that one.
    if (node === next || (node !== fresh && isInUse(node))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * Changes only what differs, so that the focus and a selection outlast a refresh. A node with a
 * `data-key` is known by that, and any other by its place. Its listeners are not kept up to date.
 * @param {string} id
 * @param {...Content} children
 */
export function fill(id, ...children) {
  updateChildren(find(id, HTMLElement), make("div", {}, ...children).childNodes);
}

/**
 * @param {string} id
 * @param {[string, ...Content[]][]} terms
 */
export function fillTerms(id, terms) {
  const pairs = terms.map(([term, ...value]) => [make("dt", {}, term), make("dd", {}, ...value)]);
  fill(id, ...pairs.map((pair) => make("div", {}, ...pair)));
}
