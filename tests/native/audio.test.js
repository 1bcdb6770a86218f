import assert from "node:assert/strict";
import { it } from "node:test";
import { getPeak, measureTuningCents } from "../support/audio.js";
import { waitUntil } from "../support/processes.js";
import { startAudioServer } from "../support/servers.js";
import { assertMatches } from "./assertions.js";
import { createUserEnv, launchGame, runXdotool } from "./x11_harness.js";

async function launchWithAudio(t, sampleRate) {
  const server = await startAudioServer(sampleRate);
  t.after(server.stop);
  const game = await launchGame(t, { env: createUserEnv(server.env) });
  await waitForSound(server);
  return { server, game };
}

const waitForSound = (server) =>
  waitUntil("the sink plays sound", async () => getPeak(await server.recordSamples(0.3)) > 0.02);

const waitForSilence = (server) =>
  waitUntil("the sink is silent", async () => getPeak(await server.recordSamples(0.3)) == 0);

it("plays without a sound server, after one line that gives the cause", async (t) => {
  const game = await launchGame(t);
  await game.startRun();
  await game.waitUntilAnimated();
  assertMatches(game.stderr, /^[^\n]*silently.*PulseAudio[^\n]*\n$/);
});

for (const sampleRate of [44100, 48000]) {
  it(`plays in tune on a device at ${sampleRate} Hz`, async (t) => {
    const { server, game } = await launchWithAudio(t, sampleRate);
    const samples = await server.recordSamples(4);
    const [cents, peak] = [measureTuningCents(samples, sampleRate), getPeak(samples)];
    assert.ok(Math.abs(cents) <= 20, `expected a tuning within 20 cents, got ${cents}`);
    assert.ok(peak < 1, `expected a peak below 1, got ${peak}`);
    assert.equal(game.stderr, "", "standard error");
  });
}

it("pauses, mutes and releases its keys when it loses the focus", async (t) => {
  const { server, game } = await launchWithAudio(t, 48000);
  await game.startRun();
  runXdotool("keydown", "Down");
  const otherGame = await launchGame(t);
  runXdotool("keyup", "Down");
  await waitForSilence(server);
  await otherGame.kill();
  await game.activate();
  await game.waitUntilStatic();
  // A stuck Down key would have moved the cursor from the row that resumes.
  runXdotool("key", "Return");
  await game.waitUntilAnimated();
  await waitForSound(server);
});

it("resumes its sound after SIGSTOP and SIGCONT", async (t) => {
  const { server, game } = await launchWithAudio(t, 48000);
  game.process.kill("SIGSTOP");
  await waitForSilence(server);
  game.process.kill("SIGCONT");
  // The buffer that was requested during the stop can play even if the client's thread has ended.
  await server.recordSamples(0.5);
  await waitForSound(server);
});

it("resumes its sound after a server restart, and on a replaced device", async (t) => {
  const { server } = await launchWithAudio(t, 48000);
  await server.restart();
  await waitForSound(server);
  // With no other sink to move the stream to, the server ends it.
  server.runPactl("unload-module", "module-null-sink");
  server.runPactl("load-module", "module-null-sink", "rate=44100", "channels=2", "norewinds=1");
  await waitForSound(server);
});
