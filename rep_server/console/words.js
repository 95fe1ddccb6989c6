// Figures and names as the page writes them.
import { isolated, make, remark } from "./page.js";

/** @import { CatalogueEntry, NamedType } from "./api.d.ts" */

/** @param {number} count */
export function bytes(count) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), units.length - 1);
  return `${(count / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 2) return `${Math.round(seconds)} s`;
  if (hours < 1) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

/**
 * By the browser's clock.
 * @param {number} ms As Date.now() gives it.
 */
export function dated(ms) {
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** @param {string} clause */
export function sentence(clause) {
  return clause && `${clause[0].toUpperCase()}${clause.slice(1)}.`;
}

/**
 * At most two lines of it, with the rest in a tooltip.
 * @param {string} text
 */
export function clipped(text) {
  return text && make("bdi", { class: "name", title: text }, text);
}

/**
 * @param {string} checksum
 * @param {string} name
 */
export function modelLink(checksum, name) {
  const attributes = { "data-key": checksum, href: `#${checksum}`, class: "name", title: name };
  return make("a", attributes, isolated(name || checksum));
}

/** @param {CatalogueEntry} entry */
export function titleOf({ name, version }) {
  return `${name} ${version}`.trim();
}

/** @param {CatalogueEntry} entry */
export function signersOf({ signers }) {
  return signers.map(({ key, name }) => name || `key ${key}`).join(", ") || "unsigned";
}

/**
 * A command to copy, which wraps only between its words.
 * @param {string} line
 */
export function command(line) {
  const words = line.split(" ").flatMap((word) => [" ", make("span", {}, word)]);
  return make("code", {}, ...words.slice(1));
}

/** @param {NamedType} type */
export function typeCell({ entity_type, type_name }) {
  return [entity_type, remark(clipped(type_name))];
}
