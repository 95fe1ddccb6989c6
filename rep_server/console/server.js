// Asking the server, and saying so when it does not answer.
import { fill, find, reveal } from "./page.js";
import { dated, duration } from "./words.js";

const refreshIntervalMs = 1000;
/** With the interval, this brings the banner within 4 s of the server's last answer. */
const patienceMs = 3000;
/** A connection may be dead where a new one would work. */
const requestTimeoutMs = 15_000;
const longestPressMs = 1500;
const silence = "the server is not answering";

export class RequestFailure extends Error {
  /** @param {number} [status] Absent if there was no answer. */
  constructor(status) {
    super(status ? `the server answered ${status}` : silence);
    this.status = status;
  }
}

/** @param {unknown} failure */
export function reason(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}

/**
 * Relative to the page, so that it works under a proxy's prefix.
 * @param {string} path
 * @param {AbortSignal} [signal]
 */
export async function get(path, signal) {
  // Not from document.baseURI: fetch() refuses an address that has a password in it.
  const response = await fetch(new URL(path, location.origin + location.pathname), { signal });
  if (!response.ok) throw new RequestFailure(response.status);
  return response;
}

/** Settles when the mouse's button is up. A row that moved during a click would lose that click. */
let released = Promise.resolve();
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => setTimeout(resolve, 0), { once: true });
    }
    setTimeout(resolve, longestPressMs);
  });
});

/**
 * Gives the answer at a moment when the page may be changed.
 * @param {string} path
 */
export async function getJson(path) {
  const answer = await get(path, AbortSignal.timeout(requestTimeoutMs))
    .then((response) => response.json())
    .catch((failure) => {
      throw failure instanceof RequestFailure ? failure : new RequestFailure();
    });
  await released;
  return answer;
}

/** Keeps the page up to date, with one request at a time, and shows the banner while it is not. */
export class Refresher {
  #refresh;
  #isBusy = false;
  #isWantedAgain = false;
  #nextRefresh = 0;
  #nextWarning = 0;
  #cause = silence;
  /** @type {number | null} */
  #answeredAt = null;

  /** @param {() => Promise<void>} refresh */
  constructor(refresh) {
    this.#refresh = refresh;
    const banner = find("banner", HTMLElement);
    new ResizeObserver(() => {
      document.documentElement.style.setProperty("--banner-height", `${banner.offsetHeight}px`);
    }).observe(banner);
  }

  /** Refreshes at once, or as soon as the present refresh is over. */
  async soon() {
    this.#isWantedAgain = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#nextRefresh);
    this.#nextWarning ||= window.setTimeout(() => this.#warn(), patienceMs);
    const askedAt = Date.now();
    try {
      await this.#refresh();
      this.#answeredAt = askedAt;
      this.#cause = silence;
      this.#showTrouble("");
    } catch (failure) {
      const isOurs = !(failure instanceof RequestFailure);
      this.#cause = isOurs ? `this page has failed (${failure}), so reload it` : reason(failure);
      this.#warn();
    }
    this.#isBusy = false;
    const delayMs = this.#isWantedAgain ? 0 : refreshIntervalMs;
    this.#nextRefresh = window.setTimeout(() => this.soon(), delayMs);
  }

  #warn() {
    const at = this.#answeredAt;
    this.#showTrouble(
      `Not live: ${this.#cause}.${at === null ? "" : ` These figures are from ${dated(at)}.`}`,
    );
    fill("age", at === null ? "" : `They are ${duration((Date.now() - at) / 1000)} old.`);
    this.#nextWarning = window.setTimeout(() => this.#warn(), refreshIntervalMs);
  }

  /** @param {string} trouble */
  #showTrouble(trouble) {
    clearTimeout(this.#nextWarning);
    this.#nextWarning = 0;
    reveal("banner", trouble !== "");
    fill("trouble", trouble);
    document.body.classList.toggle("stale", trouble !== "");
    document.title = (trouble && "Not live: ") + find("heading", HTMLElement).textContent;
  }
}
