// Times crowds in Chromium: ticks in the instrumented wasm, and whole frames in the entry's wasm.

import { runBenchmark } from "./bench-harness.js";

/**
 * @typedef {{ seed: number, count: number, shape: number, checksum: number }} Scene
 * @typedef {{ scenes: Scene[], tickCount: number, sliceTicks: number, trialCount: number,
 *   steer: [number, number] }} Request
 */

await runBenchmark(async (/** @type {Request} */ request, browser, origin) => {
  const page = await browser.newPage();
  await page.goto(`${origin}/blank.html`);
  return page.evaluate(timeScenes, request, "/wasm-loader.js");
});

/** Runs in the page. @param {Request} request @param {string} loaderUrl */
async function timeScenes({ scenes, tickCount, sliceTicks, trialCount, steer }, loaderUrl) {
  /** @type {typeof import("./wasm-loader.js")} */
  const { loadModules } = await import(loaderUrl);
  const { instrumented, runFrame, copyGameToEntry, computeChecksum } = await loadModules(
    async (name) => (await fetch(name)).arrayBuffer(),
  );

  /** @param {Scene} scene @param {() => unknown} step @param {() => number} getChecksum */
  const timeStep = (scene, step, getChecksum) => {
    const minTimes = Array(tickCount / sliceTicks).fill(Infinity);
    for (let trial = 0; trial < trialCount; trial++) {
      instrumented.set_up_crowd(scene.seed, scene.count, scene.shape);
      copyGameToEntry();
      for (const slice of minTimes.keys()) {
        const start = performance.now();
        for (let tick = 0; tick < sliceTicks; tick++) step();
        minTimes[slice] = Math.min(minTimes[slice], performance.now() - start);
      }
    }
    if (getChecksum() != scene.checksum) {
      throw new Error(`expected the native checksum ${scene.checksum}, got ${getChecksum()}`);
    }
    return minTimes.reduce((sum, time) => sum + time) / tickCount;
  };
  /** @param {Scene} scene */
  const timeScene = (scene) => ({
    tick: timeStep(scene, instrumented.update_crowd, () => instrumented.compute_checksum() >>> 0),
    frame: timeStep(scene, () => runFrame(1, ...steer), computeChecksum),
  });

  // Warm-up, so that the optimising compiler has run, as it has after a second of play.
  scenes.slice(0, 9).forEach(timeScene);
  return scenes.map(timeScene);
}
