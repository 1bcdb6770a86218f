import assert from "node:assert/strict";
import { it } from "node:test";
import {
  SIZE,
  compareCells,
  cropSquare,
  findPictureBounds,
  getMaxDifference,
  measureBrightness,
  upscaleImage,
} from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import * as harness from "./harness.js";

/** Replaces the game's picture with the grey levels `getGrey(x, y)`. */
async function showTestPattern(tab, getGrey) {
  const greys = Uint8Array.from({ length: SIZE * SIZE }, (_, index) =>
    getGrey(index % SIZE, Math.floor(index / SIZE)),
  );
  await tab.evaluate((base64) => {
    const channels = [...Uint8Array.fromBase64(base64)].flatMap((grey) => [grey, grey, grey, 255]);
    probe.testPattern = new ImageData(new Uint8ClampedArray(channels), 160);
  }, greys.toBase64());
}

const setCrt = (tab, isEnabled) =>
  tab.evaluate(
    (index, word) => (probe.save[index] = word),
    harness.LAYOUT.words.crtDisabled,
    +!isEnabled,
  );

async function resizeWindow(tab, width, height) {
  // In Chromium, 0 selects the display's own ratio.
  const ratio = tab.page.browser().protocol == "cdp" && { deviceScaleFactor: 0 };
  await tab.page.setViewport({ width, height, ...ratio });
  await waitUntil(`the page is ${width}×${height}`, () =>
    tab.evaluate((w, h) => Math.abs(innerWidth - w) + Math.abs(innerHeight - h) < 3, width, height),
  );
}

function assertSquare({ width, height }, side) {
  const message = `expected a picture of ${side}×${side}, got ${width}×${height}`;
  assert.deepEqual([width, height], [side, side], message);
}

async function assertShakeDisabled(tab, expected) {
  const actual = (await tab.getState()).shakeDisabled;
  assert.equal(actual, expected, `expected shakeDisabled == ${expected}, got ${actual}`);
}

/** Crops the picture from a screenshot. It must be centered, at the largest integer scale. */
async function capturePicture(tab) {
  await tab.stepFrames(2);
  const screenshot = await tab.takeScreenshot();
  const { left, top, width, height } = findPictureBounds(screenshot);
  const scale = Math.floor(Math.min(screenshot.width, screenshot.height) / SIZE);
  assertSquare({ width, height }, scale * SIZE);
  const offsets = [(screenshot.width - width) / 2 - left, (screenshot.height - height) / 2 - top];
  assert.ok(
    offsets.every((offset) => Math.abs(offset) <= 2),
    `expected a centered picture, got offsets of ${offsets}`,
  );
  return { scale, ...cropSquare(screenshot, left, top, width) };
}

/** Whether the page shows exactly the game's picture, with no mask and no resampling. */
async function isUnfiltered(tab) {
  const captured = await capturePicture(tab);
  return getMaxDifference(captured, upscaleImage(await tab.getPicture(), captured.scale)) == 0;
}

/** Moiré would make the cells of a uniform grey differ. */
async function assertUniformMask(tab) {
  await showTestPattern(tab, () => 128);
  const captured = await capturePicture(tab);
  const [firstCell, difference] = compareCells(captured, captured.scale);
  const contrast = Math.max(...firstCell.data.filter((value) => value < 255)) - 128;
  assert.ok(contrast > 40, `expected the mask to add over 40 levels to grey, got ${contrast}`);
  assert.ok(difference <= 2, `expected equal cells, got a difference of ${difference}`);
}

