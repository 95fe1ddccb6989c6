import { make, remark } from "./page.js";
import { PagedTable } from "./table.js";
import { bytes, clipped, modelLink, signersOf, titleOf, typeCell } from "./words.js";

/** @import { Catalogue, CatalogueEntry } from "./api.d.ts" */

const maxTypesInRow = 3;

export const models = new PagedTable(
  "models",
  [
    { title: "Name", share: 24, sort: "name", also: "Checksum" },
    { title: "Entity type", share: 22, sort: "type" },
    { title: "Tag", share: 20, sort: "tag" },
    { title: "Signer", share: 12, sort: "signer" },
    { title: "Size", share: 11, sort: "size" },
    { title: "Held as", share: 11, sort: "standing" },
  ],
  { rows: 15, sort: "name", hint: "Name, type, tag, signer or checksum" },
);

/**
 * A line for each of its types, which says whether this is the build that serves it.
 * @param {CatalogueEntry} entry
 */
export function typesOf({ checksum, types }) {
  return types.map((type) => {
    const { served_by: serving, mapped } = type;
    let service = remark("no build serves it");
    if (serving?.checksum === checksum) {
      service = remark(mapped ? "mapped to this build" : "served by this build");
    } else if (serving) {
      const other = make("a", { href: `#${serving.checksum}` }, serving.checksum.slice(0, 8));
      const isHeld = serving.standing !== "upstream";
      service = remark("served by ", isHeld ? other : "a build", ` (${serving.standing})`);
    }
    return make("div", { "data-key": type.entity_type }, ...typeCell(type), service);
  });
}

/** @param {CatalogueEntry} entry */
export function standingOf({ standing, whole, verdict }) {
  const faults = [whole ? "" : "only in part", verdict === "broken" ? "does not decode" : ""];
  return [standing, ...faults.map((fault) => fault && make("small", { class: "alarm" }, fault))];
}

/**
 * They wrap after the repository.
 * @param {CatalogueEntry} entry
 */
function tagsOf({ tags }) {
  const title = tags.join(", ");
  const pieces = title.split(/(?<=:)/).flatMap((piece) => [piece, make("wbr", {})]);
  return title && make("span", { class: "name", title }, ...pieces);
}

/** @param {Catalogue} catalogue */
export function showCatalogue(catalogue) {
  const rows = catalogue.models.map((entry) => {
    const more = entry.types.length - maxTypesInRow;
    const cells = [
      [modelLink(entry.checksum, titleOf(entry)), remark(entry.checksum)],
      [...typesOf(entry).slice(0, maxTypesInRow), remark(more > 0 ? `and ${more} more` : "")],
      tagsOf(entry),
      clipped(signersOf(entry)),
      bytes(entry.bytes),
      standingOf(entry),
    ];
    return { key: entry.checksum, cells };
  });
  models.showPage(rows, catalogue, "Nothing is held.");
}
