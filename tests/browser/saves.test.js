import assert from "node:assert/strict";
import { it } from "node:test";
import { runProbe, waitUntil } from "../support/processes.js";
import { LAYOUT, SAVE_KEY, describeEachBrowser, serveEntry } from "./harness.js";

const readStorage = (tab) => tab.evaluate(() => ({ ...localStorage }));
const writeStorage = (tab, key, text) =>
  tab.evaluate((key, text) => localStorage.setItem(key, text), key, text);

describeEachBrowser("saves", (openGame) => {
  it("keeps a run across a reload, under one key, and leaves other games' alone", async (t) => {
    const tab = await openGame(t, { url: (await serveEntry()).gameUrl });
    await writeStorage(tab, "save", "another game's");
    await tab.startRun();
    await tab.toggleSetting("soundDisabled");
    const expected = await tab.getSave();
    assert.deepEqual(await readStorage(tab), {
      save: "another game's",
      [SAVE_KEY]: expected.join(),
    });
    await tab.load();
    assert.deepEqual(await tab.getSave(), expected);
    assert.equal((await tab.getState()).depth, 1);
  });

  it("keeps a truncated, corrupt or later save, and saves new progress beside it", async (t) => {
    const tab = await openGame(t, { url: (await serveEntry()).gameUrl });
    const defaultSave = await tab.getSave();
    await tab.startRun();
    await tab.toggleSetting("soundDisabled");
    const words = await tab.getSave();
    const text = words.join();
    const invalidSaves = [
      "",
      text.slice(0, -1),
      text.slice(0, text.length / 2),
      words.with(LAYOUT.words.depth, 12).join(),
      '{"floor":3}',
      "\u0000💥,NaN,1e99",
      [...runProbe("later-save"), 7, 7].join(),
    ];
    for (const invalidSave of invalidSaves) {
      await tab.evaluate(() => localStorage.clear());
      await writeStorage(tab, SAVE_KEY, invalidSave);
      await tab.load();
      assert.deepEqual(await tab.getSave(), defaultSave, invalidSave);
      await tab.startRun();
      const expected = { [SAVE_KEY]: invalidSave, [`${SAVE_KEY}+`]: (await tab.getSave()).join() };
      assert.deepEqual(await readStorage(tab), expected);
    }
    await tab.load();
    assert.equal((await tab.getState()).depth, 1);
  });

  it("loses no progress when two tabs take turns", async (t) => {
    const url = (await serveEntry()).gameUrl;
    const staleTab = await openGame(t, { url });
    const otherTab = await openGame(t, { url, context: staleTab.page.browserContext() });
    const switchTabs = async (from, to) => {
      const text = (await from.getSave()).join();
      await to.page.bringToFront();
      await waitUntil("the write arrives", async () => (await readStorage(to))[SAVE_KEY] == text);
    };
    await otherTab.openCampMenu("Shop");
    await otherTab.pressKey("ArrowDown");
    const { bankedGold } = await otherTab.pressKey(" ");

    await switchTabs(otherTab, staleTab);
    assert.equal((await staleTab.startRun()).bankedGold, bankedGold);
    await staleTab.toggleSetting("soundDisabled");

    await switchTabs(staleTab, otherTab);
    const expected = await readStorage(otherTab);
    const state = await otherTab.stepFrames(120);
    assert.deepEqual(
      [state.screen, state.bankedGold, state.soundDisabled],
      ["Title", bankedGold, 1],
    );
    // Loading writes nothing, or two visible tabs would restart each other forever.
    assert.deepEqual(await readStorage(otherTab), expected);
  });

  it("retries a write that failed", async (t) => {
    const tab = await openGame(t, { url: (await serveEntry()).gameUrl });
    await tab.evaluate(() => {
      // Fills the quota to the last character.
      for (let length = 1 << 23, text = ""; length; length >>= 1) {
        try {
          localStorage.filler = text + "x".repeat(length);
          text += "x".repeat(length);
        } catch {
          // The next length is half as long.
        }
      }
    });
    await tab.startRun();
    assert.equal(await tab.evaluate((key) => key in localStorage, SAVE_KEY), false);
    await tab.evaluate(() => localStorage.removeItem("filler"));
    await tab.stepFrames(1);
    assert.deepEqual(await readStorage(tab), { [SAVE_KEY]: (await tab.getSave()).join() });
  });

  it("shows on the title that a run is waiting", async (t) => {
    const tab = await openGame(t, { skipWarmUp: true });
    const drawTitle = async (depth) => {
      await tab.restoreSnapshot();
      await tab.evaluate((index, depth) => (probe.save[index] = depth), LAYOUT.words.depth, depth);
      await tab.stepFrames(2);
      return tab.evaluate(() => probe.hashPicture());
    };
    await tab.saveSnapshot();
    const hashes = [await drawTitle(0), await drawTitle(0), await drawTitle(2), await drawTitle(3)];
    assert.equal(new Set(hashes).size, 3, `expected one title per depth, got ${hashes}`);
  });

  it("plays when accessing localStorage throws", async (t) => {
    const denyStorage = () =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    await (await openGame(t, { scripts: [denyStorage] })).startRun();
  });
});
