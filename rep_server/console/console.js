import { bytes, fillTable, fillTerms, find, get, make, say } from "./page.js";
import { Preview } from "./preview.js";

/** @import { Entity, Model, Status, CatalogueEntry } from "./api.d.ts" */

const refreshIntervalMs = 1000;

const search = find("search", HTMLInputElement);
const stateChoice = find("state", HTMLSelectElement);
const levelChoice = find("level", HTMLSelectElement);
const sensorChoice = find("sensor", HTMLSelectElement);
const fieldChoices = find("fields", HTMLDivElement);

/** @type {Model | null} */
let chosen = null;
/** @type {Preview | null} */
let preview = null;
let framedChecksum = "";
let shownRevision = -1;
let previewsAsked = 0;

/** @param {unknown} failure */
function reason(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}

/**
 * @param {string} checksum
 * @param {string} name
 */
function modelLink(checksum, name) {
  return make("a", { href: `#${checksum}` }, name || checksum);
}

/** @param {CatalogueEntry} entry */
function signersOf(entry) {
  return entry.signers.map(({ key, name }) => name || `key ${key}`).join(", ") || "unsigned";
}

/**
 * @param {number} shown
 * @param {number} count
 */
function tally(shown, count) {
  return shown < count ? `first ${shown} of ${count}` : String(count);
}

/** @param {Entity} entity */
function modelOf({ outfit, checksum, model }) {
  if (outfit === "none") {
    return make("span", { className: "alarm" }, checksum ? `${checksum}, not held` : "none");
  }
  const note = { own: "", by_type: ", by type", stand_in: ", a stand-in" }[outfit];
  return make("span", {}, modelLink(checksum, model), note);
}

/** @param {Status} status */
function showFigures(status) {
  const requests = status.hits + status.misses;
  const quota = status.quota_bytes > 0 ? ` of ${bytes(status.quota_bytes)}` : "";
  const percent = Math.round((100 * status.hits) / requests);
  fillTerms("figures", [
    ["Models", String(status.representations)],
    ["Stored", bytes(status.store_bytes) + quota],
    ["Hit rate", requests > 0 ? `${percent}% of ${requests}` : "–"],
    ["Bytes saved", bytes(status.saved_bytes)],
    ["Sent on the LAN", bytes(status.lan_sent_bytes)],
    ["Sent by HTTP", bytes(status.http_sent_bytes)],
  ]);
}

/** @param {Status} status */
function showExercise({ unmodelled, unmodelled_count, entities, entity_count, transfers }) {
  say("unmodelled-count", tally(unmodelled.length, unmodelled_count));
  const gaps = unmodelled.map((row) => [
    make("span", { className: "alarm" }, row.entity_type),
    String(row.entities),
    row.stand_in ? `${row.stand_in}, a stand-in` : "nothing",
  ]);
  fillTable("unmodelled", gaps, "Every type in the exercise has a model.");

  say("entities-count", tally(entities.length, entity_count));
  const live = entities.map((row) => [
    row.id,
    row.marking,
    row.entity_type,
    modelOf(row),
    `${Math.round(row.silent_s)} s ago`,
  ]);
  fillTable("entities", live, "No entity has been heard.");

  const arriving = transfers.map((row) => [
    row.name || row.checksum,
    make("progress", row.total_bytes > 0 ? { max: row.total_bytes, value: row.held_bytes } : {}),
    row.total_bytes > 0 ? `${bytes(row.held_bytes)} of ${bytes(row.total_bytes)}` : "asking",
  ]);
  fillTable("transfers", arriving, "Nothing is on its way.");
}

/** @param {Status} status */
function showLinks({ gateway }) {
  if (!gateway) return;
  document.getElementById("gateway")?.removeAttribute("hidden");
  const rows = gateway.links.map((link) => [
    link.peer,
    link.up
      ? `up, ${Math.round(link.bits_per_second / 1000)} kbit/s`
      : make("span", { className: "alarm" }, "down"),
    ...["dis", "models", "control"].map(
      (kind) => `${bytes(link.sent[kind] ?? 0)} / ${bytes(link.received[kind] ?? 0)}`,
    ),
  ]);
  fillTable("links", rows, "No peer has dialled.");
  say("link-saving", `${bytes(gateway.saved_bytes)} of models were here, and did not cross.`);
}

async function showCatalogue() {
  const query = search.value;
  const response = await get(`api/models?${new URLSearchParams({ q: query })}`);
  /** @type {{count: number, models: CatalogueEntry[]}} */
  const { count, models } = await response.json();
  if (query !== search.value) return;
  say("models-count", tally(models.length, count));
  const rows = models.map((entry) => [
    modelLink(entry.checksum, `${entry.name} ${entry.version}`.trim()),
    entry.entity_types.join(", "),
    bytes(entry.bytes),
    entry.whole ? entry.standing : `${entry.standing}, in part`,
    signersOf(entry),
  ]);
  fillTable("models", rows, query ? "Nothing matches." : "Nothing is held yet.");
}

