// The entry in WebKitGTK. WebDriver cannot inject the probe, so most pages have it as a prefix.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import * as image from "../support/image.js";
import { createTempDirectory, waitUntil } from "../support/processes.js";
import { ENTRY_HTML, FILE_URL, GameTab, LAYOUT, SEED, serveEntry } from "./harness.js";
import { installProbe } from "./instrumentation.js";
import { launchWebKit } from "./webkit_harness.js";

/** The mask moves a cell's mean by less than this, where WebKit blends it at all. */
const MASK_TOLERANCE = 24;

const probeOptions = JSON.stringify({ layout: LAYOUT, seed: SEED });
const PROBED_HTML = Buffer.concat([
  Buffer.from(`<meta charset=utf-8><script>(${installProbe})(${probeOptions})</script>`),
  ENTRY_HTML,
]);

function writeProbedPage() {
  const path = join(createTempDirectory(), "index.html");
  writeFileSync(path, PROBED_HTML);
  return pathToFileURL(path).href;
}

/** Polls `measure` until it is at most `limit`, because a screenshot may be one frame old. */
async function assertSettles(name, limit, measure) {
  let actual;
  await waitUntil(name, async () => (actual = await measure()) <= limit).catch((cause) => {
    throw new Error(`expected ${name} to be at most ${limit}, got ${actual}`, { cause });
  });
}

describe("WebKit", () => {
  let page;
  before(async () => (page = await launchWebKit()));
  after(() => page.close());

  async function openGame(url) {
    const tab = new GameTab(page, {});
    await tab.load(url);
    return tab;
  }

  /** The part of the game's viewport that is not black, and its scale. */
  async function capturePicture() {
    const side = await page.evaluate(() => (parent == window ? 0 : innerWidth));
    const screenshot = image.decodePng(await page.screenshot());
    if (side) return { scale: side / image.SIZE, ...image.cropSquare(screenshot, 0, 0, side) };
    const { left, top, width } = image.findPictureBounds(screenshot);
    return { scale: width / image.SIZE, ...image.cropSquare(screenshot, left, top, width) };
  }

  function assertShows(picture, tolerance) {
    return assertSettles("the difference from the game's picture", tolerance, async () => {
      const captured = await capturePicture();
      return image.getMaxDifference(image.downscaleImage(captured, captured.scale), picture);
    });
  }

  it("animates the title of the unmodified page, on the browser's own clock", async () => {
    await page.goto(FILE_URL);
    const readCanvas = () => page.evaluate(() => document.querySelector("canvas + canvas").toDataURL());
    const pictures = new Set();
    await waitUntil("the title has 3 pictures", async () => pictures.add(await readCanvas()).size > 2);
    await page.evaluate(() => {
      window.requestAnimationFrame = () => (window.isStopped = true);
    });
    await waitUntil("the game stops", () => page.evaluate(() => window.isStopped));
    const png = Uint8Array.fromBase64((await readCanvas()).split(",")[1]);
    await assertShows(image.decodePng(png), MASK_TOLERANCE);
  });

  for (const [name, getUrl] of Object.entries({
    "from a file": writeProbedPage,
    "over HTTP": async () => (await serveEntry("", PROBED_HTML)).gameUrl,
    "in an iframe": async () => (await serveEntry("", PROBED_HTML)).hostUrl,
  })) {
    it(`plays ${name}, and shows the picture with and without the mask`, async () => {
      const tab = await openGame(await getUrl());
      await tab.startRun();
      for (const [key, expected] of Object.entries({ ArrowRight: [1, 0], w: [0, -1] })) {
        await page.keyboard.down(key);
        const { direction } = await tab.stepFrames(20);
        await page.keyboard.up(key);
        assert.deepEqual(direction, expected, `expected ${key} to steer ${expected}, got ${direction}`);
        await tab.stepFrames(20);
      }
      for (const [isDisabled, tolerance] of [MASK_TOLERANCE, 0].entries()) {
        const index = LAYOUT.words.crtDisabled;
        await tab.evaluate((index, word) => (probe.save[index] = word), index, isDisabled);
        await tab.stepFrames(2);
        await assertShows(await tab.getPicture(), tolerance);
      }
      await tab.evaluate(() => localStorage.clear());
    });
  }

  // Safari blends the mask, so this is what its picture is made of.
  it("renders the mask with equal cells and no tint", async () => {
    const tab = await openGame(writeProbedPage());
    await tab.evaluate(() => void (document.querySelector("canvas + canvas").style.opacity = 0));
    let cell, difference;
    await assertSettles("the difference between cells", 2, async () => {
      const mask = await capturePicture();
      [cell, difference] = image.compareCells(mask, mask.scale);
      return difference;
    });
    const mean = [...image.downscaleImage(cell, cell.width).data.subarray(0, 3)];
    const isGrey = mean.every((level) => Math.abs(level - 128) < 12);
    assert.ok(isGrey, `expected a cell's mean within 12 levels of 128, got ${mean}`);
  });
});
