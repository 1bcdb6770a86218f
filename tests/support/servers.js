// A private X server and a private PulseAudio server.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { decodeSamples } from "./audio.js";
import { createTempDirectory, runProgram, startProcess, waitUntil } from "./processes.js";

/** Starts an X server and returns its `DISPLAY`. */
export async function startXServer() {
  const args = ["-displayfd", 3, "-screen", 0, "1280x1024x24", "-nolisten", "tcp", "-noreset"];
  // SIGTERM lets it remove its socket.
  const options = { stdio: ["ignore", "ignore", "ignore", "pipe"], killSignal: "SIGTERM" };
  let displayNumber = "";
  startProcess("Xvfb", args, options).stdio[3].on("data", (data) => (displayNumber += data));
  await waitUntil("Xvfb reports its display", () => displayNumber.endsWith("\n"));
  return `:${displayNumber.trim()}`;
}

/** Starts a PulseAudio server with one null sink at `sampleRate`. Clients need its `env`. */
export async function startAudioServer(sampleRate) {
  const directory = createTempDirectory();
  const env = { PULSE_SERVER: `unix:${directory}/socket` };
  const options = { env: { ...process.env, ...env, HOME: directory, XDG_RUNTIME_DIR: directory } };
  const args = [
    ...["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"],
    `--load=module-null-sink rate=${sampleRate} channels=1 norewinds=1`,
    `--load=module-native-protocol-unix auth-anonymous=1 socket=${directory}/socket`,
  ];
  const runPactl = (...args) => runProgram("pactl", args, { ...options, stdio: "pipe" });
  let server;

  /** Kills the server, if it runs, and starts a new one on the same socket. */
  async function restart() {
    if (server?.kill("SIGKILL")) await waitUntil("PulseAudio exits", () => server.signalCode);
    server = startProcess("pulseaudio", args, options);
    await waitUntil("PulseAudio accepts connections", () => {
      try {
        return runPactl("info");
      } catch {
        return false;
      }
    });
  }
  await restart();

  /** Returns the samples that the sink plays in the next `seconds`. */
  async function recordSamples(seconds) {
    const format = ["--format=float32le", `--rate=${sampleRate}`, "--channels=1"];
    const recorder = spawn("parec", ["-d", "null.monitor", "--latency-msec=50", ...format], options);
    const byteCount = Math.round(seconds * sampleRate) * 4;
    let bytes = Buffer.alloc(0);
    recorder.stdout.on("data", (data) => {
      bytes = Buffer.concat([bytes, data]);
      if (bytes.length >= byteCount) recorder.kill();
    });
    await once(recorder, "close");
    if (bytes.length < byteCount) {
      throw new Error(`expected ${byteCount} bytes from parec, got ${bytes.length}`);
    }
    return decodeSamples(bytes.subarray(0, byteCount));
  }
  return { env, recordSamples, restart, runPactl, stop: () => server.kill() };
}
