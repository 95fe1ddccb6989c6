import { fill, find, make } from "./page.js";

/** @import { Content } from "./page.js" */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {number} share Of the width, in per cent.
 * @property {string} [sort] The server's name for it.
 * @property {string} [also] The title of a second order, which in lower case is the server's name.
 */

/** @typedef {{key: string, cells: (Content | Content[])[]}} Row */

/** A table whose body has the ID `name`. */
export class Table {
  /**
   * @param {string} name
   * @param {Column[]} columns
   * @param {HTMLTableElement} element
   */
  constructor(name, columns, element = find(`${name}-table`, HTMLTableElement)) {
    this.name = name;
    this.columns = columns;
    this.element = element;
    this.headings = columns.map(({ title, share }) => {
      const heading = make("th", { scope: "col" }, title);
      heading.style.width = `${share}%`;
      return heading;
    });
    element.tabIndex = -1;
    element.append(
      make("thead", {}, make("tr", {}, ...this.headings)),
      make("tbody", { id: name }),
    );
  }

  /**
   * @param {Row[]} rows
   * @param {string} ifEmpty
   */
  show(rows, ifEmpty) {
    const lines = rows.map(({ key, cells }) => {
      const labelled = cells.map((cell, place) =>
        make("td", { "data-label": this.columns[place].title }, ...[cell].flat()),
      );
      return make("tr", { "data-key": key }, ...labelled);
    });
    if (lines.length === 0) {
      const cell = make("td", { colspan: this.columns.length, class: "empty" }, ifEmpty);
      lines.push(make("tr", {}, cell));
    }
    const focused = document.activeElement;
    fill(this.name, ...lines);
    // Its row has gone, and the next Tab should go on from here.
    if (!focused?.isConnected) this.element.focus({ preventScroll: true });
  }
}

/** A table that the server searches, sorts and cuts into pages. It fills `#NAME-section`. */
export class PagedTable extends Table {
  #sort = "";
  #offset = 0;
  #count = 0;

  /**
   * @param {string} name
   * @param {Column[]} columns
   * @param {{rows: number, sort: string, hint: string}} settings The rows of a page, the first
   *     order, and what can be searched for.
   */
  constructor(name, columns, { rows, sort, hint }) {
    const section = find(`${name}-section`, HTMLElement);
    const [heading] = section.children;
    const label = heading.textContent ?? "";
    super(name, columns, section.appendChild(make("table", { "aria-label": label })));
    this.rowsPerPage = rows;
    /** Called when the user wants other rows. */
    this.onChange = () => {};

    const id = `${name}-search`;
    this.search = make("input", { id, type: "search", placeholder: hint });
    this.search.ariaLabel = `Search ${label.toLowerCase()}`;
    this.search.addEventListener("input", () => this.turnTo(0));
    const count = make("span", { id: `${name}-count`, class: "faint" });
    section.prepend(make("div", { class: "bar" }, heading, count, this.search));

    /** @type {(title: string, order: string) => Node} */
    const sorter = (title, order) => {
      const button = make("button", { type: "button", "data-sort": order }, title);
      button.onclick = () => this.#sortBy(this.#sort === order ? `-${order}` : order);
      return button;
    };
    columns.forEach(({ title, sort: order, also }, place) => {
      if (order) this.headings[place].replaceChildren(sorter(title, order));
      if (also) this.headings[place].append(sorter(also, also.toLowerCase()));
    });

    this.previous = make("button", { id: `${name}-previous`, type: "button" }, "Previous");
    this.next = make("button", { id: `${name}-next`, type: "button" }, "Next");
    this.number = make("input", { id: `${name}-page`, type: "number", min: 1 });
    this.previous.addEventListener("click", () => this.turnTo(this.#page - 1));
    this.next.addEventListener("click", () => this.turnTo(this.#page + 1));
    this.number.addEventListener("change", () => this.turnTo(Number(this.number.value) - 1));
    const place = make("label", {}, "Page ", this.number, make("span", { id: `${name}-pages` }));
    const role = {
      class: "bar pager",
      "aria-label": `Pages of ${label.toLowerCase()}`,
      hidden: "",
    };
    this.pager = section.appendChild(make("nav", role, this.previous, place, this.next));
    this.#sortBy(sort);
  }

  get #page() {
    return Math.floor(this.#offset / this.rowsPerPage);
  }

  get #pages() {
    return Math.max(1, Math.ceil(this.#count / this.rowsPerPage));
  }

  /** @param {string} sort */
  #sortBy(sort) {
    this.#sort = sort;
    for (const button of this.element.querySelectorAll("th button")) {
      button.classList.toggle("sorted", button.getAttribute("data-sort") === sort.replace("-", ""));
    }
    const order = sort.startsWith("-") ? "descending" : "ascending";
    for (const heading of this.headings) {
      heading.ariaSort = heading.querySelector(".sorted") ? order : null;
    }
    this.turnTo(0);
  }

  /** @param {number} page From 0. */
  turnTo(page) {
    const nearest = Math.max(0, Math.min(Math.round(page), this.#pages - 1));
    this.#offset = nearest * this.rowsPerPage;
    this.number.valueAsNumber = nearest + 1;
    this.onChange();
  }

  /**
   * What to ask the server for.
   * @param {string} prefix
   */
  parameters(prefix = "") {
    const wanted = { q: this.search.value, sort: this.#sort, offset: this.#offset };
    const pairs = Object.entries({ ...wanted, limit: this.rowsPerPage });
    return pairs.map(([name, value]) => [prefix + name, String(value)]);
  }

  /**
   * @param {Row[]} rows
   * @param {{count: number, offset: number, total: number}} page `count` of the `total` match.
   * @param {string} ifNone What to say if the total is 0.
   */
  showPage(rows, { count, offset, total }, ifNone) {
    this.#count = count;
    if (offset !== this.#offset) {
      this.#offset = offset;
      this.number.valueAsNumber = this.#page + 1;
    }
    const matching = count < total ? `${count.toLocaleString()} of ` : "";
    fill(`${this.name}-count`, total > 0 ? matching + total.toLocaleString() : "");
    fill(`${this.name}-pages`, ` of ${this.#pages.toLocaleString()}`);
    this.search.hidden = total === 0 && !this.search.value && !this.search.matches(":focus");
    this.pager.hidden = this.#pages === 1 && !this.pager.matches(":focus-within");
    // Not `disabled`, which would take the focus away.
    this.previous.ariaDisabled = String(this.#page === 0);
    this.next.ariaDisabled = String(this.#page === this.#pages - 1);
    this.show(rows, total > 0 ? "Nothing matches." : ifNone);
  }
}
