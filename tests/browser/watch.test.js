import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { launchBrowser } from "../support/browser.js";
import { ROOT, buildBinary, startProcess, waitUntil } from "../support/processes.js";
import { assertEqual } from "./assertions.js";

/** Its `target/` persists between runs, which saves building the dependencies again. */
const COPY = join(ROOT, "target/tmp/watched-checkout");

function copyCheckout() {
  const isSource = (path) => !/(^|[\\/])(target|node_modules|\.git)$/.test(path);
  for (const name of readdirSync(ROOT).filter(isSource)) {
    rmSync(join(COPY, name), { recursive: true, force: true });
    cpSync(join(ROOT, name), join(COPY, name), { recursive: true, filter: isSource });
  }
}

it("play --watch reloads on a save, and plays on under the error of a failed build", async (t) => {
  copyCheckout();
  const server = startProcess(
    buildBinary("xtask", "xtask"),
    ["play", "--watch", "--port=0", "--no-open"],
    {
      env: { ...process.env, CARGO_MANIFEST_DIR: COPY },
      stdio: ["ignore", "pipe", "pipe"],
    },
  );
  t.after(() => server.kill());
  const browser = await launchBrowser("Chromium");
  t.after(() => browser.close());
  const [url] = String(await once(server.stdout, "data")).split(" ");
  const page = await browser.newPage();
  await page.goto(url);
  // The first build compiles the dependencies, which may take longer than any poll's timeout.
  const status = String(await once(server.stderr, "data"));
  assert.match(status, /^built in/, `expected "built in", got "${status}"`);

  // An evaluation fails if the page reloads during it.
  const evaluate = (expression) => page.evaluate(expression).catch(() => undefined);
  const getError = () => evaluate(`document.getElementById("build-error")?.textContent ?? ""`);
  const getPicture = () => evaluate(`document.querySelector("canvas + canvas")?.toDataURL()`);
  const waitForAnimation = async () => {
    const picture = await waitUntil("the page has a picture", getPicture);
    await waitUntil(
      "the picture changes",
      async () => ((await getPicture()) ?? picture) != picture,
    );
  };
  await waitForAnimation();
  await page.evaluate("globalThis.isFirstLoad = true");

  for (const [file, mistake] of [
    ["glyphs/palette.txt", "<b>mauve"],
    ["src/point.rs", `const MISTAKE: i32 = "<b>";`],
    ["src/web/shell.js", "let <b>;"],
  ]) {
    const original = readFileSync(join(COPY, file), "utf8");
    writeFileSync(join(COPY, file), original + mistake);
    const location = `${file.split("/").at(-1)}:${original.split("\n").length}`;
    await waitUntil(`the page shows ${location}`, async () =>
      (await getError())?.includes(location),
    );
    assertEqual(await evaluate(`document.querySelector("b")`), null, "an element from the error");
    await waitForAnimation();
    assertEqual(await evaluate("globalThis.isFirstLoad"), true, "isFirstLoad after a failed build");
    writeFileSync(join(COPY, file), original);
    await waitUntil("the error is gone", async () => (await getError()) == "");
  }

  const shellPath = join(COPY, "src/web/shell.js");
  writeFileSync(shellPath, readFileSync(shellPath, "utf8") + `document.title = "Edited";`);
  await waitUntil(
    "the edited shell runs",
    async () => (await evaluate("document.title")) == "Edited",
  );
  await waitForAnimation();
});
