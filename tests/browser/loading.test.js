import assert from "node:assert/strict";
import { it } from "node:test";
import { runProgram, waitUntil } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { ENTRY_HTML, FILE_URL, describeEachBrowser, serveEntry } from "./harness.js";

const MINIFY_SCRIPT = "xtask/crates/pack13k/tests/pack13k/minify.js";

async function assertPlays(tab) {
  await tab.startRun();
  const getDigest = () => tab.evaluate(() => probe.hashPicture());
  const initialDigest = await getDigest();
  await tab.page.keyboard.down("ArrowRight");
  assertState(await tab.stepFrames(20), { direction: [1, 0] }, "with ArrowRight held");
  assert.notEqual(await getDigest(), initialDigest, "expected a new picture, got the same digest");
}

describeEachBrowser("loading", (openGame, browserName) => {
  it("plays from a file on the browser's own clock", async (t) => {
    const tab = await openGame(t, { realClock: true });
    assertEqual(await tab.page.title(), "Thirteen Below", "the title");
    await waitUntil("the title is 60 ticks old", async () => (await tab.getState()).screenAge > 60);
    await tab.page.keyboard.press(" ");
    await waitUntil("the screen is Play", async () => (await tab.getState()).screen == "Play");
    await tab.page.keyboard.down("KeyA");
    await waitUntil("the hero is steered", async () => (await tab.getState()).direction[0] < 0);
  });

  it("requests nothing else when opened from a file", async (t) => {
    const tab = await openGame(t);
    const requests = [];
    tab.page.on("request", (request) => requests.push(request.url()));
    await tab.load();
    await assertPlays(tab);
    const otherUrls = requests.filter((url) => url != FILE_URL && !url.startsWith("data:"));
    assertEqual(otherUrls, [], "the other requests");
  });

  it("plays in an iframe before any click, and its keys do not scroll the host page", async (t) => {
    const site = await serveEntry();
    const scripts = [() => addEventListener("keydown", (event) => (window.lastKey = event))];
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: site.hostUrl, viewport, scripts });
    const isPrevented = () => tab.evaluate(() => window.lastKey.defaultPrevented);
    await tab.startRun();
    for (const key of ["ArrowDown", " ", "ArrowRight", "ArrowUp", "ArrowLeft"]) {
      await tab.pressKey(key);
      assertEqual(await isPrevented(), true, `defaultPrevented of "${key}"`);
    }
    assertEqual(await tab.page.evaluate(() => scrollY), 0, "the host page's scrollY");
    // Unbound keys keep their default action.
    await tab.pressKey("PageDown");
    assertEqual(await isPrevented(), false, "defaultPrevented of PageDown");
  });

  it("plays in a sandbox that has no storage", async (t) => {
    const site = await serveEntry("sandbox=allow-scripts");
    const scripts = [() => (probe.readStorage = () => !!localStorage)];
    const tab = await openGame(t, { url: site.hostUrl, scripts });
    const storageRead = tab.evaluate(() => probe.readStorage());
    await assert.rejects(storageRead, "expected the sandbox to deny storage, got no error");
    assertState(await tab.click([240, 240]), { screen: "Play" }, "after a click on the title");
  });

  it("plays over HTTP with no other request, not even for an icon, and no system font", async (t) => {
    const forbidText = () => {
      for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
        prototype.fillText = prototype.strokeText = () => console.error("a system font was used");
      }
    };
    const site = await serveEntry();
    const tab = await openGame(t, { url: site.gameUrl, scripts: [forbidText] });
    await assertPlays(tab);
    assertEqual(site.requests, ["/game/"], "the requests");
    assertEqual(await tab.evaluate(() => document.body.innerText.trim()), "", "the page's text");
  });

  // The minifiers' output is the same for every browser.
  if (browserName != "Chromium") return;
  it("plays after each minifier that a host may use", async (t) => {
    const pages = JSON.parse(runProgram(process.execPath, [MINIFY_SCRIPT], { input: ENTRY_HTML }));
    assert.ok(pages.length >= 4, `expected 4 minifiers or more, got ${pages.length}`);
    for (const [minifier, html] of pages) {
      await t.test(minifier, async (t) => {
        await assertPlays(await openGame(t, { url: (await serveEntry("", html)).gameUrl }));
      });
    }
  });
});
