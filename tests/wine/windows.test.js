// The Windows build under Wine, alone and against the Linux build.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { it } from "node:test";
import { assertDoesNotMatch, assertMatches } from "../native/assertions.js";
import {
  createReplayPath,
  getDifferenceAboveStatus,
  readPlayLines,
  viewLastTick,
} from "../native/replays.js";
import { ignoreErrors, launchGame, runXdotool } from "../native/x11_harness.js";
import { getPeak, measureTuningCents } from "../support/audio.js";
import { SIZE, findPictureBounds } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { startAudioServer } from "../support/servers.js";
import { launchWindowsGame, toWindowsPath } from "./wine_harness.js";

/** Holds `key` until the replay at `path` has recorded `input`. */
async function holdKey(key, path, input) {
  const startIndex = readPlayLines(path).length;
  const isRecorded = () => readPlayLines(path).slice(startIndex).some((line) => input.test(line));
  runXdotool("keydown", key);
  await waitUntil(`${key} is recorded as ${input}`, isRecorded);
  runXdotool("keyup", key);
}

it("records keys, and Linux replays them to the same checksums and picture", async (t) => {
  const path = createReplayPath();
  const game = await launchWindowsGame(t, { args: ["--record", toWindowsPath(path)] });
  await game.startRun();
  await holdKey("Right", path, / 64,0\b/);
  await holdKey("w", path, / 0,-64\b/);
  await holdKey("space", path, /!1/);
  const played = await game.pause();
  assert.equal(await game.close(), 0, "the exit status");
  assertMatches(readFileSync(path, "utf8"), /^ticks \d+$.*:pause/ms);

  const [viewer, replayed] = await viewLastTick(t, path);
  assert.equal(getDifferenceAboveStatus(replayed, played), 0, "the pictures' difference");
  assertDoesNotMatch(viewer.stderr, /checksum/);
});

it("enters fullscreen, and returns to the window's size", async (t) => {
  const game = await launchWindowsGame(t);
  for (const [keys, width, height, scale] of [
    ["F11", 1280, 1024, 6],
    ["alt+Return", 640, 640, 4],
  ]) {
    runXdotool("key", keys);
    const expected = [width, height, scale * SIZE, scale * SIZE].join();
    await waitUntil(`after ${keys}, the window and the picture measure ${expected}`, () => {
      // A screenshot fails while the window is unmapped.
      const screenshot = ignoreErrors(() => game.takeScreenshot());
      const box = screenshot && findPictureBounds(screenshot);
      return [screenshot?.width, screenshot?.height, box?.width, box?.height].join() == expected;
    });
    await game.waitForFocus();
  }
});

it("plays in tune through WASAPI", async (t) => {
  const sampleRate = 44100;
  const server = await startAudioServer(sampleRate);
  t.after(server.stop);
  const game = await launchWindowsGame(t, { env: server.env });
  const isAudible = async () => getPeak(await server.recordSamples(0.3)) > 0.02;
  await waitUntil("the sink plays sound", isAudible);
  const cents = measureTuningCents(await server.recordSamples(4), sampleRate);
  assert.ok(Math.abs(cents) <= 20, `expected a tuning within 20 cents, got ${cents}`);
  assert.equal(game.stderr, "", "standard error");
});

it("keeps a run and its settings in %APPDATA% from one launch to the next", async (t) => {
  const game = await launchWindowsGame(t);
  await game.startRun();
  await game.pause();
  await game.toggleSettingAndSave();
  assert.equal(await game.close(), 0, "the exit status");
  const expected = game.readSave();

  const nextGame = await launchWindowsGame(t, { keepsSave: true });
  runXdotool("key", "Return");
  await nextGame.waitUntilAnimated();
  await nextGame.pause();
  // Toggling twice rewrites the file from what was loaded.
  await nextGame.toggleSettingAndSave();
  await nextGame.waitUntilStatic();
  await nextGame.toggleSettingAndSave();
  assert.deepEqual(nextGame.readSave(), expected, "the save");
  assert.deepEqual(readdirSync(dirname(game.savePath)).sort(), ["save", "save.lock"], "the files");
  assertDoesNotMatch(game.stderr + nextGame.stderr, /save/);
});

const launchOnLinux = (t, args, path) => launchGame(t, { args: [...args, "--record", path] });
const launchOnWindows = (t, args, path) =>
  launchWindowsGame(t, { args: [...args, "--record", toWindowsPath(path)] });

for (const [role, launchHost, launchGuest] of [
  ["host", launchOnWindows, launchOnLinux],
  ["guest", launchOnLinux, launchOnWindows],
]) {
  it(`plays as the ${role} of a network game against Linux`, async (t) => {
    const [hostPath, guestPath] = [createReplayPath(), createReplayPath()];
    const host = await launchHost(t, ["--bot", "--host", 0], hostPath);
    const [, port, code] = await waitUntil("the host prints its loopback address", () =>
      host.stdout.match(/--join 127\.0\.0\.1:(\d+) --code (\S+)\s/),
    );
    const args = ["--bot", "--join", `127.0.0.2:${port}`, "--code", code];
    const guest = await launchGuest(t, args, guestPath);
    await waitUntil("the guest records five seconds of steering", () => {
      assertDoesNotMatch(host.stderr + guest.stderr, /desync|no answer|differ|timed out/);
      return readPlayLines(guestPath).filter((line) => line.includes("&")).length >= 5;
    });
    const guestLines = readPlayLines(guestPath);
    const hostLines = readPlayLines(hostPath).slice(0, guestLines.length);
    assert.deepEqual(hostLines, guestLines, "the host's recording");
    assert.equal(await guest.close(), 0, "the guest's exit status");
  });
}