async function refresh() {
  try {
    /** @type {Status} */
    const status = await (await get("api/status")).json();
    showFigures(status);
    showExercise(status);
    showLinks(status);
    if (status.revision !== shownRevision) await showCatalogue();
    shownRevision = status.revision;
    say("trouble", "");
  } catch (failure) {
    shownRevision = -1;
    say("trouble", `Out of touch with the server: ${reason(failure)}`);
  }
  setTimeout(refresh, refreshIntervalMs);
}

async function showPreview() {
  if (!chosen) return;
  const { checksum, states } = chosen;
  const state = states[stateChoice.selectedIndex];
  const isInfrared = sensorChoice.value === "infrared";
  const hasSkin = isInfrared && state.infrared_triangles.length > 0;
  const levels = hasSkin ? state.infrared_triangles : state.triangles;
  const level = Math.min(Math.max(levelChoice.selectedIndex, 0), levels.length - 1);
  levelChoice.replaceChildren(
    ...levels.map((count, index) => new Option(`${index}: ${count.toLocaleString()} triangles`)),
  );
  levelChoice.selectedIndex = level;

  const ticket = ++previewsAsked;
  say("preview-note", "Loading…");
  try {
    preview ??= new Preview(find("preview", HTMLCanvasElement));
    const sensor = sensorChoice.value;
    const query = new URLSearchParams({ state: state.name, level: String(level), sensor });
    const fields = [...fieldChoices.querySelectorAll("select")];
    const appearance = fields.reduce((bits, field) => bits + Number(field.value), 0);
    if (fields.length > 0) query.set("appearance", String(appearance));
    const glb = await (await get(`api/models/${checksum}/preview.glb?${query}`)).arrayBuffer();
    const model = await Preview.parse(glb);
    if (ticket !== previewsAsked) return;
    preview.show(model, isInfrared, framedChecksum !== checksum);
    framedChecksum = checksum;
    const infrared = hasSkin ? "The vendor's infrared skin." : "Heat zones, under way.";
    say("preview-note", isInfrared ? infrared : "Drag to turn, and scroll to zoom.");
  } catch (failure) {
    if (ticket !== previewsAsked) return;
    preview?.clear();
    say("preview-note", `No preview: ${reason(failure)}.`);
  }
}

/** @param {Model} model */
function showFacts(model) {
  /** @type {[string, Node][]} */
  const sounds = model.sounds.map(({ name, when, digest }) => [
    `Sound: ${name || when}`,
    make("audio", { controls: true, preload: "none", src: `v2/repnet/blobs/${digest}` }),
  ]);
  fillTerms("facts", [
    ["Checksum", model.checksum],
    ["Entity types", model.entity_types.join(", ") || "none"],
    ["Vendor", model.vendor || "not stated"],
    ["Licence", model.licence || "not stated"],
    ["Signer", signersOf(model)],
    ["Size", bytes(model.bytes)],
    ["Lights", model.lights.join(", ") || "none"],
    ["Stations", model.stations.join(", ") || "none"],
    ...sounds,
  ]);
}

/** @param {Model["fields"][number]} field */
function choiceFor({ name, values, at_rest }) {
  const select = make("select", { name });
  for (const one of values) {
    select.append(new Option(one.name, String(one.bits), false, one.name === at_rest));
  }
  const label = make("label", { textContent: `${name} ` });
  label.append(select);
  return label;
}

async function showModel() {
  const checksum = location.hash.slice(1);
  if (!/^[0-9a-f]{16}$/.test(checksum)) return;
  try {
    /** @type {Model} */
    const model = await (await get(`api/models/${checksum}`)).json();
    if (location.hash !== `#${checksum}`) return;
    chosen = model;
    say("model-name", `${model.name} ${model.version}`.trim());
    find("details", HTMLElement).hidden = false;
    showFacts(model);
    stateChoice.replaceChildren(...model.states.map(({ name }) => new Option(name)));
    fieldChoices.replaceChildren(...model.fields.map(choiceFor));
    levelChoice.replaceChildren();
    await showPreview();
  } catch (failure) {
    find("details", HTMLElement).hidden = true;
    say("model-name", `Cannot show ${checksum}: ${reason(failure)}`);
  }
}

search.addEventListener("input", () => showCatalogue().catch(() => (shownRevision = -1)));
for (const choice of [stateChoice, levelChoice, sensorChoice, fieldChoices]) {
  choice.addEventListener("change", showPreview);
}
addEventListener("hashchange", showModel);
refresh();
showModel();
