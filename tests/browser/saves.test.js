import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ROOT, runProbe, waitUntil } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { LAYOUT, SAVE_KEY, describeEachBrowser, serveEntry } from "./harness.js";

const readStorage = (tab) => tab.evaluate(() => ({ ...localStorage }));
const writeStorage = (tab, key, text) =>
  tab.evaluate((key, text) => localStorage.setItem(key, text), key, text);
const clearStorage = (tab) => tab.evaluate(() => localStorage.clear());

/** Starts a run and changes a setting, so that the save is unlike a new one. Returns its words. */
async function makeProgress(tab) {
  await tab.startRun();
  await tab.toggleSetting("soundDisabled");
  return tab.getSave();
}

async function assertReloads(tab, expectedSave, subject) {
  await tab.load();
  assertEqual(await tab.getSave(), expectedSave, `the save after a reload ${subject}`);
}

describeEachBrowser("saves", (openGame) => {
  const openServedGame = async (t, options) =>
    openGame(t, { url: (await serveEntry()).gameUrl, ...options });

  it("keeps a run through cleared storage and a reload, beside another game's key", async (t) => {
    const tab = await openServedGame(t);
    const save = await makeProgress(tab);
    await clearStorage(tab);
    await writeStorage(tab, "save", "another game's");
    assertState(await tab.stepFrames(2), { screen: "Play" }, "after the storage is cleared");
    const expected = { save: "another game's", [SAVE_KEY]: save.join() };
    assertEqual(await readStorage(tab), expected, "the storage");
    await assertReloads(tab, save, "during a run");
  });

  it("opens the saves of both releases whole", async (t) => {
    const tab = await openServedGame(t);
    for (const [name, expected] of Object.entries({
      "version-1.save": { depth: 5, health: 3, bankedGold: 123 },
      "version-1-floor-2.save": { depth: 2, health: 4 },
    })) {
      const bytes = new Uint8Array(readFileSync(join(ROOT, "tests/game", name)));
      const save = [...new Int32Array(bytes.buffer)];
      await writeStorage(tab, SAVE_KEY, save.join());
      await assertReloads(tab, save, `of ${name}`);
      assertState(await tab.startRun(), expected, `the run of ${name}`);
      assertEqual(await readStorage(tab), { [SAVE_KEY]: save.join() }, `the storage of ${name}`);
    }
  });

  it("saves beside an invalid save, and finds that progress once it is deleted", async (t) => {
    const tab = await openServedGame(t);
    const defaultSave = await tab.getSave();
    const truncatedText = (await makeProgress(tab)).join().slice(0, -1);
    await writeStorage(tab, SAVE_KEY, truncatedText);
    await assertReloads(tab, defaultSave, "of a truncated save");
    const save = await makeProgress(tab);
    const expected = { [SAVE_KEY]: truncatedText, [`${SAVE_KEY}+`]: save.join() };
    assertEqual(await readStorage(tab), expected, "the storage");
    await tab.evaluate((key) => localStorage.removeItem(key), SAVE_KEY);
    await assertReloads(tab, save, "without the plain key");
  });

  it("plays on when its save is replaced by an invalid one, and overwrites none", async (t) => {
    const tab = await openServedGame(t);
    const save = await makeProgress(tab);
    const text = save.join();
    const invalidTexts = [
      "junk",
      "junk",
      "",
      text.slice(0, text.length / 2),
      save.with(LAYOUT.words.depth, 12).join(),
      '{"floor":3}',
      "\u0000💥,NaN,1e99",
      [...runProbe("later-save"), 7, 7].join(),
    ];
    const expected = {};
    for (const [index, invalidText] of invalidTexts.entries()) {
      const key = SAVE_KEY + "+".repeat(index);
      await writeStorage(tab, key, invalidText);
      assertState(await tab.stepFrames(2), { screen: "Play" }, `after "${invalidText}"`);
      Object.assign(expected, { [key]: invalidText, [`${key}+`]: text });
      assertEqual(await readStorage(tab), expected, `the storage after "${invalidText}"`);
    }
    await assertReloads(tab, save, "behind invalid saves");
    assertEqual(await readStorage(tab), expected, "the storage after the reload");

    await clearStorage(tab);
    await tab.stepFrames(1);
    await assertReloads(tab, save, "with only the longest key");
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
    assertState(await staleTab.startRun(), { bankedGold }, "the stale tab");
    await staleTab.toggleSetting("soundDisabled");

    await switchTabs(staleTab, otherTab);
    const expected = await readStorage(otherTab);
    const state = await otherTab.stepFrames(120);
    assertState(state, { screen: "Title", bankedGold, soundDisabled: 1 }, "the other tab");
    // Loading writes nothing, or two visible tabs would restart each other forever.
    assertEqual(await readStorage(otherTab), expected, "the storage after loading");
  });

  it("retries a write that failed", async (t) => {
    // Fills the quota to the last character.
    const fillStorage = () => {
      for (let length = 1 << 23, text = ""; length; length >>= 1) {
        try {
          localStorage.filler = text + "x".repeat(length);
          text += "x".repeat(length);
        } catch {
          // The next length is half as long.
        }
      }
    };
    const tab = await openServedGame(t, { scripts: [fillStorage] });
    await tab.startRun();
    assertEqual(await tab.evaluate(() => Object.keys(localStorage)), ["filler"], "the keys");
    await tab.evaluate(() => localStorage.removeItem("filler"));
    await tab.stepFrames(1);
    assertEqual(
      await readStorage(tab),
      { [SAVE_KEY]: (await tab.getSave()).join() },
      "the storage",
    );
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
    assertEqual(new Set(hashes).size, 3, "the distinct titles of depths 0, 0, 2 and 3");
  });
});
