// Opens the entry in a real browser. ENTRY names a zip or a page to test instead of dist/'s.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { decodeSamples, mixChunks } from "../support/audio.js";
import { launchBrowser, serveFiles } from "../support/browser.js";
import { SIZE, decodePng } from "../support/image.js";
import { ROOT, createTempDirectory, runProbe, waitUntil } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { installProbe } from "./instrumentation.js";

export const SEED = 13;
export const LAYOUT = runProbe("layout");
export const SAVE_KEY = "Thirteen Below";
const CAMP = runProbe("camp");
/** Longer than a new menu ignores presses. */
export const GUARD_FRAMES = 50;
export const SAMPLE_RATE = 48000;
export const TICK_MS = 1000 / 60;
export const BROWSER_NAMES = ["Chromium", "Firefox"];

const entryPath = resolve(ROOT, process.env.ENTRY ?? "dist/thirteen-below.zip");
const entryBytes = readFileSync(entryPath);
export const ENTRY_HTML = entryPath.endsWith(".zip")
  ? unzipSync(entryBytes)["index.html"]
  : entryBytes;
const pagePath = join(createTempDirectory(), "index.html");
writeFileSync(pagePath, ENTRY_HTML);
export const FILE_URL = pathToFileURL(pagePath).href;

/** Serves, on a new origin, the entry and a scrollable host page that embeds it in an iframe. */
export async function serveEntry(iframeAttributes = "", html = ENTRY_HTML) {
  const hostPage = `<!doctype html><link rel=icon href=data:,><body style="margin:0;height:3000px">
    <iframe src=/game/ width=480 height=480 style="border:0" ${iframeAttributes}></iframe><input>`;
  const files = new Map(Object.entries({ "/game/": html, "/host": hostPage }));
  const { origin, requests } = await serveFiles(files);
  return { gameUrl: `${origin}/game/`, hostUrl: `${origin}/host`, requests };
}

/**
 * Calls `defineTests` once per browser, with `openGame` bound to that browser and with its name.
 * The browsers run concurrently.
 */
export function describeEachBrowser(title, defineTests) {
  describe(title, { concurrency: true }, () => {
    for (const name of BROWSER_NAMES) {
      describe(name, { concurrency: 1 }, () => {
        let browser;
        before(async () => (browser = await launchBrowser(name)));
        after(() => browser.close());
        defineTests((t, options) => openGame(browser, t, options), name);
      });
    }
  });
}

/** Only Chromium's driver can emulate a phone. */
export function createPhoneViewport(browserName, width, height) {
  return { width, height, ...(browserName == "Chromium" && { isMobile: true, hasTouch: true }) };
}

/** Launches a browser that is closed after the test `t`. */
export async function launchForTest(t, name, options) {
  const browser = await launchBrowser(name, options);
  t.after(() => browser.close());
  return browser;
}

/**
 * Opens the entry with empty storage for the duration of the test `t`, which fails on any console
 * error. Options:
 * - `scripts` run before the entry, each a function or `[function, argument]`.
 * - `realClock` leaves the frames to the browser.
 * - `skipWarmUp` returns before the first frame.
 * - `context` is another tab's browser context, to share its storage.
 */
export async function openGame(browser, t, options = {}) {
  const { url = FILE_URL, viewport = { width: 480, height: 480 }, scripts = [] } = options;
  const context = options.context ?? (await browser.createBrowserContext());
  const tab = new GameTab(await context.newPage(), options);
  t.after(async () => {
    if (browser.connected && !options.context) await context.close();
    assertEqual(tab.errors, [], "the page's errors");
  });
  if (viewport) await tab.page.setViewport(viewport);
  const probe = [installProbe, { layout: LAYOUT, seed: SEED, realClock: options.realClock }];
  for (const script of [probe, ...scripts])
    await tab.page.evaluateOnNewDocument(...[script].flat());
  await tab.load(url);
  return tab;
}

export class GameTab {
  errors = [];
  #warmsUp;

  constructor(page, { realClock, skipWarmUp }) {
    this.page = page;
    this.#warmsUp = !realClock && !skipWarmUp;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() == "error" && this.errors.push(message.text()));
  }

