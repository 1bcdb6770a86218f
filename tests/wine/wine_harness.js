// Builds the game for Windows, and runs it in a private Wine prefix on the native tests' X server.

import { spawnSync } from "node:child_process";
import { globSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { createUserEnv, getSavePath, launchGame } from "../native/x11_harness.js";
import { compileBinary, createTempDirectory, runProgram } from "../support/processes.js";

const TARGET = "x86_64-pc-windows-gnu";
const executable = compileBinary("thirteen-below", "thirteen-below", `--target=${TARGET}`);

const prefix = createTempDirectory();
const wineEnv = {
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
  // Otherwise Wine offers to download Mono and Gecko, and writes desktop entries.
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
};

// The server and its services start here, so that they inherit no game's pipes.
const serverOptions = { env: createUserEnv(wineEnv), stdio: "ignore" };
runProgram("wineserver", ["--persistent"], serverOptions);
after(() => spawnSync("wineserver", ["--kill"], serverOptions));
runProgram("wine", ["wineboot", "--init"], serverOptions);
const library = join(prefix, "drive_c/windows/system32/bcryptprimitives.dll");
const source = join(import.meta.dirname, "process_prng.c");
runProgram("x86_64-w64-mingw32-gcc", ["-shared", "-o", library, source]);
const [appDataDirectory] = globSync(join(prefix, "drive_c/users/*/AppData/Roaming"));

/** Wine maps the drive Z: to the root directory. */
export const toWindowsPath = (path) => `Z:${path.replaceAll("/", "\\")}`;

/** As `launchGame`, for the Windows build. It starts without a save, unless `keepsSave` is set. */
export function launchWindowsGame(t, { args = [], env = {}, keepsSave = false } = {}) {
  // Windows ignores this variable, from which the harness derives the save's path.
  const userEnv = createUserEnv({ ...wineEnv, ...env, XDG_DATA_HOME: appDataDirectory });
  if (!keepsSave) rmSync(dirname(getSavePath(userEnv)), { recursive: true, force: true });
  return launchGame(t, { binary: "wine", args: [executable, ...args], env: userEnv });
}
