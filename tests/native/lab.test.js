import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { it } from "node:test";
import { getMaxDifference } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { assertMatches } from "./assertions.js";
import { launchGame, runXdotool } from "./x11_harness.js";

it("opens floor 14 with 10,000 monsters, shows F3, and writes no save", async (t) => {
  const lab = await launchGame(t, { args: ["--lab", "--floor", 14, "--spawn", "skull:10000"] });
  await lab.waitUntilAnimated();
  const paused = await lab.pause();
  runXdotool("key", "F3");
  await waitUntil("the F3 panel appears", () => getMaxDifference(lab.takeScreenshot(), paused) > 0);
  assert.equal(existsSync(lab.savePath), false, "whether a save exists");
});

it("prints an edited effect's definition", async (t) => {
  const lab = await launchGame(t, { args: ["--lab"] });
  const printRow = async (...keys) => {
    lab.stdout = "";
    runXdotool("key", ...keys, "Return");
    return waitUntil("a row is printed", () => lab.stdout.endsWith("\n") && lab.stdout);
  };
  const original = await printRow(...Array(5).fill("Down"), "Return");
  assertMatches(original, /^Lute: Instrument \{ description: .*\.\.Instrument::DEFAULT \},\n$/);
  // Each field is incremented and decremented, so that it is printed whatever its default.
  const visitFields = (...keys) => Array(8).fill(["Down", ...keys]).flat();
  const readFields = (row) => new Map(row.matchAll(/(\w+): ([\w:]+),/g).map(([, ...pair]) => pair));
  const before = readFields(await printRow(...visitFields("Right", "Left")));
  const after = readFields(await printRow(...Array(8).fill("Up"), ...visitFields("Right")));
  const changed = [...after.keys()].filter((name) => after.get(name) != before.get(name));
  const expected = ["color", "count", "lifetime_ticks", "movement", "radius", "speed", "spread", "style"];
  assert.deepEqual(changed.sort(), expected, "the changed fields");
  assert.equal(Number(after.get("speed")), Number(before.get("speed")) + 1, "the speed");
});
