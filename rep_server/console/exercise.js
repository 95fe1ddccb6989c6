// The live entities, and the entity types that lack a model. The server knows what it offers for
// each, and not what an image generator then draws.
import { fill, find, jumpTo, make, remark, reveal } from "./page.js";
import { PagedTable } from "./table.js";
import { clipped, command, counted, modelLink, sentence, typeCell } from "./words.js";

/** @import { Status, Supply, UnmodelledType } from "./api.d.ts" */

export const unmodelled = new PagedTable(
  "unmodelled",
  [
    { title: "Entity type", share: 24, sort: "type" },
    { title: "Entities", share: 14, sort: "entities" },
    { title: "On offer", share: 62 },
  ],
  { rows: 5, sort: "-entities", hint: "Type, by number or name" },
);

export const entities = new PagedTable(
  "entities",
  [
    { title: "ID", share: 17, sort: "id" },
    { title: "Marking", share: 15, sort: "marking" },
    { title: "Entity type", share: 25, sort: "type" },
    { title: "Model", share: 32, sort: "model", also: "Checksum" },
    { title: "Heard", share: 11, sort: "heard" },
  ],
  { rows: 15, sort: "id", hint: "ID, marking, type, model or checksum" },
);

/** If it is not empty, only the entities of this type that lack a model are listed. */
let chosenType = "";

/** @param {string} type */
function chooseType(type) {
  chosenType = type;
  reveal("entities-filter", type !== "");
  fill("entities-filter-text", `Only those of type ${type} that have no model.`);
  entities.search.value = "";
  entities.turnTo(0);
  jumpTo("entities-section");
  if (type) find("entities-all", HTMLElement).focus();
}

unmodelled.element.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.type) chooseType(target.dataset.type);
});
find("entities-all", HTMLElement).addEventListener("click", () => chooseType(""));

export function exerciseQuery() {
  const pairs = [...entities.parameters("entities."), ...unmodelled.parameters("unmodelled.")];
  return String(new URLSearchParams([...pairs, ["entities.unmodelled", chosenType]]));
}

/** @type {Record<Supply["state"], string>} */
const troubles = {
  held: "",
  unchecked: "",
  arriving: "",
  asking: "is being asked for",
  in_part: "is held only in part",
  broken: "does not decode",
  refused: "was refused",
  missing: "is not here",
};

/** @param {Supply} supply */
function describe({ origin, state, checksum, model, listed, cause }) {
  if (origin === "none") return [make("span", { class: "alarm" }, "None for this type")];
  const name = listed ? modelLink(checksum, model) : make("span", {}, checksum);
  if (troubles[state]) {
    const whose = { own: "its own model", by_type: "its type's model", stand_in: "its stand-in" };
    const trouble = sentence(`${whose[origin]} ${troubles[state]}${cause && `: ${cause}`}`);
    return [name, make("small", { class: state === "asking" ? "" : "alarm" }, trouble)];
  }
  const notes = [
    { own: "", by_type: "by type", stand_in: "a stand-in" }[origin],
    { arriving: "arriving", unchecked: "not decoded yet" }[String(state)],
    listed ? checksum : "",
  ];
  return [name, remark(notes.filter(Boolean).join(", "))];
}

/**
 * @param {UnmodelledType} row
 * @param {string} openModel A checksum, or empty.
 */
function offersFor({ entity_type, groups }, openModel) {
  const lines = groups.map((group) => {
    const share =
      groups.length > 1 ? `This goes for ${counted(group.entities, "entity", "entities")}.` : "";
    const others = group.models > 1 ? `${counted(group.models, "model")} are in this state.` : "";
    const more = [share, others, sentence(group.remedy)].filter(Boolean).join(" ");
    return make("div", {}, ...describe(group), remark(more));
  });
  // An entity that announces a checksum takes nothing else, so no mapping would help it.
  if (groups.some(({ origin }) => origin !== "own")) {
    const line = `repnet map --store DIR ${entity_type} ${openModel || "MODEL"}`;
    lines.push(make("div", { "data-key": "map" }, command(line)));
  }
  return lines;
}

/** @param {Status} status */
function whyNoEntities({ follows_entities, settings, pdus_skipped }) {
  if (!follows_entities) return "This gateway leaves the entities to the site's server.";
  if (!settings.dis) return "This server listens for no DIS.";
  const others = pdus_skipped > 0 ? " PDUs of other exercises or kinds have been heard." : "";
  return `No entity of exercise ${settings.exercise} is being heard at ${settings.dis}.${others}`;
}

/**
 * @param {Status} status
 * @param {string} openModel The checksum that the command to map a type is to name, or empty.
 */
export function showExercise(status, openModel) {
  const types = status.unmodelled.map((row) => {
    const type = row.entity_type;
    const count = counted(row.entities, "entity", "entities");
    const link = make("button", { type: "button", class: "link", "data-type": type }, count);
    return { key: type, cells: [typeCell(row), link, offersFor(row, openModel)] };
  });
  unmodelled.showPage(
    types,
    { ...status.unmodelled_page, total: status.unmodelled_count },
    status.entity_count > 0
      ? "This server has a model for every entity that it hears."
      : "Not known, since this server hears no entity.",
  );

  const live = status.entities.map((row) => {
    const heard = `${Math.round(row.silent_s)} s ago`;
    return {
      key: row.id,
      cells: [row.id, clipped(row.marking), typeCell(row), describe(row), heard],
    };
  });
  const page = { ...status.entities_page, total: status.entity_count };
  entities.showPage(live, page, whyNoEntities(status));
}
