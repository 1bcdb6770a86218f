// Two real processes, through a lossy proxy. `src/native/network/tests` covers the protocol.

import assert from "node:assert/strict";
import { argon2Sync, createHmac } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { it } from "node:test";
import { runProgram, waitUntil } from "../support/processes.js";
import { assertDoesNotMatch, assertMatches } from "./assertions.js";
import { createReplayPath, readPlayLines } from "./replays.js";
import { bindSocket, startProxy } from "./udp_proxy.js";
import { BINARY, createUserEnv, getSavePath, launchGame, runXdotool } from "./x11_harness.js";

/** The bots play until they reach this floor. Each takes about a minute. */
const LAST_FLOOR = Number(process.env.NETWORK_TEST_FLOOR ?? 1);
const SEED = Number(process.env.NETWORK_TEST_SEED ?? 1);

const waitForStdout = (game, pattern) =>
  waitUntil(`standard output matches ${pattern}`, () => {
    assertDoesNotMatch(game.stderr, /desync|panic/);
    return game.stdout.match(pattern);
  });

/** Returns the host, a proxy to it, and the arguments that join through the proxy. */
async function launchHost(t, args) {
  const host = await launchGame(t, { args: ["--host", "127.0.0.1:0", "--seed", SEED, ...args] });
  const [, port, code] = await waitForStdout(host, /--join 127\.0\.0\.1:(\d+) --code (\S+)\n/);
  const proxy = await startProxy(t, Number(port), SEED);
  return { host, proxy, port, joinArgs: ["--join", `127.0.0.1:${proxy.port}`, "--code", code] };
}

it("plays two bots without a desync, and plays on after the guest is killed", async (t) => {
  const [hostPath, guestPath] = [createReplayPath(), createReplayPath()];
  const { host, proxy, port, joinArgs } = await launchHost(t, ["--bot", "--record", hostPath]);
  const guest = await launchGame(t, { args: [...joinArgs, "--bot", "--record", guestPath] });
  await waitForStdout(guest, /^floor 1$/m);
  const [startTime, startSecond] = [performance.now(), readPlayLines(hostPath).length];

  const otherSocket = await bindSocket(t);
  for (const length of [0, 1, 32, 100, 1200, 1201, 9000]) {
    otherSocket.send(Buffer.alloc(length, length), Number(port), "127.0.0.1");
  }
  for (let floor = 2; floor <= LAST_FLOOR; floor++) {
    await waitForStdout(guest, new RegExp(`^floor ${floor}$`, "m"));
  }
  await waitUntil("ten seconds are recorded", () => readPlayLines(guestPath).length >= 10);
  const playedSeconds = readPlayLines(hostPath).length - startSecond;
  const elapsedSeconds = (performance.now() - startTime) / 1000;
  t.diagnostic(`played ${playedSeconds} s in ${elapsedSeconds.toFixed(1)} s`);
  const [droppedCount, reorderedCount] = proxy.counts;
  assert.ok(droppedCount && reorderedCount, `expected drops and reorderings, got ${proxy.counts}`);

  await guest.kill();
  await waitForStdout(host, /the guest has timed out/);
  const guestLines = readPlayLines(guestPath);
  const hasPlayedOn = () => readPlayLines(hostPath).length > guestLines.length + 2;
  await waitUntil("the host plays on", hasPlayedOn);
  await host.activate();
  assert.equal(await host.close(), 0, host.stderr);
  const hostLines = readPlayLines(hostPath).slice(0, guestLines.length);
  assert.deepEqual(hostLines, guestLines, "the host's recording");
  // An ampersand precedes the guest's steering.
  assertMatches(guestLines.join(""), /&/);
});

it("saves on the host only, admits a guest again, and reports a killed host", async (t) => {
  const { host, joinArgs } = await launchHost(t, []);
  const env = createUserEnv();
  // A game of its own would move this file aside.
  mkdirSync(dirname(getSavePath(env)));
  writeFileSync(getSavePath(env), "truncated");
  const recordingPath = createReplayPath();
  const firstGuest = await launchGame(t, { env, args: [...joinArgs, "--record", recordingPath] });
  await waitUntil("the session runs", () => readPlayLines(recordingPath).length > 0);
  runXdotool("key", "Return");
  await waitUntil("the host saves the guest's start", () => host.readSave().depth == 1);
  assert.equal(await firstGuest.close(), 0, firstGuest.stderr);
  await waitForStdout(host, /the guest has left/);

  // Nobody has moved, so the floor has not begun.
  const guest = await launchGame(t, { env, args: joinArgs });
  await waitForStdout(guest, /^floor 1$/m);
  await host.kill();
  await guest.waitForStderr(/the host has timed out/);
  await guest.activate();
  assert.equal(await guest.close(), 1, "the guest's exit status");
  assert.equal(host.readSave().depth, 1, "the host's saved depth");
  assert.deepEqual(readdirSync(dirname(guest.savePath)), ["save"], "the guest's files");
  assert.equal(readFileSync(guest.savePath, "utf8"), "truncated", "the guest's save");
});

it("replies from the address that the guest has joined, on a host with several", async (t) => {
  const host = await launchGame(t, { args: ["--host", 0] });
  const [, port, code] = await waitForStdout(host, /--join 127\.0\.0\.1:(\d+) --code (\S+)\n/);
  // The system's own choice for a reply is 127.0.0.1.
  const proxy = await startProxy(t, Number(port), SEED, "127.0.0.2");
  const path = createReplayPath();
  const args = ["--join", `127.0.0.1:${proxy.port}`, "--code", code, "--record", path];
  const guest = await launchGame(t, { args });
  await waitUntil("the guest records a second of the host's game", () => {
    assertDoesNotMatch(guest.stderr, /no answer/);
    return readPlayLines(path).length > 0;
  });
});

it("generates a code of 16 digits, and stretches it into the key with Argon2id", async (t) => {
  const { joinArgs } = await launchHost(t, []);
  const code = joinArgs.at(-1);
  assertMatches(code, /^\d{4}(-\d{4}){3}$/);
  const socket = await bindSocket(t);
  let datagram;
  socket.on("message", (message) => (datagram = message));
  await launchGame(t, { args: ["--join", `127.0.0.1:${socket.address().port}`, "--code", code] });
  await waitUntil("the guest sends a datagram", () => datagram);
  const inputs = { message: code.replaceAll("-", ""), nonce: "thirteen-below join code" };
  const costs = { memory: 19 * 1024, passes: 2, parallelism: 1, tagLength: 32 };
  const hmac = createHmac("sha256", argon2Sync("argon2id", { ...inputs, ...costs }));
  const expected = hmac.update("thirteen-below guest to host").update(datagram.subarray(32));
  assert.deepEqual(datagram.subarray(0, 32), expected.digest(), "the datagram's tag");
});

it("reports a port that is in use", async (t) => {
  const address = `127.0.0.1:${(await bindSocket(t)).address().port}`;
  const options = { env: createUserEnv(), stdio: "pipe" };
  const isReported = ({ status, stderr }) =>
    status == 1 && String(stderr).includes(`cannot host on ${address}`);
  const host = () => runProgram(BINARY, ["--host", address], options);
  assert.throws(host, isReported, "expected status 1 and the address");
});
