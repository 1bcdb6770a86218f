// Child processes, temporary directories and polling, for all JavaScript tests.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = join(import.meta.dirname, "../..");

const TIMEOUT_MS = Number(process.env.TEST_TIMEOUT_MS ?? 90_000);
const POLL_INTERVAL_MS = 20;

const tempRoot = mkdtempSync(join(tmpdir(), "thirteen-below-"));
const exitSignals = new Map();
process.on("exit", () => {
  exitSignals.forEach((signal, child) => child.kill(signal));
  rmSync(tempRoot, { recursive: true, force: true, maxRetries: 5 });
});

/** Creates a directory that is removed when this process exits. */
export const createTempDirectory = () => mkdtempSync(join(tempRoot, "t"));

/** Runs `program` in the repository's root and returns its output. Throws if it fails. */
export const runProgram = (program, args, options) =>
  execFileSync(program, args.map(String), { cwd: ROOT, maxBuffer: 1 << 30, ...options });

/** Starts `program` without keeping this process alive. It gets `killSignal` when this exits. */
export function startProcess(program, args, { killSignal = "SIGKILL", ...options } = {}) {
  const child = spawn(program, args.map(String), { stdio: "ignore", ...options });
  exitSignals.set(child, killSignal);
  child.unref();
  child.stdio.forEach((pipe) => pipe?.unref());
  return child;
}

/** Polls `condition` and returns its first truthy result. The timeout only prevents a hang. */
export async function waitUntil(description, condition) {
  let result;
  for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await sleep(POLL_INTERVAL_MS)) {
    if ((result = await condition())) return result;
  }
  throw new Error(`expected within ${TIMEOUT_MS} ms: ${description}; the last poll gave ${result}`);
}

/** Returns the path of a binary of the workspace. Builds it, unless `cargo xtask test` has. */
export function buildBinary(crate, binary, ...cargoArgs) {
  if (process.env.TEST_BINARY_DIRECTORY) return join(process.env.TEST_BINARY_DIRECTORY, binary);
  return compileBinary(crate, binary, ...cargoArgs);
}

/** Builds a binary of the workspace, and returns its path. */
export function compileBinary(crate, binary, ...cargoArgs) {
  const args = ["build", "--quiet", "--message-format=json-render-diagnostics", ...cargoArgs];
  const output = String(runProgram("cargo", [...args, "--package", crate, "--bin", binary]));
  const messages = output.trim().split("\n");
  return messages.map((line) => JSON.parse(line)).findLast((line) => line.executable).executable;
}

let probePath;
/** Queries the native core through `probe.rs`, and returns the parsed reply. */
export const runProbe = (...args) =>
  JSON.parse(
    runProgram((probePath ??= buildBinary("xtask-tools", "xtask-tools")), ["probe", ...args]),
  );
