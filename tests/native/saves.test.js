import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { it } from "node:test";
import { getMaxDifference } from "../support/image.js";
import { runProgram, waitUntil } from "../support/processes.js";
import { assertDoesNotMatch, assertMatches } from "./assertions.js";
import {
  createUserEnv,
  getSavePath,
  ignoreErrors,
  launchGame,
  readSave,
  runXdotool,
} from "./x11_harness.js";

const VALID_SAVE = readFileSync(new URL("../game/version-1.save", import.meta.url));

/** Launches a game with a new save, starts a run and pauses it. */
async function launchPaused(t, env) {
  const game = await launchGame(t, { env });
  await game.startRun();
  await game.pause();
  return game;
}

/**
 * Makes every write fail, and returns the function that undoes it. It puts a file in the place of
 * the save's directory, because permissions do not restrict root.
 */
function blockWrites({ savePath }) {
  const directory = dirname(savePath);
  renameSync(directory, `${directory}.moved`);
  writeFileSync(directory, "");
  return () => {
    rmSync(directory);
    renameSync(`${directory}.moved`, directory);
  };
}

/** Stops the game while `action` runs, so that no retry falls inside it. */
async function runWhileStopped(game, action) {
  game.process.kill("SIGSTOP");
  await action();
  game.process.kill("SIGCONT");
}

async function failOneWrite(game) {
  const unblockWrites = blockWrites(game);
  game.toggleSetting();
  await game.waitForStderr(/cannot write .*save, retrying/);
  return unblockWrites;
}

it("keeps a run and its settings from one launch to the next", async (t) => {
  const game = await launchPaused(t);
  await game.toggleSettingAndSave();
  assert.equal(await game.close(), 0, "the exit status");
  const expected = game.readSave();

  const nextGame = await launchGame(t, { env: game.env });
  runXdotool("key", "Return");
  await nextGame.waitUntilAnimated();
  await nextGame.pause();
  // Toggling twice rewrites the file from what was loaded.
  await nextGame.toggleSettingAndSave();
  await nextGame.waitUntilStatic();
  await nextGame.toggleSettingAndSave();
  assert.deepEqual(nextGame.readSave(), expected, "the save");
  assertDoesNotMatch(nextGame.stderr, /save/);
});

it("backs up a save that is truncated, corrupt or from a later version", async (t) => {
  const env = createUserEnv();
  const path = getSavePath(env);
  const laterVersion = VALID_SAVE.map((byte, index) => (index == 0 ? byte + 1 : byte));
  const corrupt = VALID_SAVE.map((byte, index) => (index == 20 ? byte ^ 4 : byte));
  const oversized = Buffer.concat([VALID_SAVE, VALID_SAVE]);
  const invalidSaves = [VALID_SAVE.subarray(0, -1), corrupt, laterVersion, oversized];
  mkdirSync(dirname(path));
  for (const [index, bytes] of invalidSaves.entries()) {
    writeFileSync(path, bytes);
    const game = await launchGame(t, { env });
    await game.waitForStderr(new RegExp(`kept as .*save.old${index + 1}`));
    await game.startRun();
    await game.kill();
  }
  const backups = invalidSaves.map((_, index) => readFileSync(`${path}.old${index + 1}`));
  assert.deepEqual(backups, invalidSaves, "the backups");
});

it("keeps the old save when killed during a write, and removes its temporary file", async (t) => {
  const game = await launchPaused(t);
  const expected = readFileSync(game.savePath);
  // The kernel now kills the game when it writes a file's 101st byte.
  runProgram("prlimit", ["--pid", game.process.pid, "--fsize=100", "--core=0"]);
  await game.toggleSettingAndSave();
  assert.equal(game.process.signalCode, "SIGXFSZ", "the signal");
  await game.waitForExit();
  assert.deepEqual(readFileSync(game.savePath), expected, "the save");

  const directory = dirname(game.savePath);
  const names = readdirSync(directory).join(" ");
  assertMatches(names, /\.save\.\w{6}/);
  for (const name of [".save.old1.aB3dE6", ".save.swp"]) writeFileSync(join(directory, name), "");
  const nextGame = await launchGame(t, { env: game.env });
  runXdotool("key", "Return");
  await nextGame.waitUntilAnimated();
  await nextGame.pause();
  await nextGame.toggleSettingAndSave();
  assert.deepEqual(readdirSync(directory).sort(), [".save.swp", "save", "save.lock"], "the files");
});

