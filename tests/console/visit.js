// Uses the console in headless Chromium, against the exercise that console_test.cpp sets up.
// usage: node visit.js URL SCREENSHOT_FOLDER
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import puppeteer from "puppeteer-core";

const [url, screenshots] = process.argv.slice(2);
const hostileName = "<script>alert(1)</script>";

const browser = await puppeteer.launch({
  executablePath: "/usr/bin/chromium",
  pipe: true,
  timeout: 120_000,
  args: ["--no-sandbox", "--no-proxy-server", "--enable-unsafe-swiftshader"],
  defaultViewport: { width: 1360, height: 860 },
});
const page = await browser.newPage();
page.setDefaultTimeout(120_000);

/** @type {string[]} */
const complaints = [];
page.on("pageerror", (error) => complaints.push(String(error)));
page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
page.on("dialog", (dialog) => {
  complaints.push("a script from the network ran");
  dialog.dismiss();
});
page.on("request", (request) => {
  const address = request.url().replace(/^blob:/, "");
  if (!address.startsWith(url) && !address.startsWith("data:")) complaints.push(address);
});

/**
 * @param {string} selector
 * @param {string} text
 */
async function awaitText(selector, text) {
  await page.waitForFunction(
    (where, wanted) => document.querySelector(where)?.textContent?.includes(wanted),
    { polling: 100 },
    selector,
    text,
  );
}

/**
 * Waits for the preview, and counts its pixels by their strong channels: "101" is magenta.
 * @param {string} note
 */
async function coloursOfPreview(note) {
  await awaitText("#preview-note", note);
  return page.$eval("canvas", (canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const pixels = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    /** @type {Record<string, number>} */
    const counts = {};
    for (let at = 0; at < pixels.length; at += 4) {
      const rgb = [pixels[at], pixels[at + 1], pixels[at + 2]];
      const key = rgb.map((value) => Number(value > Math.max(60, 0.6 * Math.max(...rgb)))).join("");
      counts[key] = (counts[key] ?? 0) + 1;
    }
    return counts;
  });
}

async function checkTables() {
  await awaitText("#models", hostileName);
  await awaitText("#entities", "<script>");
  await awaitText("#unmodelled", "1.2.225.1.3.0.0");
  await awaitText("#transfers", "Nothing is on its way");
  await awaitText("#figures", "Hit rate");
  assert.equal(await page.$("main script"), null);

  await page.type("#search", "toy 1.1.222");
  await page.waitForFunction(() => document.querySelectorAll("#models tr").length === 1);
  await awaitText("#models", "Toy");
}

async function checkPreview() {
  const many = 5000;
  await page.click("#models a");
  const textured = await coloursOfPreview("Drag to turn");
  assert.ok(textured["010"] > many && textured["001"] > 0, JSON.stringify(textured));
  await awaitText("#facts", "CC0-1.0");
  await awaitText("#facts", "acme");
  await page.screenshot({ path: `${screenshots}/intact.png` });

  const [, coarse] = await page.$$eval("#level option", (all) => all.map((one) => one.value));
  await page.select("#level", coarse);
  assert.ok((await coloursOfPreview("Drag to turn"))["110"] > many, "level 1 is yellow");
  await page.select("#sensor", "infrared");
  const infrared = await coloursOfPreview("infrared skin");
  assert.ok(infrared["111"] > many && infrared["000"] > many, JSON.stringify(infrared));
  await page.screenshot({ path: `${screenshots}/infrared.png` });
  await page.select("#sensor", "visual");
  await page.select("#state", "destroyed");
  assert.ok((await coloursOfPreview("Drag to turn"))["101"] > many, "the wreck is magenta");

  const sound = await page.$eval("audio", async (audio) => (await fetch(audio.src)).text());
  assert.ok(sound.startsWith("OggS"));
}

async function checkAppearance() {
  await page.goto(url);
  await awaitText("#models", "Toy carrier");
  await page.type("#search", "carrier");
  await page.waitForFunction(() => document.querySelectorAll("#models tr").length === 1);
  await page.click("#models a");
  assert.ok((await coloursOfPreview("Drag to turn"))["010"] > 5000, "its hull is green");
  await awaitText("#facts", "rail 2");

  await page.select("#fields select[name=camouflage]", String(0x20001));
  assert.equal((await coloursOfPreview("Drag to turn"))["010"], undefined, "but not in winter");
  await page.screenshot({ path: `${screenshots}/winter.png` });
}

/** The server is --open, and console_test.cpp checks that this leaves no upload behind. */
async function writeFromAnotherOrigin() {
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

try {
  await page.goto(url);
  await checkTables();
  await checkPreview();
  await checkAppearance();
  assert.deepEqual(complaints, []);
  await writeFromAnotherOrigin();
} catch (failure) {
  await page.screenshot({ path: `${screenshots}/failure.png` });
  console.error(complaints);
  throw failure;
} finally {
  await browser.close();
}
