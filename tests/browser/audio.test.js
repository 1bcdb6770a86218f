import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import {
  decodeSamples,
  findLag,
  getPeak,
  measureTuningCents,
  mixChunks,
} from "../support/audio.js";
import { createTempDirectory, runProbe, waitUntil } from "../support/processes.js";
import { startAudioServer } from "../support/servers.js";
import { assertEqual, assertState } from "./assertions.js";
import * as harness from "./harness.js";
import { installAudioDevice } from "./instrumentation.js";

const { SAMPLE_RATE, TICK_MS } = harness;

const referencePath = join(createTempDirectory(), "reference");
const scriptArgs = ["--seed", harness.SEED, "--minutes", 10.2, "--sound", referencePath];
const scriptFrames = runProbe("script", ...scriptArgs).flatMap((part) => part.frames);
/** The native synth's output for the script. Each note starts within the tick that emits it. */
const referenceSamples = decodeSamples(readFileSync(referencePath));

/**
 * Plays the script's frames from `start` to `end`, and checks their last second. A note is heard
 * at most one tick, plus the lag behind the reference, after the frame that shows it.
 */
async function assertLowLatency(t, tab, start, end) {
  const stalledMs = await tab.evaluate(() => probe.stalledMs);
  const firstFrame = end - 60;
  const startMs = scriptFrames[firstFrame][0] + stalledMs;
  await tab.evaluate((startMs) => (probe.audio.recordingStartMs = startMs - 200), startMs);
  await tab.playScript(scriptFrames.slice(start, end));
  const actual = mixChunks(await tab.takeAudioChunks(), startMs / 1000, 2, SAMPLE_RATE);
  const expected = referenceSamples.subarray((firstFrame * SAMPLE_RATE) / 60);
  const range = [SAMPLE_RATE / 4, SAMPLE_RATE / 2, SAMPLE_RATE / 6];
  const { lag, correlation } = findLag(expected, actual, ...range);
  const latencyMs = (lag / SAMPLE_RATE) * 1000 + TICK_MS;
  t.diagnostic(`${latencyMs.toFixed(0)} ms, with a correlation of ${correlation.toFixed(2)}`);
  assert.ok(correlation > 0.6, `expected the core's audio, got a correlation of ${correlation}`);
  assert.ok(latencyMs < 80, `expected a latency under 80 ms, got ${latencyMs}`);
}

