// Builds pack13k's npm package, and uses it outside the checkout.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, it } from "node:test";
import { ROOT, buildBinary, createTempDirectory, runProgram } from "../support/processes.js";

const PACKAGE_DIRECTORY = join(ROOT, "xtask/crates/pack13k/npm");
/** Optimizing would take most of the build's time. */
const BUILD_FLAGS = ["--quiet", "--debug", "--config=profile.dev.package.pack13k.opt-level=0"];
const NATIVE_PATH = buildBinary("pack13k", "pack13k");
const cwd = join(createTempDirectory(), "my game");

const runCommand = (program, args) => spawnSync(program, args, { cwd, encoding: "utf8" });
const runPackage = (args) => runCommand("npx", ["--no", "--", "pack13k", ...args]);

before(() => {
  mkdirSync(join(cwd, "dist/js"), { recursive: true });
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(join(cwd, "dist/index.html"), "<!doctype html><script src=js/main.js></script>");
  writeFileSync(join(cwd, "dist/js/main.js"), readFileSync(join(ROOT, "src/web/shell.js")));
  writeFileSync(join(cwd, "dist/level.txt"), "level ".repeat(50));

  const options = { cwd: PACKAGE_DIRECTORY, stdio: "pipe" };
  runProgram("npm", ["run", "build", "--", ...BUILD_FLAGS], options);
  const tarball = runProgram("npm", ["pack", "--ignore-scripts", `--pack-destination=${cwd}`], options);
  runProgram("npm", ["install", "--offline", "--no-audit", `./${tarball}`.trim()], { cwd });
});

for (const [commandLine, outputNames] of [
  ["pack dist", ["game.zip"]],
  ["pack dist --trials 4 --seed 7 --settings ../tuned.json", ["game.zip", "../tuned.json"]],
  ["size dist --top 3", []],
  ["pack dist --limit 100", []],
  ["pack dist --output new/../dist/index.html", ["dist/index.html"]],
  ["--version", []],
]) {
  it(`npx pack13k ${commandLine} does what the native program does`, () => {
    const results = [runPackage, (args) => runCommand(NATIVE_PATH, args)].map((run) => {
      runProgram("rm", ["-f", "game.zip", "../tuned.json"], { cwd });
      const { status, stdout, stderr } = run(commandLine.split(" "));
      const outputs = outputNames.map((name) => readFileSync(join(cwd, name), "base64"));
      return JSON.stringify({ status, stdout, stderr, outputs });
    });
    assert.equal(results[0], results[1], `expected ${results[1]}, got ${results[0]}`);
  });
}

it("has the version of the crate", () => {
  const { version } = JSON.parse(readFileSync(join(PACKAGE_DIRECTORY, "package.json")));
  const actual = runCommand(NATIVE_PATH, ["--version"]).stdout.trim();
  assert.equal(actual, `pack13k ${version}`, `expected version ${version}, got ${actual}`);
});
