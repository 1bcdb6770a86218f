import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { it } from "node:test";
import { getMaxDifference } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { assertDoesNotMatch, assertMatches } from "./assertions.js";
import { createReplayPath, getDifferenceAboveStatus, readPlayLines, viewLastTick } from "./replays.js";
import { launchGame, runXdotool } from "./x11_harness.js";

const countSeconds = (path) => readPlayLines(path).length;

it("replays a recording to the same picture, without writing a save", async (t) => {
  const path = createReplayPath();
  const game = await launchGame(t, { args: ["--record", path] });
  await game.startRun();
  runXdotool("keydown", "Right");
  const startSecond = countSeconds(path);
  await waitUntil("a second of walking is recorded", () => countSeconds(path) > startSecond + 1);
  runXdotool("keyup", "Right");
  const played = await game.pause();
  assert.equal(await game.close(), 0, "the exit status");
  assertMatches(readFileSync(path, "utf8"), /^ticks \d+$.* 64,0\b.*:pause/ms);

  const [viewer, replayed] = await viewLastTick(t, path);
  assert.equal(getDifferenceAboveStatus(replayed, played), 0, "the pictures' difference");
  assertDoesNotMatch(viewer.stderr, /checksum/);
  assert.equal(existsSync(viewer.savePath), false, "whether a save exists");
});

it("plays the bot's recording after a crash, and steps back and forward", async (t) => {
  const path = createReplayPath();
  const game = await launchGame(t, { args: ["--bot", "--seed", 1, "--record", path] });
  await waitUntil("three seconds are recorded", () => countSeconds(path) >= 3);
  await game.kill();
  assertMatches(readFileSync(path, "utf8"), /^ticks unfinished$.*:confirm/ms);
  assert.equal(existsSync(game.savePath), false, "whether a save exists");

  const [viewer, lastFrame] = await viewLastTick(t, path);
  const showsLastFrame = () => getMaxDifference(viewer.takeScreenshot(), lastFrame) == 0;
  runXdotool("key", "comma");
  await waitUntil("the viewer steps back", () => !showsLastFrame());
  runXdotool("key", "period");
  await waitUntil("the viewer shows the last frame again", showsLastFrame);
  assertDoesNotMatch(viewer.stderr, /checksum/);
});
