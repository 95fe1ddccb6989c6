// Old figures are never shown as live, and a failed store is told of on the first screen.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { play, run, serve, url } from "../site.js";

await play(async (tab) => {
  const { page } = tab;
  const opacity = () => page.$eval("#tables", (tables) => Number(getComputedStyle(tables).opacity));
  const awaitLive = () => page.waitForSelector("#banner", { hidden: true });
  // "ip netns exec" has given this script mounts of its own, which end with it.
  mkdirSync("disk");
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "none", "disk"]);
  const server = await serve("serve --store disk/store");
  await run("load --store disk/store library");
  await page.goto(url);
  await tab.awaitText("#models-count", "20");
  await awaitLive();
  await page.keyboard.press("End");
  await page.waitForFunction(() => scrollY > 300);

  server.child.kill("SIGSTOP");
  assert.match(await tab.textAfter(5000, "#banner"), /not answering.*figures are from .*\d:\d\d/);
  await tab.awaitText("#trouble", "Not live");
  const warning = await tab.text("#trouble");
  assert.ok(await tab.isInView("#banner"));
  assert.ok((await opacity()) < 0.7);
  assert.match(await page.title(), /^Not live/);
  assert.match(await tab.textAfter(3 * 3600_000, "#age"), /3 h \d min old/);
  assert.equal(await tab.text("#trouble"), warning, "the date stays that of the figures");
  await tab.checkFit("frozen");

  server.child.kill("SIGCONT");
  await awaitLive();
  assert.equal(await opacity(), 1);

  await server.stop();
  await tab.awaitText("#banner", "not answering");
  assert.ok(await tab.isInView("#banner"));
  await serve("serve old.rep --store disk/store --quota 1k");
  await awaitLive();
  await tab.awaitText("#models-count", "21");

  await page.evaluate(() => scrollTo(0, 0));
  await tab.awaitText("#faults", "over its quota");
  assert.throws(() => writeFileSync("disk/filler", Buffer.alloc(5 << 20)), /ENOSPC/);
  await tab.awaitText("#faults", "The disk is full");
  assert.ok(await tab.isInView("#faults"));
  await tab.checkFit("full");
  rmSync("disk/filler");
  renameSync("disk/store", "disk/moved");
  await tab.awaitText("#faults", "The store is gone");
  assert.doesNotMatch(await tab.text("#faults"), /full/);
});
