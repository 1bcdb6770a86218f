// Runs the native game on a private X server, with a window manager.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodePng } from "../support/image.js";
import {
  buildBinary,
  createTempDirectory,
  runProgram,
  startProcess,
  waitUntil,
} from "../support/processes.js";
import { startXServer } from "../support/servers.js";

export const BINARY = buildBinary("thirteen-below", "thirteen-below", "--features=watch");
/** From `docs/saves.md`. */
const DEPTH_WORD_INDEX = 43;
const SETTING_WORD_INDICES = [1, 2, 3, 4];
/** The window's scale when it opens. */
const INITIAL_SCALE = 4;
/** A y coordinate inside the pause menu's row for the duet. */
export const DUET_ROW_Y = 130;

const desktopEnv = { ...process.env, DISPLAY: await startXServer(), HOME: createTempDirectory() };

const runOnDesktop = (program, ...args) =>
  runProgram(program, args, { env: desktopEnv, stdio: "pipe" });

export const runXdotool = (...args) => String(runOnDesktop("xdotool", ...args)).trim();

/** Returns the result of `action`, or undefined if it throws. */
export function ignoreErrors(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

startProcess("openbox", ["--sm-disable"], { env: desktopEnv });
await waitUntil("the window manager runs", () => ignoreErrors(() => runXdotool("get_desktop")));

/** Creates an environment with an empty data directory, and no sound server unless `env` has one. */
export function createUserEnv(env) {
  const directory = createTempDirectory();
  const directories = { XDG_DATA_HOME: directory, XDG_RUNTIME_DIR: directory };
  return { ...desktopEnv, ...directories, PULSE_SERVER: "", ...env };
}

export const getSavePath = (env) => join(env.XDG_DATA_HOME, "thirteen-below", "save");

/** Returns the floor and the settings of the save file at `path`, or `{}` if there is none. */
export function readSave(path) {
  if (!existsSync(path)) return {};
  const bytes = readFileSync(path);
  const readWord = (index) => bytes.readInt32LE(index * 4);
  return { depth: readWord(DEPTH_WORD_INDEX), settings: SETTING_WORD_INDICES.map(readWord) };
}

/** Starts the game and waits for its first frame. It is killed when the test `t` ends. */
export async function launchGame(t, options = {}) {
  const { env = createUserEnv(), args = [], binary = BINARY } = options;
  const { cwd = createTempDirectory() } = options;
  const otherWindows = listWindows();
  const game = new GameWindow(startProcess(binary, args, { env, cwd, stdio: "pipe" }), env);
  t.after(() => game.kill());
  await game.findWindow(otherWindows);
  return game;
}

export function listWindows() {
  const search = () => runXdotool("search", "--onlyvisible", "--name", "^Thirteen Below$");
  return ignoreErrors(search)?.match(/\d+/g) ?? [];
}

class GameWindow {
  stdout = "";
  stderr = "";
  hasExited = false;

  constructor(process, env) {
    Object.assign(this, { process, env, savePath: getSavePath(env) });
    process.stdout.on("data", (data) => (this.stdout += data));
    process.stderr.on("data", (data) => (this.stderr += data));
    process.on("close", () => (this.hasExited = true));
  }

  /** Waits for a window that is not among `otherWindows`, and for its first frame. */
  async findWindow(otherWindows) {
    this.windowId = await waitUntil("the window opens", () => {
      if (this.hasExited) throw new Error(`expected a window, but the game exited: ${this.stderr}`);
      return listWindows().find((windowId) => !otherWindows.includes(windowId));
    });
    await this.waitForFocus();
    await waitUntil("the window shows a frame", () => new Set(this.takeScreenshot().data).size > 8);
  }

  waitForFocus() {
    const hasFocus = () => ignoreErrors(() => runXdotool("getwindowfocus")) == this.windowId;
    return waitUntil("the window has the focus", hasFocus);
  }

  activate() {
    runXdotool("windowactivate", this.windowId);
    return this.waitForFocus();
  }

  /** Closes the window as a user does, and returns the exit status. */
  async close() {
    runXdotool("key", "alt+F4");
    await this.waitForExit();
    return this.process.exitCode;
  }

  kill() {
    this.process.kill("SIGKILL");
    return this.waitForExit();
  }

  async waitForExit() {
    await waitUntil("the game exits", () => this.hasExited);
    await waitUntil("its window closes", () => !listWindows().includes(this.windowId));
    // The X server reuses the ID.
    this.windowId = undefined;
  }

  waitForStderr(pattern) {
    return waitUntil(`standard error matches ${pattern}`, () => pattern.test(this.stderr));
  }

  takeScreenshot() {
    return decodePng(runOnDesktop("import", "-silent", "-window", this.windowId, "png32:-"));
  }

  /** Waits until consecutive screenshots are equal, and returns the last. */
  waitUntilStatic() {
    return this.#waitForScreenshots("the picture is static", true);
  }

  /** Waits until consecutive screenshots differ, and returns the last. */
  waitUntilAnimated() {
    return this.#waitForScreenshots("the picture is animated", false);
  }

  async #waitForScreenshots(description, areEqual) {
    let [previous, matchCount] = [this.takeScreenshot(), 0];
    await waitUntil(description, () => {
      const current = this.takeScreenshot();
      matchCount = current.data.equals(previous.data) == areEqual ? matchCount + 1 : 0;
      previous = current;
      return matchCount >= 4;
    });
    return previous;
  }

  readSave() {
    return readSave(this.savePath);
  }

  /** Moves the mouse to a pixel of the picture. The window must have its initial size. */
  moveMouse(x, y) {
    runXdotool("mousemove", "--window", this.windowId, x * INITIAL_SCALE, y * INITIAL_SCALE);
  }

  clickPixel(x, y, button = 1) {
    this.moveMouse(x, y);
    runXdotool("click", button);
  }

  /** Leaves the title of a new save, and waits until the run is saved. */
  async startRun() {
    runXdotool("key", "Return");
    await waitUntil("a run is saved", () => this.readSave().depth == 1);
  }

  /** Opens the pause menu, and returns its screenshot. */
  pause() {
    runXdotool("key", "Escape");
    return this.waitUntilStatic();
  }

  /** In the pause menu, toggles a setting. */
  toggleSetting() {
    this.clickPixel(40, DUET_ROW_Y);
  }

  /** In the pause menu, toggles a setting, and waits until it is saved or the game exits. */
  async toggleSettingAndSave() {
    const before = readFileSync(this.savePath);
    this.toggleSetting();
    const isDone = () => this.hasExited || !readFileSync(this.savePath).equals(before);
    await waitUntil("the setting is saved", isDone);
  }
}
