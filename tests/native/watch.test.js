// Live reload of assets. `tests/install` covers the changes that need a build.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, globSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { getPeak } from "../support/audio.js";
import { ROOT, createTempDirectory, waitUntil } from "../support/processes.js";
import { startAudioServer } from "../support/servers.js";
import { assertDoesNotMatch } from "./assertions.js";
import { assertReloads, editFile, waitForPicture, waitForPictureChange } from "./watch_harness.js";
import { createUserEnv, launchGame, runXdotool } from "./x11_harness.js";

/** Starts the lab in a copy of the watched files. By default, every build fails. */
async function launchLab(t, env) {
  const cwd = createTempDirectory();
  for (const path of globSync(["{glyphs,music}/*.txt", "src/**/kinds.rs"], { cwd: ROOT })) {
    cpSync(join(ROOT, path), join(cwd, path));
  }
  const args = ["--lab", "--watch", "--floor", 0];
  const lab = await launchGame(t, { cwd, args, env: createUserEnv({ CARGO: "false", ...env }) });
  return { lab, cwd };
}

it("shows an edited palette and edited sprites", async (t) => {
  const { lab, cwd } = await launchLab(t);
  const original = await lab.pause();
  for (const [file, pattern, replacement] of [
    ["palette.txt", /^(ink\s+)\S+/m, (_, name) => `${name}402010`],
    ["sprites.txt", /paint (?!green)\w+/g, "paint green"],
  ]) {
    const restoreFile = editFile(join(cwd, "glyphs", file), pattern, replacement);
    await waitForPictureChange(lab, original);
    await assertReloads(lab, /reloaded glyphs/, restoreFile);
    await waitForPicture(lab, original);
  }
  assertDoesNotMatch(lab.stderr, /cargo/);
});

it("shows an error with its file and line, over the last good version", async (t) => {
  const { lab, cwd } = await launchLab(t);
  const original = await lab.pause();
  const path = join(cwd, "glyphs/palette.txt");
  const text = readFileSync(path, "utf8");
  await assertReloads(lab, /glyphs.palette\.txt:2: /, () => writeFileSync(path, `\nred\n${text}`));
  await waitForPictureChange(lab, original);
  const cropMessage = ({ data }) => data.subarray(0, data.length * 0.8);
  const isKept = cropMessage(lab.takeScreenshot()).equals(cropMessage(original));
  assert.ok(isKept, "expected the picture above the message to be unchanged");

  // Many editors save by renaming a temporary file.
  writeFileSync(`${path}~`, text);
  renameSync(`${path}~`, path);
  await waitForPicture(lab, original);
});

it("plays edited timbres while another window has the focus", async (t) => {
  const server = await startAudioServer(48000);
  t.after(server.stop);
  const { cwd } = await launchLab(t, server.env);
  await launchGame(t);
  const measurePeak = async () => getPeak(await server.recordSamples(0.5));
  const volumes = /^(\w+\s+\d+\w*\s+\d+\w*\s+)\d+/gm;
  const restoreFile = editFile(join(cwd, "music/timbres.txt"), volumes, (_, prefix) => `${prefix}0`);
  await waitUntil("the music is silent", async () => (await measurePeak()) < 0.001);
  restoreFile();
  await waitUntil("the music plays", async () => (await measurePeak()) > 0.02);
});

for (const [event, discardEdits] of [
  ["kinds.rs is reloaded", (cwd) => appendFileSync(join(cwd, "src/sim/content/kinds.rs"), "\n")],
  ["the lab is relaunched", (cwd) => writeFileSync(join(cwd, "src/lib.rs"), "")],
  ["the window is closed", () => runXdotool("key", "alt+F4")],
]) {
  it(`prints every edit of the effect editor before ${event}`, async (t) => {
    // Each build succeeds, and leaves the binary as it is.
    const { lab, cwd } = await launchLab(t, { CARGO: "true" });
    const editAndPrint = ["Down", "Right", "Return"];
    runXdotool("key", ...Array(5).fill("Down"), "Return", ...editAndPrint);
    runXdotool("key", "Up", "Right", ...editAndPrint);
    const countLines = () => lab.stdout.split("\n").length - 1;
    await waitUntil("two edited definitions are printed", () => countLines() == 2);
    const expected = lab.stdout;
    lab.stdout = "";
    discardEdits(cwd);
    await waitUntil("the edits are printed again", () => countLines() >= 2);
    assert.equal(lab.stdout, expected, "the printed definitions");
  });
}
