import assert from "node:assert/strict";
import { it } from "node:test";
import { waitUntil } from "../support/processes.js";
import { FILE_URL, describeEachBrowser, serveEntry } from "./harness.js";

async function assertPlays(tab) {
  await tab.startRun();
  const initialPicture = await tab.getPicture();
  await tab.page.keyboard.down("ArrowRight");
  assert.deepEqual((await tab.stepFrames(20)).direction, [1, 0]);
  assert.notDeepEqual(await tab.getPicture(), initialPicture);
}

describeEachBrowser("loading", (openGame) => {
  it("plays from a file on the browser's own clock", async (t) => {
    const tab = await openGame(t, { realClock: true });
    assert.equal(await tab.page.title(), "Thirteen Below");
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
    assert.deepEqual(
      requests.filter((url) => url != FILE_URL && !url.startsWith("data:")),
      [],
    );
  });

  it("plays over HTTP and requests nothing else, not even an icon", async (t) => {
    const site = await serveEntry();
    const tab = await openGame(t, { url: site.gameUrl });
    await assertPlays(tab);
    assert.deepEqual(site.requests, ["/game/"]);
  });

  it("plays in an iframe before any click, and its keys do not scroll the host page", async (t) => {
    const site = await serveEntry();
    const scripts = [() => addEventListener("keydown", (event) => (window.lastKey = event))];
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: site.hostUrl, viewport, scripts });
    await tab.startRun();
    for (const key of ["ArrowDown", " ", "ArrowRight", "ArrowUp", "ArrowLeft"]) {
      await tab.pressKey(key);
      assert.ok(await tab.evaluate(() => window.lastKey.defaultPrevented), key);
    }
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
    // Unbound keys keep their default action.
    await tab.pressKey("PageDown");
    assert.ok(!(await tab.evaluate(() => window.lastKey.defaultPrevented)));
  });

  it("plays in a sandbox that has no storage", async (t) => {
    const site = await serveEntry("sandbox=allow-scripts");
    const scripts = [() => (probe.readStorage = () => !!localStorage)];
    const tab = await openGame(t, { url: site.hostUrl, scripts });
    await assert.rejects(tab.evaluate(() => probe.readStorage()));
    await tab.page.mouse.click(240, 240);
    assert.equal((await tab.stepFrames(2)).screen, "Play");
  });

  it("draws no text with system fonts, so it needs no emoji font", async (t) => {
    const forbidText = () => {
      for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
        prototype.fillText = prototype.strokeText = () => console.error("a system font was used");
      }
    };
    const tab = await openGame(t, { scripts: [forbidText] });
    await assertPlays(tab);
    assert.equal(await tab.evaluate(() => document.body.innerText.trim()), "");
  });
});