harness.describeEachBrowser("audio", (openGame, browserName) => {
  const tap = (page) => page.touchscreen.tap(200, 200);
  const gestures = {
    "a key": [["keydown"], (page) => page.keyboard.press("KeyD")],
    "a mouse that is still held": [["pointerdown", "mousedown"], (page) => page.mouse.down()],
    "the end of a touch": [["pointerup"], tap],
    // A desktop's Firefox has no `ontouchend`, and needs none.
    ...(browserName == "Chromium" && { "touchend alone, as in Safari": [["touchend"], tap] }),
  };
  for (const [name, [types, performGesture]] of Object.entries(gestures)) {
    it(`starts audio at ${name}`, async (t) => {
      const viewport = { width: 480, height: 480, hasTouch: true };
      const tab = await openGame(t, {
        viewport,
        scripts: [[installAudioDevice, { gestures: types }]],
      });
      assertEqual(await tab.isAudioRunning(), false, "whether audio runs before the gesture");
      await performGesture(tab.page);
      await waitUntil("audio is running", () => tab.isAudioRunning());
      await tab.stepFrames(120);
      const peak = Math.max(
        ...(await tab.takeAudioChunks()).map(({ samples }) => getPeak(samples)),
      );
      assert.ok(peak > 0.02, `expected a peak over 0.02, got ${peak}`);
    });
  }

  it("queues no audio when muted", async (t) => {
    const tab = await openGame(t, { scripts: [[installAudioDevice, {}]] });
    await tab.startRun();
    await tab.toggleSetting("soundDisabled");
    await tab.takeAudioChunks();
    await tab.stepFrames(120);
    assertEqual((await tab.takeAudioChunks()).length, 0, "the number of queued chunks");
  });

  it("keeps the pulse when a card is taken, at any phase of the beat", async (t) => {
    const tab = await openGame(t, { scripts: [[installAudioDevice, {}]] });
    await tab.enterCamp();
    await tab.saveSnapshot();
    await tab.stepFrames(120);
    const expected = await tab.recordAudio(2);
    // Two runs may differ by one chunk of the queue.
    const toleranceSamples = SAMPLE_RATE / 50;
    for (const delayFrames of [0, 10, 20, 30]) {
      await tab.restoreSnapshot();
      await tab.gainLevel();
      await tab.stepFrames(harness.GUARD_FRAMES + delayFrames);
      assertState(await tab.pressKey(" "), { screen: "Play" }, "after Space on a card");
      // The card would add an instrument, or change the tempo.
      await tab.setField("levels", ...Array(16).fill(0));
      await tab.stepFrames(120 - 3 - harness.GUARD_FRAMES - delayFrames);
      const actual = await tab.recordAudio(2);
      const range = [SAMPLE_RATE / 2, SAMPLE_RATE, 2 * toleranceSamples];
      const { correlation } = findLag(expected.subarray(toleranceSamples), actual, ...range);
      const message = `expected a correlation over 0.9 with the song without a card, got ${correlation}`;
      assert.ok(correlation > 0.9, `${message}, with a delay of ${delayFrames} frames`);
    }
  });

  const gapCases = {
    // A desktop's mixer consumes 10 ms at a time.
    "frames that are up to 40 ms apart": { deviceRate: 44100, bufferLength: 441, maxJitterMs: 36 },
    "an output buffer of 85 ms": { bufferLength: 4096 },
    "an output buffer of 200 ms": { bufferLength: 9600 },
    "a device that takes two buffers at once": { bufferLength: 8192, requestIntervalSeconds: 0.2 },
  };
  for (const [name, { maxJitterMs, ...device }] of Object.entries(gapCases)) {
    it(`leaves no gap with ${name}`, async (t) => {
      const tab = await openGame(t, { scripts: [[installAudioDevice, device]] });
      await tab.startRun();
      await tab.takeAudioChunks();
      await tab.evaluate((maxJitterMs) => {
        for (let frame = 0; frame < 300; frame++) {
          probe.stepFrames(1, maxJitterMs ? 4 + ((frame * 17) % (maxJitterMs + 1)) : 1000 / 60);
        }
        if (maxJitterMs) probe.stepFrames(60, 1000 / 30);
      }, maxJitterMs);
      const chunks = await tab.takeAudioChunks();
      assert.ok(chunks.length > 100, `expected over 100 chunks, got ${chunks.length}`);
      for (const [index, chunk] of chunks.slice(1).entries()) {
        const gap = chunk.when - chunks[index].when - chunks[index].duration;
        assert.ok(Math.abs(gap) < 1e-6 && chunk.lead >= 0, `expected no gap, got ${gap} s`);
      }
    });
  }

  const [deviceRate, minutes] = browserName == "Chromium" ? [48000, 10] : [44100, 1];
  it(`plays a note within 80 ms at first, after a stall and after ${minutes} min`, async (t) => {
    const scripts = [[installAudioDevice, { deviceRate }]];
    const tab = await openGame(t, { skipWarmUp: true, scripts });
    await assertLowLatency(t, tab, 0, 600);
    await tab.evaluate(() => (probe.stalledMs = 3000));
    await assertLowLatency(t, tab, 600, 720);
    await assertLowLatency(t, tab, 720, minutes * 3600);
  });

  for (const sampleRate of browserName == "Chromium" ? [44100, 48000] : [44100]) {
    it(`plays in tune on an audio server at ${sampleRate} Hz`, async (t) => {
      const server = await startAudioServer(sampleRate);
      const browser = await harness.launchForTest(t, browserName, { env: server.env });
      t.after(server.stop);
      const viewport = { width: 160, height: 160 };
      const tab = await harness.openGame(browser, t, { realClock: true, viewport });
      // The viewport's resize event can arrive after the first press and pause. Space resumes.
      await waitUntil("audio plays", async () => {
        await tab.page.keyboard.press(" ");
        return getPeak(await server.recordSamples(0.3)) > 0.02;
      });
      const cents = measureTuningCents(await server.recordSamples(4), sampleRate);
      assert.ok(Math.abs(cents) <= 20, `expected at most 20 cents of detuning, got ${cents}`);
    });
  }
});
