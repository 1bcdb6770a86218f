import assert from "node:assert/strict";
import { it } from "node:test";
import { waitUntil } from "../support/processes.js";
import { installAudioDevice } from "./instrumentation.js";
import { describeEachBrowser, serveEntry } from "./harness.js";

const audioDevice = [installAudioDevice, {}];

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

  it("renders once per tick on a fast display", async (t) => {
    const tab = await openGame(t);
    await tab.evaluate(() => (probe.pictureCount = 0));
    await tab.stepFrames(240, 1000 / 240);
    assert.equal(await tab.evaluate(() => probe.pictureCount), 60);
  });

  it("catches up five ticks after a stall, and no more afterwards", async (t) => {
    const tab = await openGame(t);
    for (const stallMs of [100, 5000, 40 * 3600 * 1000]) {
      const { screenAge } = await tab.getState();
      assert.equal((await tab.stepFrames(1, stallMs)).screenAge, screenAge + 5);
      assert.equal((await tab.stepFrames(10)).screenAge, screenAge + 15);
    }
  });

  it("pauses, suspends audio and releases keys on blur", async (t) => {
    const { hostUrl } = await serveEntry();
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: hostUrl, viewport, scripts: [audioDevice] });
    await tab.page.mouse.click(240, 240);
    await tab.stepFrames(30);
    await tab.page.keyboard.down("KeyD");
    assert.deepEqual((await tab.stepFrames(2)).direction, [1, 0]);
    await tab.page.click("input");
    await tab.page.keyboard.up("KeyD");
    const { screen } = await tab.stepFrames(60);
    assert.deepEqual([screen, await tab.isAudioRunning()], ["Pause", false]);

    await tab.evaluate(() => focus());
    const resumed = await tab.pressKey("Escape");
    assert.deepEqual([resumed.screen, resumed.direction], ["Play", [0, 0]]);
    assert.equal(await tab.isAudioRunning(), true);
  });

  it("pauses and suspends audio when hidden without a blur, as on a phone", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    await tab.startRun();
    await tab.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    });
    assert.equal(await tab.isAudioRunning(), false);
    assert.equal((await tab.stepFrames(1, 60_000)).screen, "Pause");
  });

  it("pauses behind another tab", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    await tab.startRun();
    await (await tab.page.browserContext().newPage()).bringToFront();
    await waitUntil("audio is suspended", async () => !(await tab.isAudioRunning()));
    assert.equal((await tab.stepFrames(2)).screen, "Pause");
  });

  it("renders neither pictures nor audio while paused, until there is input", async (t) => {
    const tab = await openGame(t, { scripts: [audioDevice] });
    const countOutput = () => tab.evaluate(() => [probe.pictureCount, probe.audio.chunks.length]);
    await tab.startRun();
    await tab.pressKey("Escape");
    await tab.stepFrames(180);
    const idleCounts = await countOutput();
    await tab.stepFrames(600);
    assert.deepEqual(await countOutput(), idleCounts);
    assert.equal(await tab.isAudioRunning(), false);
    await tab.pressKey("ArrowDown");
    assert.ok((await countOutput())[0] > idleCounts[0] && (await tab.isAudioRunning()));
  });

  it("polls by timer while paused, twice as often for a gamepad", async (t) => {
    const tab = await openGame(t);
    const getLastDelay = () => tab.evaluate(() => probe.timerDelays.at(-1));
    await tab.startRun();
    await tab.pressKey("Escape");
    await tab.stepFrames(300);
    assert.equal(await getLastDelay(), 100);
    await tab.setGamepads({});
    assert.equal(await getLastDelay(), 50);
    assert.equal((await tab.setGamepads({ button: 9 })).screen, "Play");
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
