// Builds the programs outside the checkout: by the README's commands, and from packaged crates.

import assert from "node:assert/strict";
import { appendFileSync, globSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { assertReloads, editFile, waitForPictureChange } from "../native/watch_harness.js";
import { BINARY, createUserEnv, launchGame, runXdotool } from "../native/x11_harness.js";
import { ROOT, createTempDirectory, runProgram, waitUntil } from "../support/processes.js";

/** Optimizing the game would take most of each build's time. */
const UNOPTIMIZED_CONFIG = "profile.dev.package.thirteen-below.opt-level = 0";

/** Reuses the workspace's compiled dependencies, and leaves its final binaries alone. */
const createCargoEnv = () => ({
  CARGO_BUILD_BUILD_DIR: join(ROOT, "target"),
  CARGO_TARGET_DIR: createTempDirectory(),
});

/** Returns the arguments of the README's install command for `name`, with this repository's URL. */
function readInstallArgs(name) {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const match = readme.match(new RegExp(`^cargo install (.*--git URL.* ${name})(\\s|$)`, "m"));
  assert.ok(match, `expected a line "cargo install --git URL ${name}" in README.md`);
  return match[1].split(/\s+/).map((arg) => (arg == "URL" ? pathToFileURL(ROOT).href : arg));
}

/** Installs from the last commit by the README's command, and returns the binary's path. */
function installFromGit(name) {
  const root = createTempDirectory();
  const flags = ["--quiet", "--debug", "--config", UNOPTIMIZED_CONFIG, "--root", root];
  const args = ["install", ...flags, ...readInstallArgs(name)];
  runProgram("cargo", args, { env: { ...process.env, ...createCargoEnv() } });
  assert.deepEqual(readdirSync(join(root, "bin")), [name]);
  return join(root, "bin", name);
}

/** Extracts the crates that `cargo package` creates, and returns the game's directory. */
function extractPackages() {
  const [targetDirectory, root] = [createTempDirectory(), createTempDirectory()];
  const bakers = ["glyphs", "music", "tokenizer"].map((name) => `thirteen-below-${name}`);
  const packages = ["thirteen-below", ...bakers].map((name) => `--package=${name}`);
  const flags = ["--quiet", "--allow-dirty", "--no-verify", "--target-dir", targetDirectory];
  runProgram("cargo", ["package", ...packages, ...flags]);
  const extractCrate = (name, directory) => {
    const [archive] = globSync(join(targetDirectory, "package", `${name}-[0-9]*.crate`));
    mkdirSync(directory, { recursive: true });
    // `-m` sets new modification times, so that cargo does not reuse an earlier run's build.
    runProgram("tar", ["-xzmf", archive, "--strip-components=1", "-C", directory]);
  };
  extractCrate("thirteen-below", root);
  mkdirSync(join(root, ".cargo"));
  appendFileSync(join(root, ".cargo/config.toml"), UNOPTIMIZED_CONFIG);
  // The patches replace the registry, which would serve the bakers.
  for (const name of bakers) {
    extractCrate(name, join(root, name));
    appendFileSync(join(root, "Cargo.toml"), `[patch.crates-io.${name}]\npath = "${name}"\n`);
  }
  return root;
}

it("installs the game by the README's command", async (t) => {
  const binary = installFromGit("thirteen-below");
  const game = await launchGame(t, { binary });
  await game.startRun();
  await game.kill();
  const lab = await launchGame(t, { binary, args: ["--lab"] });
  await lab.waitUntilAnimated();
  const watch = () => runProgram(binary, ["--lab", "--watch"], { stdio: "pipe" });
  assert.throws(watch, /run `cargo xtask lab --watch`/, "expected --watch to name its command");
});

it("installs pack13k by the README's command", () => {
  const cwd = createTempDirectory();
  appendFileSync(join(cwd, "game.js"), "document.write('hello')");
  const args = ["pack", "--script", "game.js", "--output", "game.zip"];
  runProgram(installFromGit("pack13k"), args, { cwd, stdio: "pipe" });
  assert.deepEqual(readdirSync(cwd), ["game.js", "game.zip"]);
});

it("installs pack13k from its package", () => {
  const [cwd, env] = [createTempDirectory(), { ...process.env, ...createCargoEnv() }];
  const flags = ["--quiet", "--allow-dirty", "--no-verify", "--target-dir", cwd];
  runProgram("cargo", ["package", "--package=pack13k", ...flags]);
  const [archive] = globSync(join(cwd, "package/pack13k-*.crate"));
  runProgram("tar", ["-xzmf", archive, "--strip-components=1"], { cwd });
  runProgram("cargo", ["install", "--quiet", "--debug", "--locked", "--path=.", "--root=."], { cwd, env });
  const args = ["pack", "--script", "js/unpacker.js", "--output", "game.zip"];
  assert.match(String(runProgram("bin/pack13k", args, { cwd })), /^game.zip: \d+ bytes of 13312/);
});

it("builds the game from its packages, and --watch rebuilds it there", async (t) => {
  const [cwd, cargoEnv] = [extractPackages(), createCargoEnv()];
  runProgram("cargo", ["build", "--quiet", "--features=watch"], { cwd, env: { ...process.env, ...cargoEnv } });
  const binary = join(cargoEnv.CARGO_TARGET_DIR, "debug", "thirteen-below");
  const readVersion = (path) => String(runProgram(path, ["--version"]));
  assert.equal(readVersion(binary), readVersion(BINARY), "the ID of the packaged build");
  // cargo and rustup find their files through HOME.
  const env = createUserEnv({ ...cargoEnv, HOME: process.env.HOME });
  const args = ["--lab", "--watch", "--floor", 5, "--band", "horn:3"];
  const lab = await launchGame(t, { binary, cwd, env, args });
  const kindsPath = join(cwd, "src/sim/content/kinds.rs");

  await t.test("a row from the effect editor is pasted, and loads in place", async () => {
    runXdotool("key", ...Array(5).fill("Down"), "Return", "Down", "Right", "Right", "Return");
    const [row] = await waitUntil("a row is printed", () => lab.stdout.match(/^Lute: .*,$/m));
    const pasted = row.replace(/description: "/, "$&NEW ");
    const paste = () => editFile(kindsPath, /Lute: Instrument \{.*?\n {4}\},/s, pasted);
    await assertReloads(lab, /reloaded src/, paste);
    runXdotool("key", "Return");
    await waitUntil("the pasted row is printed", () => lab.stdout.includes(pasted));
  });

  await t.test("a compile error is shown with its file and line", async () => {
    const before = await lab.pause();
    editFile(kindsPath, /^/, "\n\nsyntax error\n");
    await lab.waitForStderr(/kinds\.rs:3:\d+: error/);
    await waitForPictureChange(lab, before);
  });

  await t.test("a change of code relaunches the lab in its scene", async () => {
    editFile(join(cwd, "src/native/main.rs"), /fn main.*/, '$&\neprintln!("new binary");');
    await assertReloads(lab, /new binary/, () => editFile(kindsPath, /syntax error/, ""));
    await lab.findWindow([]);
    const commandLine = readFileSync(`/proc/${lab.process.pid}/cmdline`, "utf8");
    assert.match(commandLine, /--floor=5\0.*--band=Horn:3\0/);
  });
});

it("depends on no system library's headers on Linux", () => {
  const args = ["--package", "thirteen-below", "--edges", "normal,build", "--prefix", "none"];
  const crates = String(runProgram("cargo", ["tree", ...args]));
  assert.match(crates, /^miniquad /m);
  assert.doesNotMatch(crates, /^(pkg-config|system-deps|bindgen|cmake) /m);
});

it("links no file watcher, baker or source font into the installed game", () => {
  const args = ["tree", "--package", "thirteen-below", "--edges", "normal", "--prefix", "none"];
  const listTools = (...features) =>
    String(runProgram("cargo", [...args, ...features])).match(/^(notify|fontdue|thirteen-below-\w+) /gm);
  assert.equal(listTools(), null, "the tools among the default dependencies");
  assert.notEqual(listTools("--features=watch"), null, "the tools that --watch depends on");
});
