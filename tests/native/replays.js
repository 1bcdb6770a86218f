// Replay files, as the game records and shows them.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getMaxDifference } from "../support/image.js";
import { createTempDirectory } from "../support/processes.js";
import { launchGame, runXdotool } from "./x11_harness.js";

export const createReplayPath = () => join(createTempDirectory(), "game.replay");

/** Returns one line for each second that has been recorded. */
export const readPlayLines = (path) =>
  (existsSync(path) && readFileSync(path, "utf8").match(/^play .*\n/gm)) || [];

/** Opens a replay and seeks to its end. Returns the viewer and its screenshot. */
export async function viewLastTick(t, path) {
  const viewer = await launchGame(t, { args: ["--replay", path] });
  runXdotool("key", "End");
  return [viewer, await viewer.waitUntilStatic()];
}

/** As `getMaxDifference`, without the bottom rows, where the viewer draws its status. */
export function getDifferenceAboveStatus(...screenshots) {
  const cropStatus = ({ data }) => ({ data: data.subarray(0, data.length * 0.9) });
  return getMaxDifference(...screenshots.map(cropStatus));
}
