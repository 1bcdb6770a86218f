import assert from "node:assert/strict";
import { it } from "node:test";
import { mixChunks } from "../support/audio.js";
import { LAYOUT, createPhoneViewport, describeEachBrowser } from "./harness.js";
import { installAudioDevice } from "./instrumentation.js";

const SAMPLE_RATE = 48000;
const TICK_MS = 1000 / 60;
const RECORDING_SECONDS = 7;

/**
 * Runs in the page. Tries Space on each of the next `frameCount` frames, and returns the frame
 * times of each complete run of frames on which it dashes.
 */
function findDashWindows(frameCount) {
  const windows = [[]];
  while (frameCount--) {
    probe.saveSnapshot();
    dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
    const isDash = probe.stepFrames(1).dashTicks > 0;
    probe.restoreSnapshot();
    probe.stepFrames(1);
    if (isDash) windows.at(-1).push(probe.now);
    else windows.push([]);
  }
  return windows.slice(1, -1).filter((times) => times.length);
}

/** The offset from `timesMs`, within 150 ms, at which the energy of `samples` rises most in total. */
function findOnsetOffsetMs(samples, timesMs) {
  const getEnergy = (startMs) => {
    const start = Math.round((startMs * SAMPLE_RATE) / 1000);
    const block = samples.subarray(Math.max(start, 0), Math.max(start + SAMPLE_RATE / 50, 0));
    return block.reduce((sum, sample) => sum + sample * sample, 0);
  };
  const rises = Array.from({ length: 301 }, (_, index) =>
    timesMs.reduce((sum, ms) => sum + getEnergy(ms + index - 150) - getEnergy(ms + index - 170), 0),
  );
  return rises.indexOf(Math.max(...rises)) - 150;
}

describeEachBrowser("dash", (openGame, browserName) => {
  const devices = {
    "a desktop's speakers": { bufferLength: 480, outputLatency: 0.02 },
    "Bluetooth with a short buffer": { bufferLength: 128, outputLatency: 0.2 },
    "a buffer of 171 ms": { bufferLength: 8192, outputLatency: 0.04 },
  };
  for (const [name, device] of Object.entries(devices)) {
    it(`centers its window on the beat as heard through ${name}`, async (t) => {
      const tab = await openGame(t, { scripts: [[installAudioDevice, device]] });
      await tab.enterCamp();
      await tab.saveSnapshot();
      await tab.stepFrames(RECORDING_SECONDS * 60);
      const samples = mixChunks(await tab.takeAudioChunks(), 0, RECORDING_SECONDS + 3, SAMPLE_RATE);
      await tab.restoreSnapshot();
      const windows = await tab.evaluate(findDashWindows, (RECORDING_SECONDS - 1) * 60);
      assert.ok(windows.length >= 4, `expected 4 windows or more, got ${windows.length}`);

      // A press waits half a tick on average, and a sample passes through the device's buffer.
      const delayMs =
        TICK_MS / 2 + (device.bufferLength / SAMPLE_RATE + device.outputLatency) * 1000;
      const centersMs = windows.map((times) => (times[0] + times.at(-1)) / 2 - delayMs);
      const errorMs = findOnsetOffsetMs(samples, centersMs);
      const widthMs = Math.round(windows[0].length * TICK_MS);
      t.diagnostic(`the beat is heard ${errorMs} ms after the center of a ${widthMs} ms window`);
      assert.ok(Math.abs(errorMs) <= 25, `expected the beat within 25 ms, got ${errorMs}`);
    });
  }

  /** Which heroes have just tried to dash, on the beat or off it. */
  const getAttempts = (state) => [state.cooldownTicks > 0, state.partnerCooldownTicks > 0];

  it("gives Space to the first hero of a duet, and Enter and the gamepad to the second", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const pressSouth = () => tab.setGamepads({ button: 0 }).finally(() => tab.setGamepads());
    const presses = [() => tab.pressKey(" "), () => tab.pressKey("Enter"), pressSouth];
    for (const press of presses) {
      assert.equal(getAttempts(await press())[0], true);
      await tab.stepFrames(30);
    }
    await tab.evaluate((index) => (probe.save[index] = 1), LAYOUT.words.duetEnabled);
    for (const [index, press] of presses.entries()) {
      assert.deepEqual(getAttempts(await press()), [index == 0, index > 0], `press ${index}`);
      await tab.stepFrames(30);
    }
  });

  it("dashes when a thumb or the mouse lifts and presses again, and steers throughout", async (t) => {
    const tab = await openGame(t, { viewport: createPhoneViewport(browserName, 390, 760) });
    await tab.enterCamp();
    const { mouse, touchscreen } = tab.page;
    const pointers = {
      thumb: {
        start: () => touchscreen.touchStart(100, 700).then((thumb) => thumb.move(160, 700)),
        release: () => touchscreen.touchEnd(),
        press: () => touchscreen.touchStart(150, 690),
        direction: [1, 0],
      },
      mouse: {
        start: () => mouse.move(20, 380).then(() => mouse.down()),
        release: () => mouse.up(),
        press: () => mouse.down(),
        direction: [-1, 0],
      },
    };
    for (const [name, { start, release, press, direction }] of Object.entries(pointers)) {
      const expectAfter = async (action, frameCount, expected) => {
        await action();
        const state = await tab.stepFrames(frameCount);
        assert.deepEqual([getAttempts(state)[0], state.direction], expected, `${name}: ${action}`);
      };
      await expectAfter(start, 2, [false, direction]);
      await expectAfter(release, 8, [false, direction]);
      await expectAfter(press, 2, [true, direction]);
      await expectAfter(release, 30, [false, [0, 0]]);
    }
  });
});
