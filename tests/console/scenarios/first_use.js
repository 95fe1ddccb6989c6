// An empty server says how to fill it, and the preview is right in a wide window and a narrow one.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { play, run, serve, url } from "../site.js";

/** @import { Tab } from "../browser.js" */

/** @param {Tab} tab */
async function checkClearParts(tab) {
  await tab.page.click("#models a");
  const visual = await tab.coloursOfPreview("Drag to turn");
  assert.ok(visual["010"] > 3000 && !visual["100"], JSON.stringify(visual));
  await tab.page.select("#sensor", "infrared");
  const infrared = await tab.coloursOfPreview("Heat zones");
  const drawn = infrared["111"] / visual["010"];
  assert.ok(drawn > 0.8 && drawn < 1.2, `infrared shows ${drawn} times as much`);

  await tab.page.focus("canvas");
  await tab.page.keyboard.press("+");
  assert.ok((await tab.coloursOfPreview("Heat zones"))["111"] > infrared["111"]);
  await tab.page.keyboard.press("Escape");
  await tab.page.waitForSelector("#models a:focus");
}

/** @param {Tab} tab */
async function checkLongName(tab) {
  const { page } = tab;
  const widths = () =>
    page.$$eval("#models tr:first-child td", (all) => all.map((td) => td.clientWidth));
  const before = await widths();
  await run("load --store store long.rep library");
  await tab.awaitText("#models-count", "22");
  await page.click("#models-section [data-sort=name]");
  await tab.awaitText("#models tr:first-child", "WWWW");
  assert.deepEqual(await widths(), before);
  assert.ok(await page.$eval("#models a", (link) => link.clientHeight < 50));

  await tab.resize(400);
  await page.click("#models a");
  await tab.awaitText("#preview-note", "infrared skin");
  assert.ok(await tab.isInView("canvas"));
  await tab.checkFit("long-name");
  await tab.resize(400);
  await page.click("#close");
  await page.waitForSelector("#models a:focus");
  assert.ok(await tab.isInView("#models a"));
}

await play(async (tab) => {
  writeFileSync("TOKENS", "sesame\n");
  await serve("serve --store store --exercise 7 --dis 127.255.255.255:3456 --token-file TOKENS");
  await tab.page.goto(url);
  await tab.awaitText("#start", "exercise 7 at 127.255.255.255:3456");
  assert.ok(await tab.isInView("#start code"));
  await tab.checkFit("empty");

  const command = await tab.text("#start code");
  await run(command.replace("repnet ", "").replace("MODEL.rep", "clear.rep"));
  await tab.awaitText("#models", "Clear");
  assert.equal(await tab.isInView("#start"), false);
  await checkClearParts(tab);
  await checkLongName(tab);
});
