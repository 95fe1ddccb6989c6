// The server itself: its faults, figures, links and transfers.
import { fill, fillTerms, make, remark, reveal } from "./page.js";
import { Table } from "./table.js";
import { bytes, clipped, command, counted, dated, duration, sentence } from "./words.js";

/** @import { Link, Status, Transfer } from "./api.d.ts" */
/** @import { Row } from "./table.js" */

const maxTransfers = 10;

const links = new Table("links", [
  { title: "Site", share: 20 },
  { title: "State", share: 38 },
  { title: "DIS", share: 14 },
  { title: "Models", share: 14 },
  { title: "Control", share: 14 },
]);
const transfers = new Table("transfers", [
  { title: "Model", share: 35 },
  { title: "Way", share: 23 },
  { title: "Progress", share: 18 },
  { title: "Size", share: 24 },
]);

/**
 * Each link at the last refresh, with the time at which it went up or down.
 * @type {Map<string, Link & {changedAt: number, isSending: boolean}>}
 */
let knownLinks = new Map();

/** @param {Link[]} reported */
function noteLinks(reported) {
  const entries = reported.map((link) => {
    const before = knownLinks.get(link.peer);
    let changedAt = Date.now() - 1000 * link.since_s;
    // Each answer takes its own time to come, and the date shown must not wander with that.
    if (before?.up === link.up && Math.abs(before.changedAt - changedAt) < 5000) {
      changedAt = before.changedAt;
    }
    const isSending = link.up && link.sent.models > (before?.sent.models ?? Infinity);
    return /** @type {const} */ ([link.peer, { ...link, changedAt, isSending }]);
  });
  knownLinks = new Map(entries);
}

/** @param {Status} status */
function showFaults({ faults }) {
  const down = [...knownLinks.values()].filter((link) => !link.up);
  const ofLinks = down.map(({ peer, ever_up, changedAt, why }) => [
    ever_up
      ? `the link to ${peer} has been down since ${dated(changedAt)}`
      : `the link to ${peer} has not come up`,
    why,
  ]);
  // The table has the details, and the first screen must have room for other faults.
  if (down.length > 3) ofLinks.splice(0, down.length, [`${down.length} links are down`, ""]);
  const all = [...faults.map(({ cause, remedy }) => [cause, remedy]), ...ofLinks];
  const lines = all.map(([fault, more]) =>
    make("p", {}, make("strong", {}, sentence(fault)), " ", sentence(more)),
  );
  fill("faults", ...lines);
}

/** @param {Status} status */
function showFigures(status) {
  const requests = status.hits + status.misses;
  const { lan_model_bytes: onLan, http_model_bytes: byHttp, quota_bytes: quota } = status;
  const hitRate = requests > 0 ? `${Math.floor((100 * status.hits) / requests)}%` : "–";
  const figures = [
    ["Models", status.representations.toLocaleString(), "held whole"],
    ["Stored", bytes(status.store_bytes), quota > 0 ? `of ${bytes(quota)}` : "with no quota"],
    ["Hit rate", hitRate, `of ${counted(requests, "request")}`],
    ["Models sent", bytes(onLan + byHttp), `${bytes(byHttp)} by HTTP`],
    ["Bytes saved", bytes(status.saved_bytes), "from the store"],
  ];
  fillTerms(
    "figures",
    figures.map(([term, figure, more]) => [term, make("strong", {}, figure), remark(more)]),
  );
}

/** @param {Status} status */
function showStart({ representations, settings, follows_entities }) {
  reveal("start", representations === 0);
  const url = `${location.origin}/site/models:NAME`;
  const word = /^[\w:/.-]+$/.test(url) ? url : `'${url.replaceAll("'", "'\\''")}'`;
  const token = settings.pushing === "open" ? "" : " --token-file TOKENS";
  const listening = settings.dis
    ? `It listens for DIS exercise ${settings.exercise} at ${settings.dis}`
    : "It listens for no DIS";
  const keeping = follows_entities ? ", and keeps each model that is announced or asked for." : ".";
  const pushing =
    settings.pushing === "closed"
      ? "Nobody may push to it. Start it with --token-file TOKENS, and then run:"
      : "To push a model to it, run:";
  fill(
    "start-steps",
    make("p", {}, listening + keeping),
    make("p", {}, pushing),
    command(`repnet push MODEL.rep ${word}${token}`),
  );
}

/** @param {NonNullable<Status["gateway"]>} gateway */
function showLinks({ standby, saved_bytes }) {
  reveal("standby", standby);
  const rows = [...knownLinks.values()].map((link) => {
    const down = `${link.ever_up ? "Down" : "Never up"}${link.why && `: ${link.why}`}`;
    const state = link.up
      ? make(
          "span",
          {},
          `Up, at ${Math.round(link.bits_per_second / 1000).toLocaleString()} kbit/s`,
        )
      : make("span", { class: "alarm" }, down);
    const since = remark(`for ${duration(link.since_s)}, since ${dated(link.changedAt)}`);
    const traffic = ["dis", "models", "control"].map((kind) => [
      `${bytes(link.sent[kind])} out`,
      remark(`${bytes(link.received[kind])} in`),
    ]);
    return { key: link.peer, cells: [link.peer, [state, since], ...traffic] };
  });
  links.show(rows, "No other site has dialled since this gateway started.");
  fill("link-saving", `${bytes(saved_bytes)} of models were here already, and did not cross.`);
}

/**
 * @param {Transfer} transfer
 * @param {string} way
 * @returns {Row}
 */
function transferRow({ checksum, name, held_bytes: value, total_bytes: max }, way) {
  const progress = max > 0 ? make("progress", { max, value, "aria-label": way }) : "";
  const size = max > 0 ? `${bytes(value)} of ${bytes(max)}` : "not known yet";
  return { key: `${way} ${checksum}`, cells: [clipped(name || checksum), way, progress, size] };
}

/** @param {Status} status */
function showTransfers(status) {
  const rows = [
    ...status.sending.map((row) => transferRow(row, "Out, on the LAN")),
    ...status.transfers.map((row) => transferRow(row, row.total_bytes > 0 ? "In" : "Asked for")),
  ].slice(0, maxTransfers);
  /** @type {(what: string, way: string) => unknown} */
  const add = (what, way) => rows.push({ key: way, cells: [what, way, "", ""] });
  const more = status.transfer_count - rows.length;
  if (more > 0) add(`and ${more.toLocaleString()} more`, "");
  if (status.http_downloads > 0) add(counted(status.http_downloads, "pull"), "Out, by HTTP");
  if (status.http_uploads > 0) add(counted(status.http_uploads, "push", "pushes"), "In, by HTTP");
  for (const { peer, isSending } of knownLinks.values()) {
    if (isSending) add("Models for another site", `Out, to ${peer}`);
  }
  transfers.show(rows, "This server is not sending or receiving a model.");
}

/** @param {Status} status */
export function showOverview(status) {
  const { gateway, settings } = status;
  const dis = settings.dis ? `DIS at ${settings.dis}` : "no DIS";
  fill("heading", gateway ? "repnet gateway" : "repnet server");
  fill("exercise", `Exercise ${settings.exercise}, ${dis}, transfers at ${settings.transfer}`);
  noteLinks(gateway?.links ?? []);
  reveal("gateway", gateway !== null);
  if (gateway) showLinks(gateway);
  showFaults(status);
  showFigures(status);
  showStart(status);
  showTransfers(status);
}
