// One model, which the address names after its "#".
import { standingOf, typesOf } from "./catalogue.js";
import { fill, fillTerms, find, make, reveal } from "./page.js";
import { Preview } from "./preview.js";
import { RequestFailure, get, getJson, reason } from "./server.js";
import { bytes, clipped, signersOf, titleOf } from "./words.js";

/** @import { Model } from "./api.d.ts" */
/** @import { Content } from "./page.js" */

const stateChoice = find("state", HTMLSelectElement);
const levelChoice = find("level", HTMLSelectElement);
const sensorChoice = find("sensor", HTMLSelectElement);
const fieldChoices = find("fields", HTMLDivElement);

/** @type {Model | null} */
let shown = null;
/** @type {Preview | null} */
let preview = null;
let framedChecksum = "";
let previewsAsked = 0;
/**
 * Where the focus goes back to.
 * @type {Element | null}
 */
let opener = null;

/** The checksum in the address. Empty if the panel is closed. */
export function wantedModel() {
  return /^#[0-9a-f]{16}$/.test(location.hash) ? location.hash.slice(1) : "";
}

/** The checksum of the model in the panel. Empty if there is none. */
export function shownModel() {
  return shown?.checksum ?? "";
}

async function showPreview() {
  if (!shown) return;
  const { checksum, states } = shown;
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
  fill("preview-note", "Loading…");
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
    fill("preview-note", isInfrared ? infrared : "Drag to turn, and scroll to zoom.");
  } catch (failure) {
    if (ticket !== previewsAsked) return;
    preview?.clear();
    fill("preview-note", `No preview: ${reason(failure)}.`);
  }
}

/** @param {Model} model */
function showFacts(model) {
  /** @type {[string, Content][]} */
  const sounds = model.sounds.map(({ name, when, digest }) => {
    const src = `api/models/${model.checksum}/sounds/${digest}`;
    const term = `Sound: ${name || when}`;
    return [term, make("audio", { controls: "", preload: "none", src, "aria-label": term })];
  });
  fillTerms("facts", [
    ["Checksum", model.checksum],
    ["Entity types", ...(model.types.length > 0 ? typesOf(model) : ["none"])],
    ["Tags", model.tags.join(", ") || "none"],
    ["Held as", ...standingOf(model)],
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
  const options = values.map(
    (one) => new Option(one.name, String(one.bits), false, one.name === at_rest),
  );
  return make("label", {}, `${name} `, make("select", { name }, ...options));
}

/** @param {string} note */
function clear(note) {
  shown = null;
  ++previewsAsked;
  preview?.clear();
  fill("facts");
  fill("model-note", note);
  reveal("details", false);
}

/** Asks again for what is said of the model, since it may have been signed, mapped or removed. */
export async function refreshPanel() {
  const checksum = wantedModel();
  if (!checksum) return;
  /** @type {Model | null} */
  const model = await getJson(`api/models/${checksum}`).catch((failure) => {
    if (failure instanceof RequestFailure && failure.status === 404) return null;
    throw failure;
  });
  if (checksum !== wantedModel()) return;
  if (!model) return clear("This server does not hold this model now.");
  const before = shown;
  shown = model;
  fill("model-name", clipped(titleOf(model)));
  fill("model-note");
  reveal("details", true);
  showFacts(model);
  if (!before) {
    stateChoice.replaceChildren(...model.states.map(({ name }) => new Option(name)));
    fieldChoices.replaceChildren(...model.fields.map(choiceFor));
    levelChoice.replaceChildren();
  }
  if (before?.whole !== model.whole) showPreview();
}

/** Opens or closes the panel to suit the address. It is filled at the next refresh. */
export function followAddress() {
  const checksum = wantedModel();
  const panel = find("model", HTMLElement);
  clear("Loading…");
  fill("model-name", checksum);
  panel.hidden = !checksum;
  if (checksum) find("model-name", HTMLElement).focus({ preventScroll: true });
  else if (opener instanceof HTMLElement) opener.focus();
}

function close() {
  history.pushState(null, "", location.href.split("#")[0]);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

find("tables", HTMLElement).addEventListener("click", ({ target }) => {
  opener = (target instanceof Element && target.closest("a")) || opener;
});
find("choices", HTMLElement).addEventListener("change", showPreview);
find("close", HTMLElement).addEventListener("click", close);
find("model", HTMLElement).addEventListener("keydown", ({ key }) => key === "Escape" && close());
