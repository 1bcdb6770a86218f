import assert from "node:assert/strict";
import { it } from "node:test";
import { cropSquare } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { GUARD_FRAMES, createPhoneViewport, describeEachBrowser } from "./harness.js";

/** In the default viewport, a point on the last row of any list. */
const LAST_ROW = [240, 430];

/** Drags vertically by `distance` in ten steps, two frames apart. */
async function swipe(tab, x, y, distance) {
  const thumb = await tab.page.touchscreen.touchStart(x, y);
  for (let step = 1; step <= 10; step++) {
    await thumb.move(x, y + (distance * step) / 10);
    await tab.stepFrames(2);
  }
  await thumb.end();
  return tab.stepFrames(2);
}

async function tap(tab, x, y, frameCount = 2) {
  await tab.page.touchscreen.tap(x, y);
  return tab.stepFrames(frameCount);
}

describeEachBrowser("menus", (openGame, browserName) => {
  it("takes no card with a press that began before the cards, or just after", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const thumb = await tab.page.touchscreen.touchStart(...LAST_ROW);
    await tab.gainLevel();
    await tab.stepFrames(GUARD_FRAMES);
    await thumb.end();
    assert.equal((await tab.stepFrames(2)).screen, "Cards");
    assert.equal((await tap(tab, ...LAST_ROW)).screen, "Play");

    await tab.gainLevel();
    await tab.stepFrames(15);
    await tab.page.mouse.move(...LAST_ROW);
    await tab.page.mouse.down();
    await tab.stepFrames(GUARD_FRAMES);
    await tab.page.mouse.up();
    assert.equal((await tab.stepFrames(2)).screen, "Cards");
  });

  it("keeps the death screen when a resting thumb lifts", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const thumb = await tab.page.touchscreen.touchStart(...LAST_ROW);
    await tab.evaluate(() => probe.setField("health", 0));
    await tab.stepFrames(GUARD_FRAMES);
    await thumb.end();
    assert.equal((await tab.stepFrames(2)).screen, "Dead");
    assert.equal((await tap(tab, ...LAST_ROW)).screen, "Play");
  });

  it("takes no card with a dash on the next beat", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    await tab.gainLevel();
    await tab.stepFrames(27);
    assert.equal((await tab.pressKey(" ")).screen, "Cards");
  });

  it("walks toward a mouse that was held while a card was taken", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    await tab.page.mouse.move(460, 400);
    await tab.page.mouse.down();
    await tab.gainLevel();
    assert.equal((await tab.stepFrames(2 * GUARD_FRAMES)).cursor, 0);
    await tab.page.mouse.move(340, 240);
    const { screen, direction } = await tab.pressKey(" ");
    assert.deepEqual([screen, direction], ["Play", [1, 0]]);
  });

  it("buys nothing with a tap beside the picture, and one level with a double tap", async (t) => {
    const tab = await openGame(t, { viewport: createPhoneViewport(browserName, 844, 390) });
    await tab.openCampMenu("Shop");
    await tab.saveSnapshot();
    const { bankedGold } = await tab.getState();
    assert.equal((await tap(tab, 780, 300)).bankedGold, bankedGold);

    await tab.restoreSnapshot();
    const afterOne = (await tap(tab, 422, 300, 7)).bankedGold;
    assert.ok(afterOne < bankedGold, `expected a purchase, got ${afterOne} gold`);
    assert.equal((await tap(tab, 422, 300, GUARD_FRAMES)).bankedGold, afterOne);
    const afterTwo = (await tap(tab, 422, 300)).bankedGold;
    assert.ok(afterTwo < afterOne, `expected a later tap to buy again, got ${afterTwo} gold`);
  });

  it("takes a card with a thumb below the picture only after it has chosen one", async (t) => {
    const tab = await openGame(t, { viewport: createPhoneViewport(browserName, 390, 760) });
    await tab.enterCamp();
    await tab.gainLevel();
    await tab.stepFrames(GUARD_FRAMES);
    assert.equal((await tap(tab, 200, 650)).screen, "Cards");
    assert.equal((await swipe(tab, 200, 650, 50)).cursor, 1);
    await tab.page.mouse.click(200, 650);
    assert.equal((await tab.stepFrames(2)).screen, "Cards");
    assert.equal((await tap(tab, 200, 650)).screen, "Play");
  });

  it("scrolls the codex with a swipe and the wheel, and closes it when scrolled", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Codex");
    const { cursor } = await swipe(tab, 240, 440, -400);
    assert.ok(cursor >= 3, `expected an upward swipe to advance 3 rows or more, got ${cursor}`);
    await tab.page.mouse.move(240, 240);
    for (const [deltaY, expected] of [
      [120, cursor + 1],
      [-120, cursor],
    ]) {
      await tab.page.mouse.wheel({ deltaY });
      await waitUntil(`the cursor is ${expected}`, async () => {
        return (await tab.stepFrames(2)).cursor == expected;
      });
    }
    await tab.saveSnapshot();
    assert.equal((await tap(tab, 240, 30)).screen, "Play");
    await tab.restoreSnapshot();
    assert.equal((await tab.setGamepads({ button: 0 })).screen, "Play");
  });

  it("returns to camp from the band menu, also in the save", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Bands");
    await tab.saveSnapshot();
    for (const key of ["Escape", " "]) {
      await tab.restoreSnapshot();
      const { screen, depth } = await tab.pressKey(key);
      assert.deepEqual([screen, depth], ["Play", 0], key);
    }
  });

  it("shows the level that is owned at the stall", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Shop");
    const getLastIcon = async () => cropSquare(await tab.getPicture(), 8, 136, 16);
    await tap(tab, ...LAST_ROW, GUARD_FRAMES);
    const atLevelOne = await getLastIcon();
    await tab.stepFrames(GUARD_FRAMES);
    assert.deepEqual(await getLastIcon(), atLevelOne);
    await tap(tab, ...LAST_ROW);
    assert.notDeepEqual(await getLastIcon(), atLevelOne);
  });
});
