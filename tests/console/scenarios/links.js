// A site has one row, which says since when its link is down, and why.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { play, serve, start, url } from "../site.js";

/** @import { Status } from "../../../rep_server/console/api.d.ts" */

/** @param {string} key */
function startPeer(key) {
  const lan = "--dis 127.255.255.255:4000 --transfer 127.255.255.255:4001";
  const link = `--link 127.0.0.1:4002 --peer 127.0.0.1:3002 --key-file ${key}`;
  return start(`gateway --store far ${lan} ${link}`);
}

await play(async (tab) => {
  const { page } = tab;
  const assertOneRow = async () => assert.equal((await tab.texts("#links tr")).length, 1);
  writeFileSync("ours.key", "a".repeat(48));
  writeFileSync("other.key", "b".repeat(48));
  await serve("gateway old.rep --store near --link 127.0.0.1:3002 --key-file ours.key");
  await page.goto(url);
  await tab.awaitText("#links", "No other site has dialled");

  let peer = startPeer("ours.key");
  await tab.awaitText("#links", /127.0.0.1:4002Up/);
  await peer.stop();
  await tab.awaitText("#links", /Down.*for \d+ s, since/);
  await tab.awaitText("#faults", "The link to 127.0.0.1:4002 has been down since");
  assert.ok(await tab.isInView("#faults"));

  peer = startPeer("other.key");
  await tab.awaitText("#links", /Down: .*another key/);
  await assertOneRow();
  await peer.stop();
  startPeer("ours.key");
  await tab.awaitText("#links", "Up");
  await assertOneRow();
  assert.equal(await tab.text("#faults"), "");

  // The gateway's own tests see that its row lasts. This is what it reports a day later.
  /** @type {Status} */
  const status = await (await fetch(`${url}api/status`)).json();
  assert.ok(status.gateway);
  status.gateway.standby = true;
  Object.assign(status.gateway.links[0], { up: false, since_s: 26 * 3600, why: "<b>it is silent" });
  await page.setRequestInterception(true);
  page.on("request", (request) => {
    if (!request.url().includes("api/status")) return request.continue();
    return request.respond({ contentType: "application/json", body: JSON.stringify(status) });
  });
  await tab.awaitText("#links", "Down: <b>it is silentfor 26 h 0 min, since");
  const yesterday = await page.evaluate(() =>
    new Date(Date.now() - 26 * 3600_000).toLocaleDateString(undefined, { dateStyle: "medium" }),
  );
  await tab.awaitText("#faults", `has been down since ${yesterday}`);
  await tab.awaitText("#standby", "standing by");
  await assertOneRow();
  await tab.checkFit("links");
});
