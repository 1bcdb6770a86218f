import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { getMaxDifference } from "../support/image.js";
import { createTempDirectory, waitUntil } from "../support/processes.js";
import { assertDoesNotMatch, assertMatches } from "./assertions.js";
import { launchGame, runXdotool } from "./x11_harness.js";

const createReplayPath = () => join(createTempDirectory(), "game.replay");
const countSeconds = (path) => readFileSync(path, "utf8").match(/^play /gm)?.length ?? 0;

/** Opens a replay and seeks to its end. Returns the viewer and its screenshot. */
async function viewLastTick(t, path) {
  const viewer = await launchGame(t, { args: ["--replay", path] });
  runXdotool("key", "End");
  return [viewer, await viewer.waitUntilStatic()];
}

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
  // The viewer draws its status over the bottom rows.
  const cropStatus = ({ data }) => ({ data: data.subarray(0, data.length * 0.9) });
  const difference = getMaxDifference(cropStatus(replayed), cropStatus(played));
  assert.equal(difference, 0, "the pictures' difference");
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
