// Whole games, from scripts that the bot plays on the native core.

import assert from "node:assert/strict";
import { it } from "node:test";
import { runProbe } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { LAYOUT, SEED, describeEachBrowser } from "./harness.js";

const recordScript = (minutes, ...args) =>
  runProbe("script", "--seed", SEED, "--minutes", minutes, ...args);

/** How each device confirms and pauses. */
const DEVICES = {
  keyboard: {
    confirm: (tab) => tab.pressKey(" "),
    pause: (tab) => tab.pressKey("Escape"),
  },
  gamepad: {
    confirm: (tab) => tab.setGamepads({ button: 0 }).then(() => tab.setGamepads()),
    pause: (tab) => tab.setGamepads({ button: 9 }).then(() => tab.setGamepads()),
  },
  mouse: createPointerDevice((tab, position) => tab.click(position)),
  touch: createPointerDevice((tab, position) => tab.tap(position)),
};

function createPointerDevice(tap) {
  return {
    async confirm(tab) {
      const { rowCount } = await tab.getState();
      return tap(tab, await tab.getRowPosition(rowCount ? 0 : -1));
    },
    pause: async (tab) => tap(tab, await tab.toPagePosition(LAYOUT.pauseButton)),
  };
}

const shortScript = recordScript(4);
/** Five ticks per frame reach the same screens with a fifth of the rendering. */
const fastScript = recordScript(4, "--ticks-per-frame", 5);

describeEachBrowser("game", (openGame, browserName) => {
  it("agrees with the native core on every picture and save that is checked", async (t) => {
    const tab = await openGame(t, { skipWarmUp: true });
    for (const [index, { frames, digest, save }] of shortScript.entries()) {
      await tab.playScript(frames);
      const actual = await tab.evaluate(() => [probe.hashPicture(), [...probe.save]]);
      assertEqual(actual, [digest, save], `the digest and the save after part ${index}`);
    }
    const digestCount = new Set(shortScript.map((part) => part.digest)).size;
    assert.ok(digestCount > 20, `expected over 20 distinct pictures, got ${digestCount}`);
  });

  it("leaves each screen of a scripted game by each device's real events", async (t) => {
    const tab = await openGame(t, { skipWarmUp: true });
    const visitedScreens = new Set();
    for (const { frames } of fastScript) {
      const { screen } = await tab.playScript(frames);
      if (visitedScreens.has(screen)) continue;
      visitedScreens.add(screen);
      await tab.saveSnapshot();
      for (const [name, device] of Object.entries(DEVICES)) {
        await tab.stepFrames(screen == "Play" ? 2 : 120);
        if (screen == "Play") {
          assertState(await device.pause(tab), { screen: "Pause" }, `pausing by ${name}`);
          await tab.stepFrames(60);
          assertState(await device.confirm(tab), { screen: "Play" }, `resuming by ${name}`);
        } else {
          // One list of cards may follow another.
          const { screenAge } = await device.confirm(tab);
          assert.ok(
            screenAge < 5,
            `expected ${name} to leave ${screen}, got an age of ${screenAge}`,
          );
        }
        await tab.restoreSnapshot();
      }
    }
    for (const screen of ["Title", "Play", "Cards"]) {
      assert.ok(visitedScreens.has(screen), `expected ${screen} among ${[...visitedScreens]}`);
    }
  });

  // Only Chromium reports its heap size.
  if (browserName != "Chromium") return;
  it("plays for 30 minutes with no error and no memory growth", async (t) => {
    const tab = await openGame(t, { skipWarmUp: true });
    const session = await tab.page.createCDPSession();
    const measureMemory = async () => {
      await session.send("HeapProfiler.collectGarbage");
      const { JSHeapUsedSize, Nodes, JSEventListeners } = await tab.page.metrics();
      const wasmBytes = await tab.evaluate(() => probe.save.buffer.byteLength);
      return { heapBytes: JSHeapUsedSize, counts: [wasmBytes, Nodes, JSEventListeners] };
    };

    const parts = recordScript(30, "--ticks-per-frame", 5);
    let baseline;
    for (const { frames } of parts) {
      await tab.playScript(frames);
      if (frames.at(-1)[0] > 5 * 60_000) baseline ??= await measureMemory();
    }
    assertEqual(
      await tab.evaluate(() => probe.hashPicture()),
      parts.at(-1).digest,
      "the last digest",
    );
    const final = await measureMemory();
    assertEqual(final.counts, baseline.counts, "the wasm's bytes, the nodes and the listeners");
    const growth = final.heapBytes - baseline.heapBytes;
    t.diagnostic(`the heap grew by ${growth} bytes`);
    // A leak of 8 bytes per frame would exceed this.
    assert.ok(growth < 140_000, `expected under 140,000 bytes of heap growth, got ${growth}`);
  });
});
