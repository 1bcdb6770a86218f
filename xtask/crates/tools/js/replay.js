// Plays inputs on the entry's wasm, and prints the checksum after each second.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MAX_TICKS_PER_FRAME, loadModules } from "./wasm-loader.js";

/**
 * Consecutive ticks with one `Input`, given as its words. `stick` is present if the gamepad's stick
 * alone produces that input for a single hero.
 * @typedef {{ tick_count: number, words: number[], latency_ticks: number, releases_partner: boolean,
 *   stick: [x: number, y: number] | null }} InputRun
 */

/** The index of the save's word that enables the duet. See `docs/saves.md`. */
const DUET_INDEX = 4;
/** The word whose top byte is the beat delay, and the ticks in each of its steps. */
const DELAY_INDEX = 41;
const DELAY_STEP_TICKS = 3;

/** @type {{ seed: number, save: number[], seconds: InputRun[][] }} */
const request = JSON.parse(readFileSync(0, "utf8"));
const { entry, save, pendingInput, runFrame, releasePartner, computeChecksum } = await loadModules(
  (name) => readFile(join(process.argv[2], name)),
);

/** The entry renders once for each call, so a run uses as few calls as possible.
 * @param {InputRun} run */
function playInputRun({ tick_count, words, latency_ticks, releases_partner, stick }) {
  // The pending input lasts one tick, but the stick stays deflected for a whole call.
  const usesStick = stick && !save[DUET_INDEX];
  const stride = usesStick ? MAX_TICKS_PER_FRAME : 1;
  const [stickX, stickY] = usesStick ? stick : [0, 0];
  for (let remaining = tick_count; remaining > 0; remaining -= stride) {
    if (releases_partner) releasePartner();
    if (!usesStick) pendingInput.set(words);
    // A recorded latency includes the beat delay, which the entry would add again.
    const delayTicks = (save[DELAY_INDEX] >> 24) * DELAY_STEP_TICKS;
    runFrame(Math.min(remaining, stride), stickX, stickY, latency_ticks - delayTicks);
  }
}

save.set(request.save);
entry.start_game(request.seed, 0);
const checksums = request.seconds.map((runs, second) => {
  runs.forEach(playInputRun);
  if (process.stderr.isTTY && second % 10 == 0) {
    process.stderr.write(`playing in wasm: ${second} of ${request.seconds.length} seconds\r`);
  }
  return computeChecksum();
});
if (process.stderr.isTTY) process.stderr.write("\x1b[K");
console.log(JSON.stringify(checksums));
