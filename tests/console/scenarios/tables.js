// Every entity and model can be reached, and a refresh does not disturb the user.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { announce, play, run, serve, url } from "../site.js";

/** @import { Tab } from "../browser.js" */

const t72 = "1.1.222.1.2.1.0";
const aircraft = "1.2.225.1.3.0.0";
const hostileName = "Éperon <img src=x onerror=alert(1)>";
const typeNames = `<ebv><cet uid="30" name="Entity Types"><entity kind="1" domain="2" country="225">
  <category value="1" description="Fighter">
    <subcategory value="3" description="${hostileName.replace("<", "&lt;")}"/>
  </category></entity></cet></ebv>`;

/**
 * Searches a table, and waits until it shows that many matches and this first row.
 * @param {Tab} tab
 * @param {string} table
 * @param {string} query
 * @param {number} count
 * @param {string | RegExp} first
 */
async function search(tab, table, query, count, first) {
  await tab.retype(`#${table}-search`, "");
  await tab.awaitText(`#${table}-count`, /^[\d,]+$/);
  await tab.retype(`#${table}-search`, query);
  await tab.awaitText(`#${table}-count`, RegExp(`^${count} of`));
  await tab.awaitText(`#${table} tr:first-child`, first);
}

/** @param {Tab} tab */
async function checkCatalogue(tab) {
  const { page } = tab;
  await tab.awaitText("#models-count", "23");
  await tab.awaitText("#models tr:nth-child(2)", "Lorry 2");
  await page.click("#models-next");
  await tab.awaitText("#models tr:first-child", "Lorry 16");
  await page.click("#models-section [data-sort=name]");
  await tab.awaitText("#models tr:first-child", "Véhicule");
  await page.click("#models-section [data-sort=checksum]");
  await page.waitForFunction(() => {
    const links = [...document.querySelectorAll("#models td:first-child a")];
    const checksums = links.map((link) => link.getAttribute("href"));
    return String(checksums) === String([...checksums].sort());
  });
  await page.click("#models-section [data-sort=tag]");
  await page.click("#models-section [data-sort=tag]");
  await tab.awaitText("#models tr:first-child", "site/models:winter");
  await search(tab, "models", "VEHICULE skoda", 1, "Véhicule Škoda");
  await search(tab, "models", "lórry 1.1.13.7.1.20", 1, "Lorry 20");
  const key = (await (await fetch(`${url}api/models?q=winter`)).json()).models[0].signers[0].key;
  await search(tab, "models", key, 1, "T-72 old");
  await search(tab, "models", "site/models:spring", 1, /T-72 new.*served by this build/);
  const checksum = await page.$eval("#models a", (link) => link.hash.slice(1));
  await search(tab, "models", checksum, 1, "T-72 new");
  await search(tab, "models", t72, 2, `served by ${checksum.slice(0, 8)} (pushed)`);
  return checksum;
}

/**
 * @param {Tab} tab
 * @param {string} checksum Of the build that serves the T-72.
 */
async function checkEntities(tab, checksum) {
  const { page } = tab;
  await tab.retype("#entities-page", "9999");
  await page.keyboard.press("Enter");
  await tab.awaitText("#entities tr:last-child", "9:9:2001");
  await search(tab, "entities", "9:9:1999", 1, "M1999");
  await search(tab, "entities", "m170", 11, "9:9:170M170");
  await search(tab, "entities", "EPERON", 3, hostileName);
  await search(tab, "entities", checksum, 20, "T-72 new");
  await search(tab, "entities", "spring", 20, "T-72 new");
  await page.click("#entities-section [data-sort=marking]");
  await page.click("#entities-section [aria-sort=ascending] [data-sort=marking]");
  await tab.awaitText("#entities tr:first-child", "M2001");
  await page.click("#entities-section [data-sort=id]");
}

/** @param {Tab} tab */
async function checkTypeWithNoModel(tab) {
  await tab.awaitText("#unmodelled code", `repnet map --store DIR ${aircraft} MODEL`);
  await tab.awaitText("#unmodelled", hostileName);
  await tab.page.focus("#unmodelled button");
  await tab.page.keyboard.press("Enter");
  await tab.awaitText("#entities-count", /^3 of/);
  assert.ok(await tab.isInView("#entities"));
  await tab.checkFit("unmodelled");
  await tab.page.keyboard.press("Enter");
  await tab.awaitText("#entities-count", /^2,000$/);
}

/** @param {Tab} tab */
async function checkPlaceIsKept(tab) {
  const { page } = tab;
  const row = '#entities [data-key="9:9:9"]';
  await page.focus(`${row} a`);
  await page.$eval(`${row} td`, (cell) => getSelection()?.selectAllChildren(cell));
  await announce([
    { number: 1, type: t72 },
    { number: 4, type: t72, leaves: true },
  ]);
  await page.waitForSelector('#entities [data-key="9:9:1"]');
  await page.waitForSelector('#entities [data-key="9:9:4"]', { hidden: true });
  assert.equal(await page.evaluate(() => String(getSelection()).trim()), "9:9:9");
  assert.ok(await page.$(`${row} a:focus`));

  // The rows change between the press and the release, however slow this machine is.
  await page.evaluate(() => {
    addEventListener("pointerdown", () => Reflect.get(window, "dropTimersBeyond")(1000));
  });
  await page.hover(`${row} a`);
  await announce([{ number: 2, type: t72, leaves: true }]);
  await page.mouse.down();
  const model = await tab.text("#entities a:active");
  await sleep(1500);
  await page.mouse.up();
  await tab.awaitText("#model-name", model);
}

/**
 * Runs the command that the page shows, which names the model that is open.
 * @param {Tab} tab
 */
async function checkMapping(tab) {
  await tab.awaitText("#unmodelled code", / [0-9a-f]{16}$/);
  const command = await tab.text("#unmodelled code");
  await run(command.replace("repnet ", "").replace("DIR", "store"));
  await tab.awaitText("#unmodelled", "has a model for every entity");
  await tab.awaitText("#facts", `${aircraft}${hostileName}mapped to this build`);
  await search(tab, "models", "eperon", 1, "mapped to this build");
  const { tags } = await (await fetch(`${url}v2/site/models/tags/list`)).json();
  assert.ok(tags.includes(`dis-${aircraft}`));
  assert.equal(await tab.page.$("main img"), null);
}

await play(async (tab) => {
  await run("keygen acme");
  await run("sign old.rep --key acme.key");
  writeFileSync("names.xml", typeNames);
  await serve("serve --store store --open --type-names names.xml");
  await run("load --store store library");
  for (const [file, tag] of [
    ["old", "winter"],
    ["new", "spring"],
    ["accents", "latest"],
  ]) {
    await run(`push ${file}.rep ${url}site/models:${tag}`);
  }
  const vehicles = Array.from({ length: 2000 }, (_, place) => {
    const number = place + 2;
    let type = `1.1.13.7.1.${1 + (number % 20)}.0`;
    if (number % 100 === 1) type = t72;
    if (number % 600 === 0) type = aircraft;
    return { number, type, marking: `M${number}` };
  });
  await tab.page.goto(url);
  // A busy machine may drop a datagram.
  const heartbeat = setInterval(() => announce(vehicles), 2000);
  await announce(vehicles);
  await tab.awaitText("#entities-count", "2,000").finally(() => clearInterval(heartbeat));
  await tab.checkFit("tables");

  await checkEntities(tab, await checkCatalogue(tab));
  await announce(vehicles);
  await checkTypeWithNoModel(tab);
  await checkPlaceIsKept(tab);
  await checkMapping(tab);
});
