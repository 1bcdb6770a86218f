// Starts Chromium and a file server for a benchmark script.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser, serveFiles } from "../../../../tests/support/browser.js";

/** The directory that holds the entry and the instrumented wasm. */
export const BUILD_DIRECTORY = process.argv[2];

/** Cross-origin isolation improves the page's timer resolution from 100 to 5 microseconds. */
const ISOLATION_HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/**
 * Passes the JSON request on standard input to `measure`, and prints its result as JSON.
 * @param {(request: any, browser: import("puppeteer-core").Browser, origin: string,
 *   files: Map<string, Uint8Array>) => Promise<unknown>} measure
 */
export async function runBenchmark(measure) {
  /** @type {Map<string, Uint8Array>} */
  const files = new Map([
    ["/blank.html", Buffer.from("<link rel=icon href=data:,>")],
    ["/wasm-loader.js", readFileSync(join(import.meta.dirname, "wasm-loader.js"))],
  ]);
  for (const name of ["game.wasm", "instrumented.wasm", "exports.json"]) {
    files.set(`/${name}`, readFileSync(join(BUILD_DIRECTORY, name)));
  }
  const { origin } = await serveFiles(files, { headers: ISOLATION_HEADERS });

  let browser;
  try {
    browser = await launchBrowser("Chromium");
    const request = JSON.parse(readFileSync(0, "utf8"));
    console.log(JSON.stringify(await measure(request, browser, origin, files)));
  } catch (error) {
    console.error(String(error));
    process.exitCode = 1;
  } finally {
    await browser?.close();
  }
}
