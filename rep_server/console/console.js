import { models, showCatalogue } from "./catalogue.js";
import { entities, exerciseQuery, showExercise, unmodelled } from "./exercise.js";
import { showOverview } from "./overview.js";
import { find, jumpTo } from "./page.js";
import { followAddress, refreshPanel, shownModel, wantedModel } from "./panel.js";
import { Refresher, getJson } from "./server.js";

/** @import { Status } from "./api.d.ts" */

/** Damage, upstream's answers and the names of keys change without a new revision. */
const catalogueLifeMs = 5000;

let catalogueShown = { wanted: "", at: 0 };

function catalogueQuery() {
  return String(new URLSearchParams(models.parameters()));
}

/** @param {number} revision */
async function refreshCatalogue(revision) {
  const query = catalogueQuery();
  const wanted = `${revision} ${wantedModel()} ${query}`;
  if (wanted === catalogueShown.wanted && Date.now() - catalogueShown.at < catalogueLifeMs) return;
  catalogueShown = { wanted, at: Date.now() };
  const [catalogue] = await Promise.all([getJson(`api/models?${query}`), refreshPanel()]);
  if (query === catalogueQuery()) showCatalogue(catalogue);
}

function forgetCatalogue() {
  catalogueShown.wanted = "";
}

const refresher = new Refresher(async () => {
  try {
    const query = exerciseQuery();
    /** @type {Status} */
    const status = await getJson(`api/status?${query}`);
    showOverview(status);
    // If the user has gone on to other rows, the next refresh is already due.
    if (query === exerciseQuery()) showExercise(status, shownModel());
    await refreshCatalogue(status.revision);
  } catch (failure) {
    forgetCatalogue(); // A server that starts again counts its revisions from 0.
    throw failure;
  }
});

for (const table of [unmodelled, entities, models]) table.onChange = () => refresher.soon();
find("jumps", HTMLElement).addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) jumpTo(target.value);
});
addEventListener("hashchange", () => {
  followAddress();
  forgetCatalogue();
  refresher.soon();
});
followAddress();
refresher.soon();
