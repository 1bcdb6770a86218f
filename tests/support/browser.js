// The browser launcher and the loopback file server of both the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { extname } from "node:path";
import puppeteer from "puppeteer-core";

const EXECUTABLES = {
  Chromium: ["chromium", "chromium-browser", "google-chrome"],
  Firefox: ["firefox-esr", "firefox"],
};

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  "": "text/html",
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
};

/**
 * Launches a headless browser from PATH. `pixelRatio` gives the layout of a real display with that
 * ratio, which emulation does not. `args` go to Chromium and `prefs` to Firefox.
 * @param {keyof typeof EXECUTABLES} name
 * @param {{ env?: Record<string, string>, pixelRatio?: number, args?: string[],
 *   prefs?: Record<string, unknown> }} [options]
 */
export function launchBrowser(name, { env, pixelRatio = 1, args = [], prefs } = {}) {
  const lookups = EXECUTABLES[name].map((executable) => `command -v ${executable}`);
  const hint = `${name} is not on PATH; on Debian, run: apt-get install ${EXECUTABLES[name][0]}`;
  const script = `${lookups.join(" || ")} || { echo "${hint}" >&2; false; }`;
  const common = {
    executablePath: String(execFileSync("sh", ["-c", script])).trim(),
    env: { ...process.env, ...env },
    defaultViewport: null,
    protocolTimeout: 600_000,
    timeout: 120_000,
  };
  if (name == "Firefox") {
    const extraPrefsFirefox = { "layout.css.devPixelsPerPx": String(pixelRatio), ...prefs };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  return puppeteer.launch({
    ...common,
    ignoreDefaultArgs: env?.PULSE_SERVER ? ["--mute-audio"] : [],
    args: [
      "--disable-component-update",
      "--disable-quic",
      `--force-device-scale-factor=${pixelRatio}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...args,
    ],
  });
}

/**
 * Serves `files`, keyed by URL path, until this process exits. `requests` logs each requested path.
 * @param {Map<string, string | Uint8Array>} files
 * @param {{ headers?: Record<string, string> }} [options]
 */
export async function serveFiles(files, { headers } = {}) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    const contentType = CONTENT_TYPES[extname(url)] ?? "application/octet-stream";
    response.writeHead(files.has(url) ? 200 : 404, { "content-type": contentType, ...headers });
    response.end(files.get(url));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, requests };
}
