import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { getMaxDifference } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { assertMatches } from "./assertions.js";
import { createReplayPath } from "./replays.js";
import { DUET_ROW_Y, launchGame, runXdotool } from "./x11_harness.js";

const PAUSE_BUTTON_CENTER = [153, 7];

/** Launches a game that records. `readInputs` closes it, and returns the distinct inputs. */
async function launchRecorder(t) {
  const path = createReplayPath();
  const game = await launchGame(t, { args: ["--record", path] });
  const readInputs = async () => {
    await game.activate();
    await game.close();
    const withoutLatencies = readFileSync(path, "utf8").replace(/@\d+/g, "");
    const inputs = withoutLatencies.match(/-?\d+,-?\d+[^\s*]*/g);
    // The window manager's own shortcuts take the focus for a moment.
    return [...new Set(inputs)].filter((input) => !input.endsWith(":suspend")).sort();
  };
  return { game, readInputs };
}

it("pauses by key and by click, highlights the row under the mouse, and a click selects it", async (t) => {
  const game = await launchGame(t);
  await game.startRun();
  const paused = await game.pause();
  runXdotool("key", "Down");
  await waitUntil("the cursor moves", () => getMaxDifference(game.takeScreenshot(), paused) > 0);
  runXdotool("key", "p");
  await game.waitUntilAnimated();

  game.clickPixel(...PAUSE_BUTTON_CENTER);
  const beforeHover = await game.waitUntilStatic();
  game.moveMouse(40, DUET_ROW_Y);
  await waitUntil("the cursor follows", () => getMaxDifference(game.takeScreenshot(), beforeHover));
  await game.toggleSettingAndSave();
  assert.equal(game.hasExited, false, "whether the game has exited");
});

it("ignores chords with Ctrl, Alt and Meta, and their auto-repeat", async (t) => {
  const { game, readInputs } = await launchRecorder(t);
  runXdotool("key", "ctrl+s", "ctrl+p", "ctrl+Return", "alt+Left", "super+w", "ctrl+space");
  // The X server starts to repeat a key after 660 ms.
  runXdotool("keydown", "ctrl", "keydown", "a", "keyup", "ctrl", "sleep", 1, "keyup", "a");
  runXdotool("key", "shift+d");
  await game.waitUntilAnimated();
  assert.deepEqual(await readInputs(), ["0,0", "64,0"], "the recorded inputs");
});

it("dashes with the right mouse button", async (t) => {
  const { game, readInputs } = await launchRecorder(t);
  await game.waitUntilAnimated();
  game.clickPixel(40, 100, 3);
  await game.waitUntilAnimated();
  assertMatches((await readInputs()).join(" "), /^0,0 0,0!1\b/);
});

it("confirms with the keypad's Enter", async (t) => {
  const game = await launchGame(t);
  runXdotool("key", "KP_Enter");
  await waitUntil("a run is saved", () => game.readSave().depth == 1);
});

it("ignores the click that gives it the focus", async (t) => {
  const { game, readInputs } = await launchRecorder(t);
  const otherGame = await launchGame(t);
  runXdotool("windowmove", "--sync", otherGame.windowId, 700, 0);
  game.clickPixel(40, 100);
  await game.waitForFocus();
  await game.waitUntilAnimated();
  assert.deepEqual(await readInputs(), ["0,0"], "the recorded inputs");
});
