// Measures the zip's processor time in Chromium while playing, throttled, paused and hidden, and
// its time to the first frame. A peer's measurements alternate with those.

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { unzipSync } from "fflate";
import { BUILD_DIRECTORY, runBenchmark } from "./bench-harness.js";

/**
 * @typedef {import("puppeteer-core").Page} Page
 * @typedef {[x: number, y: number, pressed: boolean][]} GamepadScript The state on each tick.
 * @typedef {import("puppeteer-core").Viewport} Viewport
 * @typedef {{ seed: number, depth: number, gamepad: GamepadScript, checksum: number }} Fight
 * @typedef {{ fight: Fight, throttledFight: Fight, peer?: string,
 *   screenshotDirectory?: string }} Request
 * @typedef {{ frameCount: number, firstFrameTime: number, soundCount: number,
 *   gamepad: GamepadScript, exports: WebAssembly.Exports, onScriptEnd?: () => void }} Monitor
 */

const SMALL_WINDOW = { width: 480, height: 480 };
const LARGE_WINDOW = { width: 1280, height: 800 };
/** The slowdown of the main thread that stands in for a cheap phone. */
const THROTTLE_RATE = 4;
/** Frames before a measurement starts, during which the browser optimises the code. */
const WARM_UP_FRAMES = 120;
/** Longer than a paused game stays awake. */
const SETTLE_MS = 3000;
const IDLE_MS = 3000;
/** Long enough for Gravepassing's title and its two pages of text. */
const PEER_INTRO_MS = 8000;
const PEER_PLAY_MS = 8000;
/** The time to the first frame is the median of this many page loads. */
const LOAD_COUNT = 5;

await runBenchmark(async (/** @type {Request} */ request, browser, origin, files) => {
  const zipPaths = { entry: join(BUILD_DIRECTORY, "thirteen-below.zip"), peer: request.peer };
  for (const [name, zipPath] of Object.entries(zipPaths)) {
    if (!zipPath) continue;
    const contents = unzipSync(readFileSync(zipPath));
    if (!contents["index.html"]) throw new Error(`${zipPath} has no index.html`);
    for (const [path, bytes] of Object.entries(contents)) files.set(`/${name}/${path}`, bytes);
  }

  /** @param {string} name @param {{ newPage: () => Promise<Page> }} context */
  const openGame = async (name, viewport = SMALL_WINDOW, context = browser) => {
    const page = await context.newPage();
    await page.setViewport(viewport);
    await page.evaluateOnNewDocument(installMonitor, name == "entry");
    await page.goto(`${origin}/${name}/index.html`);
    await page.waitForFunction("monitor.frameCount > 0", { polling: 100 });
    return page;
  };
  /** @param {Page} page @param {string} name */
  const takeScreenshot = async (page, name) => {
    if (!request.screenshotDirectory) return;
    mkdirSync(request.screenshotDirectory, { recursive: true });
    await page.screenshot({ path: `${join(request.screenshotDirectory, name)}.png` });
  };

  /** @param {Viewport} viewport @param {string} name */
  const measurePeer = async (viewport, name) => {
    if (!request.peer) return undefined;
    const page = await openGame("peer", viewport);
    await pressSpaceRepeatedly(page, PEER_INTRO_MS);
    const load = await measureLoad(page, walkAndFire(page));
    await takeScreenshot(page, name);
    await page.close();
    return load;
  };

  let page = await openGame("entry", LARGE_WINDOW);
  const playingLarge = await measureFight(page, request.fight);
  await takeScreenshot(page, "entry-large");
  await page.close();
  const peerLarge = await measurePeer(LARGE_WINDOW, "peer-large");

  page = await openGame("entry");
  await page.emulateCPUThrottling(THROTTLE_RATE);
  const throttled = await measureFight(page, request.throttledFight);
  await takeScreenshot(page, "throttled");
  await page.close();

  const peer = await measurePeer(SMALL_WINDOW, "peer");
  page = await openGame("entry");
  const playing = await measureFight(page, request.fight);
  await takeScreenshot(page, "entry");

  // Escape has no effect on the card screen, so any cards are taken first.
  await pressSpaceRepeatedly(page, 1000);
  await page.keyboard.press("Escape");
  const paused = await measureIdleLoad(page);
  await takeScreenshot(page, "paused");

  await page.keyboard.press("Escape");
  // An existing tab, because a new one's start-up would count towards the hidden load.
  await (await browser.pages())[0].bringToFront();
  await page.waitForFunction("document.hidden", { polling: 100 });
  const hidden = await measureIdleLoad(page);
  await page.close();

  // The games alternate, and each load has a new context, so no cache or save carries over.
  /** @type {Record<string, number[]>} */
  const firstFrameTimes = { entry: [], peer: [] };
  for (let index = 0; index < LOAD_COUNT; index++) {
    for (const name of request.peer ? ["entry", "peer"] : ["entry"]) {
      const context = await browser.createBrowserContext();
      const page = await openGame(name, SMALL_WINDOW, context);
      firstFrameTimes[name].push(Number(await page.evaluate("monitor.firstFrameTime")));
      await context.close();
    }
  }
  return {
    version: await browser.version(),
    playing,
    paused,
    hidden,
    peer,
    playing_large: playingLarge,
    peer_large: peerLarge,
    throttled,
    first_picture: getMedian(firstFrameTimes.entry),
    peer_first_picture: getMedian(firstFrameTimes.peer),
  };
});

