// Everything that the binary does without a display.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { buildBinary, createTempDirectory } from "../support/processes.js";
import { assertMatches } from "./assertions.js";

const BINARY = buildBinary("thirteen-below", "thirteen-below", "--features=watch");

function runGame(...args) {
  const env = { HOME: createTempDirectory() };
  return spawnSync(BINARY, args, { env, cwd: env.HOME, encoding: "utf8" });
}

it("prints --help and --version, and rejects an invalid seed", () => {
  assertMatches(runGame("--help").stdout, /dash on the beat.*--seed.* Dash$/ms);
  assertMatches(runGame("--version").stdout, /^thirteen-below [\d.]+\+[\da-f]{8}\n$/);
  const { status, stderr } = runGame("--seed", "thirteen");
  assert.equal(status, 2, "the exit status");
  assertMatches(stderr, /thirteen.*--seed/);
});

it("reports a missing display in one line, and exits with status 1", () => {
  const { status, stderr } = runGame();
  assert.equal(status, 1, "the exit status");
  assertMatches(stderr, /^[^\n]*display[^\n]*\n$/);
});

it("rejects --watch outside a checkout", () => {
  const { status, stderr } = runGame("--lab", "--watch");
  assert.equal(status, 1, "the exit status");
  assertMatches(stderr, /--watch runs in the root of the game's checkout/);
});

it("leaves no replay file when --record cannot open a window", () => {
  const directory = createTempDirectory();
  assertMatches(runGame("--record", join(directory, "game.replay")).stderr, /display/);
  assert.deepEqual(readdirSync(directory), [], "the files left");
});

it("rejects a truncated replay, and --record to an existing file or a missing directory", () => {
  const path = join(createTempDirectory(), "game.replay");
  const contents = "thirteen-below replay\nticks 60\n";
  writeFileSync(path, contents);
  for (const [args, expected] of [
    [["--replay", path], `${path}: line 2: `],
    [["--record", path], `cannot record to ${path}`],
    [["--record", `${path}.d/game.replay`], `cannot record to ${path}.d/game.replay`],
  ]) {
    const { status, stderr } = runGame(...args);
    assert.equal(status, 1, "the exit status");
    assert.ok(stderr.includes(expected), `expected "${expected}" in "${stderr}"`);
  }
  assert.equal(readFileSync(path, "utf8"), contents, "the existing file");
});
