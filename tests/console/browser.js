// Headless Chromium, and the steps that the console's tests have in common.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const patienceMs = 90_000;

/**
 * Runs in the page. Time passes as usual, and `skipTime` makes more of it pass at once.
 */
function installClock() {
  const { setTimeout: start, clearTimeout: stop } = window;
  const realNow = Date.now;
  let skippedMs = 0;
  /** @type {Map<number, {due: number, run: () => void}>} */
  const timers = new Map();
  /** @param {number} id */
  const cancel = (id) => {
    stop(id);
    timers.delete(id);
  };
  Date.now = () => realNow() + skippedMs;
  Object.assign(window, {
    clearTimeout: cancel,
    /** @type {(task: () => void, delayMs: number) => number} */
    setTimeout(task, delayMs = 0) {
      const run = () => {
        cancel(id);
        task();
      };
      const id = Number(start(run, delayMs));
      timers.set(id, { due: Date.now() + delayMs, run });
      return id;
    },
    /** @param {number} delayMs Timers that are due after this long will never run. */
    dropTimersBeyond(delayMs) {
      for (const [id, { due }] of timers) if (due > Date.now() + delayMs) cancel(id);
    },
    /** @param {number} ms */
    skipTime(ms) {
      const end = Date.now() + ms;
      for (;;) {
        const [next] = [...timers.values()].sort((a, b) => a.due - b.due);
        if (!next || next.due > end) break;
        skippedMs += Math.max(0, next.due - Date.now());
        next.run();
      }
      skippedMs += Math.max(0, end - Date.now());
    },
  });
}

/** One tab. It notes each script error, each dialogue and each request to another machine. */
export class Tab {
  /**
   * @param {import("puppeteer-core").Page} page
   * @param {string} screenshots A folder.
   */
  constructor(page, screenshots) {
    this.page = page;
    this.screenshots = screenshots;
    /** @type {string[]} */
    this.complaints = [];
    page.on("pageerror", (error) => this.complaints.push(String(error)));
    page.on("console", (message) => {
      // The tests stop servers and remove models, and the browser logs each request that fails.
      const isExpected = /^Failed to load resource/.test(message.text());
      if (message.type() === "error" && !isExpected) this.complaints.push(message.text());
    });
    page.on("dialog", (dialog) => {
      this.complaints.push("a script from the network ran");
      dialog.dismiss();
    });
    page.on("request", (request) => {
      const isOurs = /^(data:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(request.url());
      if (!isOurs) this.complaints.push(request.url());
    });
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent ?? "");
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((element) => element.textContent ?? ""));
  }

  /**
   * Waits until an element that is not hidden has this text.
   * @param {string} selector
   * @param {string | RegExp} wanted
   */
  async awaitText(selector, wanted) {
    const [text, pattern] = typeof wanted === "string" ? [wanted, ""] : ["", wanted.source];
    try {
      await this.page.waitForFunction(
        (where, part, source) =>
          [...document.querySelectorAll(where)].some((element) => {
            const found = element.textContent ?? "";
            return element.checkVisibility() && found.includes(part) && RegExp(source).test(found);
          }),
        { polling: 50 },
        selector,
        text,
        pattern,
      );
    } catch (cause) {
      throw new Error(`${selector} lacks ${wanted}: ${await this.texts(selector)}`, { cause });
    }
  }

  /**
   * Types over what a field holds.
   * @param {string} selector
   * @param {string} text
   */
  async retype(selector, text) {
    await this.page.focus(selector);
    await this.page.evaluate(() => document.execCommand("selectAll"));
    await (text ? this.page.keyboard.sendCharacter(text) : this.page.keyboard.press("Delete"));
  }

  /**
   * Whether the middle of the element is on the screen, with nothing over it.
   * @param {string} selector
   */
  isInView(selector) {
    return this.page.$eval(selector, (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return (
        height > 0 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
      );
    });
  }

  /**
   * Moves the page's clock on, and gives an element's text before anything else can happen.
   * @param {number} ms
   * @param {string} selector
   */
  textAfter(ms, selector) {
    return this.page.$eval(
      selector,
      (element, skipped) => {
        Reflect.get(window, "skipTime")(skipped);
        return element.checkVisibility() ? (element.textContent ?? "") : "";
      },
      ms,
    );
  }

  /**
   * Waits for the preview, and counts its pixels by their strong channels: "101" is magenta.
   * @param {string} note
   */
  async coloursOfPreview(note) {
    await this.awaitText("#preview-note", note);
    return this.page.$eval("canvas", (canvas) => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      const pixels = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      /** @type {Record<string, number>} */
      const counts = {};
      for (let at = 0; at < pixels.length; at += 4) {
        const rgb = [pixels[at], pixels[at + 1], pixels[at + 2]];
        const least = Math.max(60, 0.6 * Math.max(...rgb));
        const key = rgb.map((value) => Number(value > least)).join("");
        counts[key] = (counts[key] ?? 0) + 1;
      }
      return counts;
    });
  }

  /** @param {number} width */
  resize(width) {
    return this.page.setViewport({ width, height: 800 });
  }

  /**
   * Takes screenshots of a narrow window and a wide one, and checks that the page fits each.
   * @param {string} name
   */
  async checkFit(name) {
    for (const width of [400, 1280]) {
      await this.resize(width);
      await this.page.screenshot({ path: `${this.screenshots}/${name}-${width}.png` });
      const used = await this.page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(used <= width, `${name} takes ${used} pixels of ${width}`);
    }
  }
}

/**
 * Runs `steps` in a new browser. It fails if the page has complained.
 * @param {string} screenshots A folder.
 * @param {(tab: Tab) => Promise<void>} steps
 */
export async function browse(screenshots, steps) {
  const browser = await puppeteer.launch({
    executablePath: "/usr/bin/chromium",
    pipe: true,
    timeout: patienceMs,
    args: ["--no-sandbox", "--no-proxy-server", "--enable-unsafe-swiftshader"],
    defaultViewport: { width: 1280, height: 800 },
  });
  const tab = new Tab(await browser.newPage(), screenshots);
  tab.page.setDefaultTimeout(patienceMs);
  await tab.page.evaluateOnNewDocument(installClock);
  try {
    await steps(tab);
    assert.deepEqual(tab.complaints, []);
  } catch (failure) {
    console.error(tab.complaints);
    await tab.page.screenshot({ path: `${screenshots}/failure.png`, fullPage: true });
    throw failure;
  } finally {
    await browser.close();
  }
}
