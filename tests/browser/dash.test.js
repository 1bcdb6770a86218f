import assert from "node:assert/strict";
import { it } from "node:test";
import { assertEqual, assertState } from "./assertions.js";
import {
  LAYOUT,
  SAMPLE_RATE,
  TICK_MS,
  createPhoneViewport,
  describeEachBrowser,
} from "./harness.js";
import { installAudioDevice } from "./instrumentation.js";

const RECORDING_SECONDS = 7;
/** About the time from a beat of the song to its output from the shell's queue. */
const QUEUE_DELAY_MS = 60;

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

/**
 * The times at which the coming beats are heard through `device`, by their onsets in the queued
 * audio. The game is left as it was, and is also the snapshot.
 */
async function findHeardBeatTimes(tab, { bufferLength, outputLatency }) {
  const bufferMs = (bufferLength / SAMPLE_RATE) * 1000;
  const startMs = await tab.evaluate(() => probe.now);
  // The first may be cut off by the recording's start.
  const beatTimes = (await tab.predictBeatTimes(RECORDING_SECONDS - 1)).slice(1);
  const samples = await tab.recordAudio(RECORDING_SECONDS);
  await tab.restoreSnapshot();
  const queuedTimes = beatTimes.map((time) => time + QUEUE_DELAY_MS + bufferMs);
  const offsetMs = findOnsetOffsetMs(
    samples,
    queuedTimes.map((time) => time - startMs),
  );
  return queuedTimes.map((time) => time + offsetMs + bufferMs + outputLatency * 1000);
}

/** "dash", "hop" or "none": the result of a press on the last frame. */
const getMove = ({ dashTicks, burstTicks }) => (dashTicks ? "dash" : burstTicks ? "hop" : "none");