it("continues from another window's progress when it regains the focus", async (t) => {
  const first = await launchGame(t);
  const second = await launchPaused(t, first.env);
  await second.toggleSettingAndSave();
  const expected = second.readSave();

  await first.activate();
  runXdotool("key", "Return");
  await first.waitUntilAnimated();
  assert.equal(await first.close(), 0, "the exit status");
  assert.deepEqual(first.readSave(), expected, "the save");
  assert.equal(existsSync(`${first.savePath}.old1`), false, "whether a backup exists");
});

it("does not overwrite a save that changed while it had the focus", async (t) => {
  const game = await launchPaused(t);
  writeFileSync(game.savePath, VALID_SAVE);
  game.toggleSetting();
  // The pause menu is static, and the title that it restarts at is not.
  await game.waitUntilAnimated();
  assert.equal(await game.close(), 0, "the exit status");
  assert.deepEqual(readFileSync(game.savePath), VALID_SAVE, "the save");
});

it("shows a failed write in the window, and retries it", async (t) => {
  const game = await launchPaused(t);
  const before = game.readSave();
  const unblockWrites = await failOneWrite(game);
  const withWarning = await game.waitUntilStatic();
  await runWhileStopped(game, unblockWrites);
  await waitUntil("the retry succeeds", () => getMaxDifference(game.takeScreenshot(), withWarning));
  assert.notDeepEqual(game.readSave(), before, "expected a changed save");
  assert.equal(await game.close(), 0, "the exit status");
});

it("retries a failed write on exit", async (t) => {
  const game = await launchPaused(t);
  const before = game.readSave();
  const unblockWrites = await failOneWrite(game);
  await runWhileStopped(game, () => {
    unblockWrites();
    runXdotool("key", "alt+F4", "sleep", 0.2);
  });
  await game.waitForExit();
  assert.equal(game.process.exitCode, 0, "the exit status");
  assert.notDeepEqual(game.readSave(), before, "expected a changed save");
});

it("exits with status 1 if the last write fails", async (t) => {
  const game = await launchPaused(t);
  await failOneWrite(game);
  assert.equal(await game.close(), 1, "the exit status");
  assertMatches(game.stderr, /progress is lost: cannot write/);
});

it("backs up unwritten progress when another window has saved meanwhile", async (t) => {
  const game = await launchPaused(t);
  const before = game.readSave();
  const unblockWrites = await failOneWrite(game);
  await runWhileStopped(game, () => {
    unblockWrites();
    writeFileSync(game.savePath, VALID_SAVE);
  });
  await game.waitForStderr(/kept as .*save.old1/);
  assert.deepEqual(readFileSync(game.savePath), VALID_SAVE, "the save");
  const backup = readSave(`${game.savePath}.old1`);
  assert.equal(backup.depth, 1, "the backup's depth");
  assert.notDeepEqual(backup, before, "expected the unwritten progress in the backup");
});

for (const [damage, damageFile] of [
  ["deleted", rmSync],
  ["corrupted", (path) => writeFileSync(path, "junk")],
]) {
  it(`rewrites a save that is ${damage} while it runs, on a focus gain and on exit`, async (t) => {
    const game = await launchPaused(t);
    const expected = readFileSync(game.savePath);
    const isRestored = () => ignoreErrors(() => readFileSync(game.savePath))?.equals(expected);
    const otherWindow = await launchGame(t);
    damageFile(game.savePath);
    await otherWindow.kill();
    await game.activate();
    await waitUntil("the save is restored", isRestored);

    damageFile(game.savePath);
    assert.equal(await game.close(), 0, "the exit status");
    assert.deepEqual(readFileSync(game.savePath), expected, "the save after the exit");
    const backup = ignoreErrors(() => readFileSync(`${game.savePath}.old1`, "utf8"));
    assert.equal(backup, damage == "corrupted" ? "junk" : undefined, "the backup");
  });
}