/** Plays `fight` through the gamepad, and checks it against the native game.
 * @param {Page} page @param {Fight} fight */
async function measureFight(page, fight) {
  // Audio starts only after a user gesture.
  await page.keyboard.press("Shift");
  const script = page.evaluate(playScript, fight, "/wasm-loader.js");
  await page.waitForFunction(
    `monitor.gamepad.length && monitor.gamepad.length < ${fight.gamepad.length - WARM_UP_FRAMES}`,
    { polling: 200 },
  );
  const load = await measureLoad(page, script);
  if ((await script) != fight.checksum) {
    throw new Error(`expected the native checksum ${fight.checksum}, got ${await script}`);
  }
  if (!load.soundCount) throw new Error("expected the page to play audio, but it played none");
  return load;
}

/** @param {number[]} values */
function getMedian(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {Page} page @param {number} durationMs */
async function pressSpaceRepeatedly(page, durationMs) {
  for (const end = Date.now() + durationMs; Date.now() < end; await sleep(100)) {
    await page.keyboard.press("Space", { delay: 200 });
  }
}

/** @param {Page} page */
async function walkAndFire(page) {
  await page.keyboard.down("Space");
  for (const direction of /** @type {const} */ (["Right", "Down", "Left", "Up"])) {
    await page.keyboard.press(`Arrow${direction}`, { delay: PEER_PLAY_MS / 4 });
  }
}

/** The lower of two measurements, because the browser runs background tasks at intervals.
 * @param {Page} page */
async function measureIdleLoad(page) {
  await sleep(SETTLE_MS);
  const first = await measureLoad(page, sleep(IDLE_MS));
  const second = await measureLoad(page, sleep(IDLE_MS));
  return first.processes < second.processes ? first : second;
}

/**
 * The processor time per second of the page and its browser, until `end` settles. Other load on the
 * machine affects it much less than it affects wall time.
 * @param {Page} page @param {Promise<unknown>} end
 */
async function measureLoad(page, end) {
  const pageSession = await page.createCDPSession();
  const browserSession = await page.browser().target().createCDPSession();
  await pageSession.send("Performance.enable", { timeDomain: "threadTicks" });
  const readCounters = async () => {
    const [frameCount, soundCount] = /** @type {number[]} */ (
      await page.evaluate("[monitor.frameCount, monitor.soundCount]")
    );
    const { metrics } = await pageSession.send("Performance.getMetrics");
    const { processInfo } = await browserSession.send("SystemInfo.getProcessInfo");
    const threadTime = metrics.find(({ name }) => name == "ThreadTime")?.value ?? NaN;
    return { timestamp: performance.now(), frameCount, soundCount, threadTime, processInfo };
  };
  const before = await readCounters();
  await end;
  const after = await readCounters();
  await pageSession.detach();

  const seconds = (after.timestamp - before.timestamp) / 1000;
  let [processTime, gpuProcessTime] = [0, 0];
  for (const { id, type, cpuTime } of after.processInfo) {
    const elapsed = cpuTime - (before.processInfo.find((info) => info.id == id)?.cpuTime ?? 0);
    if (type == "GPU") gpuProcessTime += elapsed;
    else processTime += elapsed;
  }
  return {
    frames_per_second: (after.frameCount - before.frameCount) / seconds,
    main_thread: ((after.threadTime - before.threadTime) * 1000) / seconds,
    processes: (processTime * 1000) / seconds,
    graphics_process: (gpuProcessTime * 1000) / seconds,
    soundCount: after.soundCount - before.soundCount,
  };
}

/**
 * Runs in the page before the game, and counts its frames. In the entry it also fixes each frame at
 * one tick and advances the gamepad script, which reproduces the bot's native game.
 * @param {boolean} isEntry
 */
function installMonitor(isEntry) {
  /** @type {Monitor} */
  const monitor = { frameCount: 0, firstFrameTime: 0, soundCount: 0, gamepad: [], exports: {} };
  Object.assign(window, { monitor });
  const requestFrame = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) =>
    requestFrame((timestamp) => {
      monitor.frameCount++;
      callback(isEntry ? 1000 + (monitor.frameCount * 1000) / 60 : timestamp);
      monitor.firstFrameTime ||= performance.now();
      if (monitor.gamepad.shift() && !monitor.gamepad.length) monitor.onScriptEnd?.();
    });
  if (!isEntry) return;

  // The native game was played without an output latency.
  Object.defineProperty(AudioContext.prototype, "outputLatency", { value: undefined });
  const getGamepads = () =>
    monitor.gamepad.slice(0, 1).map(([x, y, pressed]) => ({
      mapping: "standard",
      axes: [x / 64, y / 64],
      buttons: [{ pressed }],
    }));
  Object.assign(navigator, { getGamepads });
  const { instantiate } = WebAssembly;
  /** @param {BufferSource} bytes */
  const captureFirstInstance = async (bytes) => {
    Object.assign(WebAssembly, { instantiate });
    const result = await instantiate(bytes);
    monitor.exports = result.instance.exports;
    return result;
  };
  Object.assign(WebAssembly, { instantiate: captureFirstInstance });
  const { start } = AudioBufferSourceNode.prototype;
  /** @param {number} [when] */
  AudioBufferSourceNode.prototype.start = function (when) {
    monitor.soundCount++;
    start.call(this, when);
  };
}

/** Runs in the page. Returns the checksum at the end of the gamepad script.
 * @param {Fight} fight @param {string} loaderUrl */
async function playScript({ seed, depth, gamepad }, loaderUrl) {
  /** @type {Monitor} */
  const monitor = Reflect.get(window, "monitor");
  /** @type {typeof import("./wasm-loader.js")} */
  const { loadModules } = await import(loaderUrl);
  const { instrumented, copyGameToEntry, computeChecksum } = await loadModules(async (name) =>
    (await fetch(`/${name}`)).arrayBuffer(),
  );
  instrumented.set_up_fight(seed, depth);
  copyGameToEntry(monitor.exports);
  monitor.gamepad = gamepad;
  return new Promise((resolve) => {
    monitor.onScriptEnd = () => resolve(computeChecksum(monitor.exports));
  });
}
