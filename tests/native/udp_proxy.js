// A UDP proxy on loopback that delays, reorders and drops datagrams, from a seed.
// It runs in a worker, because the harness blocks the main thread while it runs a program.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";

const LOOPBACK = "127.0.0.1";
/** The round trip is 150 ms on average. A jitter above the packet interval also reorders. */
const ONE_WAY_DELAY_MS = 75;
const JITTER_MS = 20;
const LOSS_RATE = 0.05;
/** Indices into a proxy's `counts`. */
const [DROPPED, REORDERED] = [0, 1];

/** Returns a linear congruential generator of numbers in [0, 1). */
function createRandom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Binds a free port. The socket is closed when the test `t` ends, if there is one. */
export async function bindSocket(t) {
  const socket = createSocket("udp4").bind(0, LOOPBACK);
  await once(socket, "listening");
  t?.after(() => socket.close());
  return socket;
}

/**
 * Forwards between the host and the last client, until the test `t` ends. Like a stateful firewall,
 * it drops the host's replies from any address but `hostIp`.
 */
export async function startProxy(t, hostPort, seed, hostIp = LOOPBACK) {
  const counts = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const workerData = { hostIp, hostPort, seed, counts };
  const worker = new Worker(import.meta.filename, { workerData });
  t.after(() => worker.terminate());
  const [port] = await once(worker, "message");
  return { port, counts };
}

async function runProxy({ hostIp, hostPort, seed, counts }) {
  const socket = await bindSocket();
  const toHost = { ip: hostIp, port: hostPort, random: createRandom(seed), latestArrival: 0 };
  const toGuest = { ip: LOOPBACK, port: undefined, random: createRandom(~seed), latestArrival: 0 };
  socket.on("message", (datagram, { address, port }) => {
    if (port == hostPort && address != hostIp) return;
    if (port != hostPort) toGuest.port = port;
    const direction = port == hostPort ? toGuest : toHost;
    if (direction.random() < LOSS_RATE) return counts[DROPPED]++;
    const delay = ONE_WAY_DELAY_MS + JITTER_MS * (2 * direction.random() - 1);
    const arrival = performance.now() + delay;
    if (arrival < direction.latestArrival) counts[REORDERED]++;
    direction.latestArrival = Math.max(direction.latestArrival, arrival);
    setTimeout(() => socket.send(datagram, direction.port, direction.ip), delay);
  });
  parentPort.postMessage(socket.address().port);
}

if (!isMainThread) await runProxy(workerData);