harness.describeEachBrowser("display", (openGame, browserName) => {
  for (const pixelRatio of [1, 1.25, 1.5, 2.625, 3]) {
    it(`scales exactly and without moiré at ratio ${pixelRatio}, in both orientations`, async (t) => {
      const browser =
        pixelRatio > 1 && (await harness.launchForTest(t, browserName, { pixelRatio }));
      const options = { viewport: null };
      const tab = await (browser ? harness.openGame(browser, t, options) : openGame(t, options));
      for (const [width, height] of [
        [501, 683],
        [734, 415],
      ]) {
        await resizeWindow(tab, width, height);
        const actual = await tab.evaluate(() => devicePixelRatio);
        assert.ok(Math.abs(actual - pixelRatio) < 0.03, `expected ${pixelRatio}, got ${actual}`);
        await setCrt(tab, false);
        await showTestPattern(tab, (x, y) => 60 + ((x + y) % 2) * 150);
        assert.ok(await isUnfiltered(tab), "expected an exact checkerboard, got a resampled one");
        await setCrt(tab, true);
        await assertUniformMask(tab);
      }
    });
  }

  it("keeps the mean brightness within 10% under the CRT mask, from 2× to 13×", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    await tab.evaluate(
      () => void (probe.testPattern = new ImageData(probe.image.data.slice(), 160)),
    );
    const unfiltered = measureBrightness(await tab.getPicture());
    const ratios = [];
    for (let scale = 2; scale <= 13; scale++) {
      await resizeWindow(tab, scale * SIZE, scale * SIZE);
      const masked = measureBrightness(await capturePicture(tab));
      ratios.push(masked.luma / unfiltered.luma, masked.luminance / unfiltered.luminance);
    }
    const [min, max] = [Math.min(...ratios), Math.max(...ratios)];
    t.diagnostic(`${min.toFixed(3)} to ${max.toFixed(3)} of the unfiltered picture`);
    assert.ok(min > 0.9 && max < 1.1 && min != max, `expected 0.9 to 1.1, got ${min} to ${max}`);
  });

  it("keeps one-pixel strokes sharp under the CRT mask", async (t) => {
    const tab = await openGame(t, { viewport: { width: 640, height: 640 } });
    await showTestPattern(tab, (x, y) => (x % 2 && y % 2 ? 250 : 20));
    const captured = await capturePicture(tab);
    const getGreens = (column) =>
      cropSquare(captured, column * 4, 41 * 4, 4).data.filter((_, index) => index % 4 == 1);
    const [bright, dark] = [Math.min(...getGreens(41)), Math.max(...getGreens(42))];
    assert.ok(bright > 150 && dark < 70, `expected over 150 and under 70, got ${bright}, ${dark}`);
  });

  it("renders a paused game again at a new size", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    await tab.pressKey("Escape");
    await tab.stepFrames(300);
    await resizeWindow(tab, 700, 650);
    await waitUntil("the picture's scale is 4", async () => {
      await tab.stepFrames(2);
      return findPictureBounds(await tab.takeScreenshot()).width == 4 * SIZE;
    });
  });

  it("shows the whole picture in a window that is smaller than it", async (t) => {
    const tab = await openGame(t, { viewport: { width: 200, height: 120 } });
    assertSquare(findPictureBounds(await tab.takeScreenshot()), 120);
  });

  it("shows the picture if the browser ignores the blend", async (t) => {
    const tab = await openGame(t);
    await tab.page.addStyleTag({ content: "* { mix-blend-mode: normal !important }" });
    assert.ok(await isUnfiltered(tab), "expected the game's picture, got a different one");
  });

  it("renders a sleeping game again when a lost context is restored", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    await tab.pressKey("Escape");
    await tab.stepFrames(300);
    await tab.evaluate(() => {
      const canvas = document.querySelector("canvas + canvas");
      canvas.getContext("2d").reset();
      canvas.dispatchEvent(new Event("contextrestored"));
    });
    assertSquare(await capturePicture(tab), 3 * SIZE);
  });

  it("shows the CRT mask without WebGL", async (t) => {
    const removeWebGl = () => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (type, ...args) {
        return type.includes("webgl") ? null : getContext.call(this, type, ...args);
      };
    };
    await assertUniformMask(await openGame(t, { scripts: [removeWebGl] }));
  });

  it("disables the CRT mask and the shake, also after a reload", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    await assertShakeDisabled(tab, 0);
    assert.ok(!(await isUnfiltered(tab)), "expected the mask, got an unfiltered picture");
    await tab.toggleSetting("crtDisabled");
    await tab.toggleSetting("shakeDisabled");
    await tab.load();
    await assertShakeDisabled(tab, 1);
    assert.ok(await isUnfiltered(tab), "expected an unfiltered picture, got the mask");
    const blend = await tab.evaluate(
      () => getComputedStyle(document.querySelector("canvas + canvas")).mixBlendMode,
    );
    assert.equal(blend, "normal", `expected no blend without the mask, got ${blend}`);
  });

  // The media query is the same in both browsers, and only Chromium's driver can emulate it.
  if (browserName != "Chromium") return;
  it("starts with the shake disabled under prefers-reduced-motion", async (t) => {
    const tab = await openGame(t);
    await tab.page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    // The first load has already stored a save, and the preference applies only to a new one.
    await tab.evaluate(() => localStorage.clear());
    await tab.load();
    await assertShakeDisabled(tab, 1);
  });
});
