// The page claims only what the server knows, and counts only what has happened.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { announce, metric, play, run, serve, start, url } from "../site.js";

/** @import { Tab } from "../browser.js" */

/** @param {Tab} tab */
async function checkPanel(tab) {
  const { page } = tab;
  await tab.awaitText("#models", "Toy");
  await page.click("#models a[title=Toy]");
  await tab.awaitText("#facts", "Signeracme");
  const counts = () => Promise.all(['hits_total{via="http"}', "saved_bytes_total"].map(metric));
  const fetched = page.waitForResponse((response) => response.request().resourceType() === "media");
  await page.$eval("audio", (audio) => void audio.play().catch(String));
  assert.ok((await fetched).ok());
  assert.deepEqual(await counts(), [0, 0]);

  await run("sign sound.rep --key range.key");
  await run(`push sound.rep ${url}site/models`);
  await tab.awaitText("#facts", /acme, range|range, acme/);
  await run("rm --store store Toy --force");
  await tab.awaitText("#model", "does not hold this model");
  assert.equal(await tab.isInView("#details"), false);
  await page.click("#close");
}

/** @param {Tab} tab */
async function checkSending(tab) {
  await tab.awaitText("#transfers", "not sending or receiving");
  const watcher = start("watch");
  const vehicle = { number: 1, type: "1.3.225.6.1.1.0" };
  const heartbeat = setInterval(() => announce([vehicle]), 500);
  const seen = tab.awaitText("#transfers", /HeavyOut, on the LAN.* of (\d{3}\.\d k|\d\.\d M)B/);
  await seen.finally(() => clearInterval(heartbeat));
  // At this pace the model takes four minutes.
  const saved = await metric("saved_bytes_total");
  assert.ok(saved > 0 && saved < statSync("heavy.rep").size / 2, String(saved));
  await tab.awaitText("#unmodelled", "has a model for every entity");
  await watcher.stop();
}

/**
 * An entity goes back to the model for its type when its tag is withdrawn, or lapses.
 * @param {Tab} tab
 */
async function checkTagsEnd(tab) {
  const row = '#entities [data-key="9:9:3"]';
  const heartbeat = setInterval(() => announce([{ number: 3, type: "1.1.222.1.2.1.0" }]), 300);
  heartbeat.unref();
  /** @type {[string, NodeJS.Signals][]} */
  const endings = [
    ["60", "SIGTERM"],
    ["0.3", "SIGKILL"],
  ];
  for (const [seconds, signal] of endings) {
    const announcer = start(`announce heavy.rep --entity 9:9:3 --heartbeat ${seconds}`);
    await tab.awaitText(row, "Heavy");
    await announcer.stop(signal);
    await tab.awaitText(row, "T-72 oldby type");
  }
  clearInterval(heartbeat);
}

await play(async (tab) => {
  await run("keygen acme");
  await run("keygen range");
  await run("sign old.rep heavy.rep sound.rep broken.rep long.rep --key acme.key");
  const trust = "--trust acme.pub --trust range.pub";
  await serve(`serve old.rep heavy.rep sound.rep --store store --open --rate 64k ${trust}`);
  await tab.page.goto(url);
  await tab.awaitText("#unmodelled", "Not known, since this server hears no entity");
  await checkPanel(tab);
  await checkSending(tab);

  // A stand-in is held for each of these, but a client takes only the model that is announced.
  start("host accents.rep broken.rep");
  start("host long.rep --transfer 127.255.255.255:4001");
  await tab.awaitText("#unmodelled", "Its own model was refused: it is not signed");
  await tab.awaitText("#unmodelled", "Its own model does not decode");
  await tab.awaitText("#unmodelled", "Its own model is not here: no host or server answered");
  assert.doesNotMatch(await tab.text("#unmodelled"), /stand-in|repnet map/);
  assert.equal(await metric("unmodelled_types"), 3);

  await announce([{ number: 2, type: "1.1.71.7.1.0.0" }]);
  await tab.awaitText(
    "#unmodelled tr",
    /refused.*T-72 olda stand-in.*goes for 1 entity.*repnet map/,
  );
  await tab.checkFit("truth");
  await checkTagsEnd(tab);
});
