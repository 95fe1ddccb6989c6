// Uses the console in headless Chromium, against the exercise that console_test.cpp sets up.
// usage: node visit.js URL SCREENSHOT_FOLDER
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { browse } from "./browser.js";

/** @import { Tab } from "./browser.js" */

const [url, screenshots] = process.argv.slice(2);
const hostileName = "<script>alert(1)</script>";
const many = 3000; // Pixels.

/** @param {Tab} tab */
async function checkTables(tab) {
  const { page } = tab;
  await tab.awaitText("#models", hostileName);
  await tab.awaitText("#entities", "<script>");
  await tab.awaitText("#unmodelled", "1.2.225.1.3.0.0");
  await tab.awaitText("#transfers", "not sending or receiving");
  await tab.awaitText("#figures", "Hit rate");
  assert.equal(await page.$("main script"), null);

  await page.type("#models-search", "toy 1.1.222");
  await page.waitForFunction(() => document.querySelectorAll("#models tr").length === 1);
  await tab.awaitText("#models", "Toy");
}

/** @param {Tab} tab */
async function checkPreview(tab) {
  const { page } = tab;
  await page.click("#models a");
  const textured = await tab.coloursOfPreview("Drag to turn");
  assert.ok(textured["010"] > many && textured["001"] > 0, JSON.stringify(textured));
  await tab.awaitText("#facts", "CC0-1.0");
  await tab.awaitText("#facts", "acme");
  await page.screenshot({ path: `${screenshots}/intact.png` });

  const [, coarse] = await page.$$eval("#level option", (all) => all.map((one) => one.value));
  await page.select("#level", coarse);
  assert.ok((await tab.coloursOfPreview("Drag to turn"))["110"] > many, "level 1 is yellow");
  await page.select("#sensor", "infrared");
  const infrared = await tab.coloursOfPreview("infrared skin");
  assert.ok(infrared["111"] > many && infrared["000"] > many, JSON.stringify(infrared));
  await page.screenshot({ path: `${screenshots}/infrared.png` });
  await page.select("#sensor", "visual");
  await page.select("#state", "destroyed");
  assert.ok((await tab.coloursOfPreview("Drag to turn"))["101"] > many, "the wreck is magenta");

  const sound = await page.$eval("audio", async (audio) => (await fetch(audio.src)).text());
  assert.ok(sound.startsWith("OggS"));
}

/** @param {Tab} tab */
async function checkAppearance(tab) {
  const { page } = tab;
  await page.goto(url);
  await tab.awaitText("#models", "Toy carrier");
  await page.type("#models-search", "carrier");
  await page.waitForFunction(() => document.querySelectorAll("#models tr").length === 1);
  await page.click("#models a");
  assert.ok((await tab.coloursOfPreview("Drag to turn"))["010"] > many, "its hull is green");
  await tab.awaitText("#facts", "rail 2");

  await page.select("#fields select[name=camouflage]", String(0x20001));
  const winter = await tab.coloursOfPreview("Drag to turn");
  assert.equal(winter["010"], undefined, "but not in winter");
  await page.screenshot({ path: `${screenshots}/winter.png` });
}

/**
 * The server is --open, and console_test.cpp checks that this leaves no upload behind.
 * @param {import("puppeteer-core").Browser} browser
 */
async function writeFromAnotherOrigin(browser) {
  const stranger = createServer((_request, response) => response.end("<p>Another site"));
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (stranger.address());
  const tab = await browser.newPage();
  await tab.goto(`http://127.0.0.1:${port}/`);
  await tab.evaluate(async (target) => {
    await fetch(`${target}v2/a/blobs/uploads/`, { method: "POST", mode: "no-cors" }).catch(String);
  }, url);
  stranger.close();
}

await browse(screenshots, async (tab) => {
  await tab.page.goto(url);
  await checkTables(tab);
  await checkPreview(tab);
  await checkAppearance(tab);
  await writeFromAnotherOrigin(tab.page.browser());
});
