// Drives WebKitGTK through WebDriver, which Puppeteer does not speak.

import { once } from "node:events";
import { createServer } from "node:net";
import { createTempDirectory, startProcess, waitUntil } from "../support/processes.js";
import { startXServer } from "../support/servers.js";

/** WebDriver's codes for the keys that are not characters. */
const KEY_CODES = { ArrowLeft: "\uE012", ArrowRight: "\uE014" };

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a browser on a private X server. Returns the part of Puppeteer's `Page` that tests use. */
export async function launchWebKit() {
  const env = { ...process.env, DISPLAY: await startXServer(), HOME: createTempDirectory() };
  const port = await findFreePort();
  startProcess("WebKitWebDriver", [`--port=${port}`], { env });

  async function sendRequest(method, path, body) {
    const url = `http://127.0.0.1:${port}${path}`;
    const response = await fetch(url, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await waitUntil("WebKitWebDriver listens", () => sendRequest("GET", "/status").catch(() => null));
  const { sessionId } = await sendRequest("POST", "/session", { capabilities: {} });
  const sendCommand = (method, path, body) =>
    sendRequest(method, `/session/${sessionId}${path}`, body);

  const evaluate = (callback, ...args) =>
    sendCommand("POST", "/execute/sync", { script: `return (${callback})(...arguments)`, args });
  const sendKey = (key, ...types) => {
    const actions = types.map((type) => ({ type, value: KEY_CODES[key] ?? key }));
    return sendCommand("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  };
  return {
    /** Later evaluations run in the page's iframe, if it has one. */
    async goto(url) {
      await sendCommand("POST", "/url", { url });
      if (await evaluate(() => frames.length)) await sendCommand("POST", "/frame", { id: 0 });
    },
    frames: () => [{ evaluate }],
    // WebDriver reports no console messages.
    on() {},
    evaluate,
    keyboard: {
      down: (key) => sendKey(key, "keyDown"),
      up: (key) => sendKey(key, "keyUp"),
      press: (key) => sendKey(key, "keyDown", "keyUp"),
    },
    screenshot: async () => Uint8Array.fromBase64(await sendCommand("GET", "/screenshot")),
    close: () => sendCommand("DELETE", ""),
  };
}
