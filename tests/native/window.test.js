import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { it } from "node:test";
import { SEED, launchForTest, openGame } from "../browser/harness.js";
import { installAudioDevice } from "../browser/instrumentation.js";
import { SIZE, findPictureBounds, getMaxDifference } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { createUserEnv, ignoreErrors, launchGame, runXdotool } from "./x11_harness.js";

function waitForLayout(game, width, height, scale) {
  const side = scale * SIZE;
  const expected = [width, height, side, side, (width - side) >> 1, (height - side) >> 1];
  return waitUntil(`the picture is centered at ${scale}× in ${width}×${height}`, () => {
    const screenshot = game.takeScreenshot();
    const box = findPictureBounds(screenshot);
    const actual = [screenshot.width, screenshot.height, box.width, box.height, box.left, box.top];
    return actual.join() == expected.join();
  });
}

it("keeps an integer scale when resized, and toggles fullscreen", async (t) => {
  const game = await launchGame(t);
  await waitForLayout(game, 640, 640, 4);
  runXdotool("windowsize", game.windowId, 901, 555);
  await waitForLayout(game, 901, 555, 3);
  const toggleFullscreen = (keys, isExpectedWidth) => {
    runXdotool("key", keys);
    // The window is unmapped for a moment, during which a screenshot fails.
    const isMapped = () =>
      runXdotool("getactivewindow") == game.windowId && isExpectedWidth(game.takeScreenshot().width);
    return waitUntil(`${keys} changes the window's size`, () => ignoreErrors(isMapped));
  };
  await toggleFullscreen("F11", (width) => width == 1280);
  await waitForLayout(game, 1280, 1024, 6);
  await toggleFullscreen("alt+Return", (width) => width < 1280);
});

it("renders the same picture as the browser, with and without the CRT", async (t) => {
  // With its clock stopped, the game stays on its first tick.
  const [library] = globSync("/usr/lib/*/faketime/libfaketimeMT.so.1");
  assert.ok(library, "expected libfaketime to be installed");
  const env = createUserEnv({ LD_PRELOAD: library, FAKETIME: "2013-09-13 13:13:13" });
  const game = await launchGame(t, { env, args: ["--seed", SEED] });
  const withCrt = await game.waitUntilStatic();
  // At scale 1 the CRT shader is off.
  runXdotool("windowsize", game.windowId, SIZE, SIZE);
  await waitForLayout(game, SIZE, SIZE, 1);
  const plain = await game.waitUntilStatic();

  // The lantern pulses with the beat as heard, so the page's latency is lowered to the window's.
  const scripts = [[installAudioDevice, { outputLatency: -0.03 }]];
  const options = { viewport: { width: 640, height: 640 }, skipWarmUp: true, scripts };
  const tab = await openGame(await launchForTest(t, "Chromium"), t, options);
  await tab.stepFrames(1, 17);
  assert.equal(getMaxDifference(plain, await tab.getPicture()), 0, "the difference at 1×");
  const difference = getMaxDifference(withCrt, await tab.takeScreenshot());
  assert.ok(difference <= 3, `expected the CRT's channels within 3 of 255, got ${difference}`);
});