describeEachBrowser("dash", (openGame, browserName) => {
  const phone = createPhoneViewport(browserName, 390, 760);
  const speakers = { bufferLength: 480, outputLatency: 0.02 };
  const pressSpace = (tab) => () => tab.page.keyboard.press(" ");

  async function openCamp(t, device, viewport) {
    const tab = await openGame(t, { viewport, scripts: [[installAudioDevice, device]] });
    await tab.enterCamp();
    return tab;
  }

  const devices = {
    "a desktop's speakers": speakers,
    "Bluetooth with a short buffer": { bufferLength: 128, outputLatency: 0.2 },
    "a buffer of 171 ms": { bufferLength: 8192, outputLatency: 0.04 },
  };
  for (const [name, device] of Object.entries(devices)) {
    it(`centers its window on the beat as heard through ${name}`, async (t) => {
      const tab = await openCamp(t, device);
      const beatTimes = await findHeardBeatTimes(tab, device);
      await tab.evaluate((startMs) => {
        while (probe.now < startMs) probe.stepFrames(1);
      }, beatTimes[0] - 200);
      const windows = await tab.evaluate(findDashWindows, 150);
      assert.ok(windows.length >= 2, `expected 2 windows or more, got ${windows.length}`);

      // A press waits half a tick on average.
      const centers = windows.map((times) => (times[0] + times.at(-1) - TICK_MS) / 2);
      const errorSum = centers.reduce((sum, center, index) => sum + beatTimes[index] - center, 0);
      const errorMs = Math.round(errorSum / centers.length);
      const widthMs = Math.round(windows[0].length * TICK_MS);
      t.diagnostic(`the beat is heard ${errorMs} ms after the center of a ${widthMs} ms window`);
      assert.ok(Math.abs(errorMs) <= 25, `expected the beat within 25 ms, got ${errorMs}`);
    });
  }

  it("judges a press during a frame of 80 ms by when it was made", async (t) => {
    const tab = await openCamp(t, speakers);
    const [beatTime] = await findHeardBeatTimes(tab, speakers);
    const pressEach = async (offsetsMs, leadMs) => {
      const moves = [];
      for (const offsetMs of offsetsMs) {
        await tab.restoreSnapshot();
        const frame = { frameMs: 80, leadMs };
        moves.push(getMove(await tab.pressAt(beatTime + offsetMs, pressSpace(tab), frame)));
      }
      return moves;
    };
    // The frame's start and its end are each outside the window for one of these.
    for (const leadMs of [TICK_MS, 79]) {
      const subject = `presses up to ${Math.round(leadMs)} ms into the frame`;
      const moves = await pressEach([-60, -30, 0, 30, 60], leadMs);
      assertEqual(moves, Array(5).fill("dash"), `${subject}, within 60 ms of the beat`);
      assertEqual(await pressEach([-140, 140], leadMs), ["hop", "hop"], `${subject}, off the beat`);
    }
  });

  it("follows an unreported delay of 200 ms once it is set, also after a reload", async (t) => {
    const tab = await openCamp(t, { ...speakers, outputLatency: 0 });
    const assertMovesByEar = async (expected, subject) => {
      const beatTimes = await findHeardBeatTimes(tab, { ...speakers, outputLatency: 0.2 });
      const moves = [];
      for (const [index, errorMs] of [-40, 40, 0].entries()) {
        moves.push(getMove(await tab.pressAt(beatTimes[index] + errorMs, pressSpace(tab))));
      }
      assertEqual(moves, Array(3).fill(expected), `presses by ear ${subject}`);
      await tab.restoreSnapshot();
    };
    await assertMovesByEar("hop", "at first");

    await tab.pressKey("Escape");
    const row = await tab.getRowPosition(LAYOUT.pauseRows.indexOf("Delay"));
    // Each adds 50 ms.
    for (let clickCount = 0; clickCount < 4; clickCount++) await tab.click(row);
    await tab.pressKey("Escape");
    await assertMovesByEar("dash", "with the setting");
    await tab.load();
    await tab.startRun();
    await assertMovesByEar("dash", "after a reload");
  });

  it("gives Space to the first hero of a duet, and Enter and the gamepad to the second", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const sendNumpadEnter = (type) =>
      dispatchEvent(new KeyboardEvent(type, { code: "NumpadEnter" }));
    const presses = {
      Space: () => tab.pressKey(" "),
      Enter: () => tab.pressKey("Enter"),
      // Firefox's driver cannot press it.
      async NumpadEnter() {
        for (const type of ["keydown", "keyup"]) await tab.evaluate(sendNumpadEnter, type);
        return tab.stepFrames(2);
      },
      South: () => tab.setGamepads({ button: 0 }).finally(() => tab.setGamepads()),
    };
    for (const isDuet of [false, true]) {
      if (isDuet) await tab.toggleSetting("duetEnabled");
      for (const [name, press] of Object.entries(presses)) {
        const { cooldownTicks, partnerCooldownTicks } = await press();
        // Without a duet, the partner is a copy of the hero.
        const actual = [cooldownTicks > 0, isDuet && partnerCooldownTicks > 0];
        const isPartners = isDuet && name != "Space";
        assertEqual(
          actual,
          [!isPartners, isPartners],
          `the heroes that ${name} moves, duet ${isDuet}`,
        );
        await tab.stepFrames(30);
      }
    }
  });

  it("answers each pointer's gesture on the beat and off it, and steers throughout", async (t) => {
    const tab = await openCamp(t, speakers, phone);
    const { mouse, touchscreen } = tab.page;
    const [beatTime] = await findHeardBeatTimes(tab, speakers);
    let thumb;
    const byThumb = {
      async steer() {
        thumb = await touchscreen.touchStart(100, 700);
        await thumb.move(160, 700);
      },
      release: () => thumb.end(),
    };
    const byMouse = {
      steer: () => mouse.move(370, 380).then(() => mouse.down()),
      release: () => mouse.up(),
    };
    const clickRight = () =>
      mouse.down({ button: "right" }).then(() => mouse.up({ button: "right" }));
    const hop = ["hop", [1, 0]];
    const gestures = {
      "a second thumb": { ...byThumb, press: () => touchscreen.tap(300, 100), offBeat: hop },
      "the right button": { ...byMouse, press: clickRight, offBeat: hop },
      "a retouch": {
        ...byThumb,
        lifts: true,
        press: async () => (thumb = await touchscreen.touchStart(155, 695)),
        offBeat: ["none", [0, 0]],
      },
      "a second press of the mouse": {
        ...byMouse,
        lifts: true,
        press: () => mouse.down(),
        offBeat: ["none", [1, 0]],
      },
    };
    for (const [name, { steer, release, press, lifts, offBeat }] of Object.entries(gestures)) {
      for (const offsetMs of [0, -200]) {
        await tab.restoreSnapshot();
        await tab.pressAt(beatTime + offsetMs - 200, steer);
        if (lifts) await tab.pressAt(beatTime + offsetMs - 120, release);
        const move = getMove(await tab.pressAt(beatTime + offsetMs, press));
        const { direction } = await tab.stepFrames(15);
        const subject = `the move and later direction of ${name}, ${offsetMs} ms from the beat`;
        assertEqual([move, direction], offsetMs ? offBeat : ["dash", [1, 0]], subject);
        await release();
      }
    }
  });

  it("steers from a fresh center when the thumb lands elsewhere, with no dash or penalty", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    // Longer than the trace, so that only time shortens it.
    const streakTicks = 10_000;
    await tab.setField("streakTicks", streakTicks);
    const { screenAge, position } = await tab.getState();
    for (let stroke = 0; stroke < 40; stroke++) {
      // Each stroke starts 60 CSS pixels or more from the last one's end, and reverses it.
      const [x, y] = [120 + ((stroke * 37) % 150), 600 + (stroke % 3) * 60];
      const direction = [stroke % 2 ? -1 : 1, 0];
      const thumb = await tab.page.touchscreen.touchStart(x, y);
      const expected = { direction: [0, 0], burstTicks: 0, cooldownTicks: 0 };
      assertState(await tab.stepFrames(1), expected, `at the start of stroke ${stroke}`);
      await thumb.move(x + direction[0] * 20, y);
      assertState(await tab.stepFrames(4), { direction }, `during stroke ${stroke}`);
      await thumb.end();
      await tab.evaluate(
        (position, frameCount) => {
          probe.stepFrames(frameCount);
          probe.setField("position", position);
        },
        position,
        1 + ((stroke * 4) % 15),
      );
    }
    const state = await tab.getState();
    assertState(state, { streakTicks: streakTicks - (state.screenAge - screenAge) }, "at the end");
  });
});
