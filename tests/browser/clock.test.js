import assert from "node:assert/strict";
import { it } from "node:test";
import { waitUntil } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { LAYOUT, describeEachBrowser, serveEntry } from "./harness.js";
import { installAudioDevice } from "./instrumentation.js";

const audioDevice = [installAudioDevice, {}];

async function assertAudioRunning(tab, expected, subject) {
  assertEqual(await tab.isAudioRunning(), expected, `whether audio runs ${subject}`);
}

describeEachBrowser("clock", (openGame) => {
  it("runs 60 ticks per second on displays of 30 to 240 Hz", async (t) => {
    const tab = await openGame(t);
    const { screenAge } = await tab.getState();
    // The title's age restarts with each attract scene, so every rate starts from this state.
    await tab.saveSnapshot();
    for (const hertz of [30, 59.94, 60, 75, 120, 144, 240]) {
      await tab.restoreSnapshot();
      const state = await tab.stepFrames(Math.round(hertz * 5), 1000 / hertz);
      const ticks = state.screenAge - screenAge;
      assert.ok(
        Math.abs(ticks - 300) <= 1,
        `expected 300 ticks in 5 s at ${hertz} Hz, got ${ticks}`,
      );
    }
  });

  it("renders once per tick on a fast display, except for six ticks after a hit", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const countTicksAndPictures = async () => {
      const { screenAge } = await tab.getState();
      await tab.evaluate(() => (probe.pictureCount = 0));
      const tickCount = (await tab.stepFrames(240, 1000 / 240)).screenAge - screenAge;
      return [tickCount, await tab.evaluate(() => probe.pictureCount)];
    };
    assertEqual(await countTicksAndPictures(), [60, 60], "the ticks and pictures of a second");
    await tab.setField("hurtTicks", LAYOUT.hurtTicks);
    assertEqual(await countTicksAndPictures(), [60, 54], "the ticks and pictures after a hit");
  });

  it("catches up five ticks after a stall, and no more afterwards", async (t) => {
    const tab = await openGame(t);
    for (const stallMs of [100, 5000, 40 * 3600 * 1000]) {
      const { screenAge } = await tab.getState();
      const states = [await tab.stepFrames(1, stallMs), await tab.stepFrames(10)];
      const tickCounts = states.map((state) => state.screenAge - screenAge);
      assertEqual(
        tickCounts,
        [5, 15],
        `the ticks after a stall of ${stallMs} ms, and 10 frames later`,
      );
    }
  });

  it("pauses, suspends audio and releases keys on blur", async (t) => {
    const { hostUrl } = await serveEntry();
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: hostUrl, viewport, scripts: [audioDevice] });
    await tab.page.mouse.click(240, 240);
    await tab.stepFrames(30);
    await tab.page.keyboard.down("KeyD");
    assertState(await tab.stepFrames(2), { direction: [1, 0] }, "with D held");
    await tab.page.click("input");
    await tab.page.keyboard.up("KeyD");
    assertState(await tab.stepFrames(60), { screen: "Pause" }, "after the blur");
    await assertAudioRunning(tab, false, "after the blur");

    await tab.evaluate(() => focus());
    assertState(await tab.pressKey("Escape"), { screen: "Play", direction: [0, 0] }, "on resuming");
    await assertAudioRunning(tab, true, "on resuming");
  });

  it("pauses and suspends audio when hidden without a blur, as on a phone", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    await tab.startRun();
    await tab.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    });
    await assertAudioRunning(tab, false, "while hidden");
    assertState(await tab.stepFrames(1, 60_000), { screen: "Pause" }, "on the next frame");
  });

  it("pauses behind another tab", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    await tab.startRun();
    await (await tab.page.browserContext().newPage()).bringToFront();
    await waitUntil("audio is suspended", async () => !(await tab.isAudioRunning()));
    assertState(await tab.stepFrames(2), { screen: "Pause" }, "behind another tab");
  });

  it("sleeps while paused, polls by timer, and wakes on input", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    const countOutput = () => tab.evaluate(() => [probe.pictureCount, probe.audio.chunks.length]);
    const getLastDelay = () => tab.evaluate(() => probe.timerDelays.at(-1));
    await tab.startRun();
    await tab.pressKey("Escape");
    await tab.stepFrames(180);
    const idleCounts = await countOutput();
    await tab.stepFrames(600);
    assertEqual(await countOutput(), idleCounts, "the picture and chunk counts while asleep");
    await assertAudioRunning(tab, false, "while asleep");
    assertEqual(await getLastDelay(), 100, "the timer's delay");
    await tab.setGamepads({});
    assertEqual(await getLastDelay(), 50, "the timer's delay with a gamepad");

    await tab.pressKey("ArrowDown");
    const [pictureCount] = await countOutput();
    assert.ok(
      pictureCount > idleCounts[0],
      `expected over ${idleCounts[0]} pictures, got ${pictureCount}`,
    );
    await assertAudioRunning(tab, true, "after a key");
    await tab.stepFrames(180);
    assertState(await tab.setGamepads({ button: 9 }), { screen: "Play" }, "after Start");
  });

  it("wakes from sleep on the browser's own clock", async (t) => {
    const tab = await openGame(t, { realClock: true, viewport: { width: 320, height: 320 } });
    const pressAndWait = async (key, screen, ticks) => {
      await tab.page.keyboard.press(key);
      await waitUntil(`${screen} is older than ${ticks} ticks`, async () => {
        const state = await tab.getState();
        return state.screen == screen && state.screenAge > ticks;
      });
    };
    await pressAndWait(" ", "Play", 0);
    await pressAndWait("Escape", "Pause", 140);
    await pressAndWait("Escape", "Play", 10);
  });
});