  async load(url = this.page.url()) {
    await this.page.goto(url, { timeout: 120_000 });
    this.frame = this.page.frames().at(-1);
    await waitUntil("the entry requests a frame", () => {
      assertEqual(this.errors, [], "the page's errors");
      return this.evaluate(() => !!(probe.frameCallback || probe.pictureCount));
    });
    // This ends in the middle of a tick, after the period in which a new screen ignores presses.
    if (this.#warmsUp) await this.stepFrames(60, 16.8);
  }

  evaluate(...args) {
    return this.frame.evaluate(...args);
  }

  /** Runs `frameCount` frames, `intervalMs` apart, and returns the game's state. */
  stepFrames(frameCount = 1, intervalMs = TICK_MS) {
    return this.evaluate((...args) => probe.stepFrames(...args), frameCount, intervalMs);
  }

  playScript(frames) {
    return this.evaluate((frames) => probe.playScript(frames), frames);
  }

  getState() {
    return this.evaluate(() => probe.getState());
  }

  setField(name, ...words) {
    return this.evaluate((...args) => probe.setField(...args), name, ...words);
  }

  getSave() {
    return this.evaluate(() => [...probe.save]);
  }

  isAudioRunning() {
    return this.evaluate(() => probe.audio.isRunning);
  }

  /** Removes and returns what `installAudioDevice` recorded, as `{ when, duration, lead, samples }`. */
  async takeAudioChunks() {
    const chunks = await this.evaluate(() =>
      probe.audio.chunks.splice(0).map((chunk) => {
        return { ...chunk, samples: new Uint8Array(chunk.samples.slice().buffer).toBase64() };
      }),
    );
    return chunks.map((chunk) => {
      return { ...chunk, samples: decodeSamples(Uint8Array.fromBase64(chunk.samples)) };
    });
  }

  /** Runs for `seconds`, and returns the audio that is queued for them. It may start with silence. */
  async recordAudio(seconds) {
    const startMs = await this.evaluate(() => {
      probe.audio.chunks = [];
      return probe.now + probe.stalledMs;
    });
    await this.stepFrames(seconds * 60);
    return mixChunks(await this.takeAudioChunks(), startMs / 1000, seconds, SAMPLE_RATE);
  }

  /** The times of the song's beats within the next `seconds`, on the frames' clock. */
  predictBeatTimes(seconds) {
    return this.evaluate((seconds) => probe.predictBeatTimes(seconds), seconds);
  }

  /**
   * Runs frames until the one that `timeMs` falls in, calls `press` at that time, and ends the frame.
   * The frame lasts `frameMs`, and starts `leadMs` before the press, or up to a tick less.
   */
  async pressAt(timeMs, press, { frameMs = TICK_MS, leadMs = TICK_MS } = {}) {
    await this.evaluate(
      (timeMs, leadMs) => {
        while (probe.now < timeMs - leadMs) probe.stepFrames(1);
        probe.eventDelayMs = timeMs - probe.now;
      },
      timeMs,
      leadMs,
    );
    await press();
    return this.evaluate((frameMs) => {
      probe.eventDelayMs = 0;
      return probe.stepFrames(1, frameMs);
    }, frameMs);
  }

  /** The page's coordinates of the picture's pixel `[x, y]`, which may be outside the picture. */
  toPagePosition([x, y]) {
    return this.evaluate(
      (x, y) => {
        const { left, top, width } = document
          .querySelector("canvas + canvas")
          .getBoundingClientRect();
        return [Math.round(left + (x * width) / 160), Math.round(top + (y * width) / 160)];
      },
      x,
      y,
    );
  }

  /** The page's coordinates of a row of the open list, which must not scroll. -1 is the last row. */
  async getRowPosition(rowIndex) {
    const { rowCount } = await this.getState();
    const rowsFromBottom = rowIndex < 0 ? -rowIndex : rowCount - rowIndex;
    const y = LAYOUT.listBottom - (rowsFromBottom - 0.5) * LAYOUT.rowHeight;
    return this.toPagePosition([SIZE / 2, y]);
  }

  saveSnapshot() {
    return this.evaluate(() => probe.saveSnapshot());
  }

  restoreSnapshot() {
    return this.evaluate(() => probe.restoreSnapshot());
  }

  async pressKey(key) {
    await this.page.keyboard.press(key);
    return this.stepFrames(2);
  }

  /** Taps the page at `[x, y]`, and runs `frameCount` frames. */
  async tap(position, frameCount = 2) {
    await this.page.touchscreen.tap(...position);
    return this.stepFrames(frameCount);
  }

  async click(position, frameCount = 2) {
    await this.page.mouse.click(...position);
    return this.stepFrames(frameCount);
  }

  /** Connects exactly these gamepads, each `{ x, y, button, mapping }`, and runs two frames. */
  async setGamepads(...gamepads) {
    await this.evaluate((gamepads) => void (probe.gamepads = gamepads), gamepads);
    return this.stepFrames(2);
  }

  /** Opens the cards of a level-up on the next tick of play. */
  async gainLevel() {
    await this.setField("experience", 10_000);
    assertState(await this.stepFrames(1), { screen: "Cards" }, "after a level-up");
    await this.setField("experience", 0);
  }

  /** From the title, loads a rich save and enters camp, where nothing attacks. */
  async enterCamp() {
    await this.evaluate((words) => probe.save.set(words), CAMP.save);
    await this.startRun();
    // A floor waits until the hero first moves.
    await this.pressKey("KeyW");
  }

  /** From the title, puts the hero on the fixture of camp that opens `screen`. */
  async openCampMenu(screen) {
    await this.enterCamp();
    await this.setField("position", CAMP.positions[screen]);
    assertState(await this.stepFrames(2 * GUARD_FRAMES), { screen }, "on the fixture");
  }

  /** Leaves the title for play. */
  async startRun() {
    assertState(await this.pressKey(" "), { screen: "Play" }, "after Space on the title");
    return this.stepFrames(30);
  }

  /** From play, toggles the pause menu's setting for the save's word `name`, and resumes. */
  async toggleSetting(name) {
    const initial = await this.pressKey("Escape");
    // The first row resumes. Every other setting is toggled twice, which restores it.
    for (let row = 1; row < LAYOUT.pauseRows.length; row++) {
      await this.pressKey("ArrowDown");
      if ((await this.pressKey(" "))[name] != initial[name]) {
        assertState(await this.pressKey("Escape"), { screen: "Play" }, "after Escape");
        return;
      }
      await this.pressKey(" ");
    }
    assert.fail(`expected a row of the pause menu to change ${name}, found none`);
  }

  /** The picture that the game last rendered. */
  async getPicture() {
    const channels = await this.evaluate(() => probe.image.data.join());
    return { width: SIZE, height: SIZE, data: Buffer.from(channels.split(",").map(Number)) };
  }

  /** The page as the browser composites it. */
  async takeScreenshot() {
    return decodePng(await this.page.screenshot({ captureBeyondViewport: false }));
  }
}
