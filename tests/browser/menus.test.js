import assert from "node:assert/strict";
import { it } from "node:test";
import { SIZE, cropSquare } from "../support/image.js";
import { waitUntil } from "../support/processes.js";
import { assertEqual, assertState } from "./assertions.js";
import { GUARD_FRAMES, LAYOUT, createPhoneViewport, describeEachBrowser } from "./harness.js";

/** In the default viewport, a point on the last row of any list. */
const LAST_ROW = [240, 450];
/** Longer than a tap, which lasts two thirds of a second at most. */
const REST_FRAMES = 45;
const CARDS = { screen: "Cards" };
const PLAY = { screen: "Play" };

/** Drags vertically by `distance` in `stepCount` steps, two frames apart. */
async function swipe(tab, [x, y], distance, stepCount = 2) {
  const thumb = await tab.page.touchscreen.touchStart(x, y);
  for (let step = 1; step <= stepCount; step++) {
    await thumb.move(x, y + (distance * step) / stepCount);
    await tab.stepFrames(2);
  }
  await thumb.end();
  return tab.stepFrames(2);
}

async function holdThumb(tab, position, frameCount) {
  const thumb = await tab.page.touchscreen.touchStart(...position);
  await tab.stepFrames(frameCount);
  await thumb.end();
  return tab.stepFrames(2);
}

describeEachBrowser("menus", (openGame, browserName) => {
  const phone = createPhoneViewport(browserName, 390, 760);

  it("takes no card with Space on every beat through a level-up, until a gap", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    const beatTimes = await tab.predictBeatTimes(6);
    for (const [index, beatTime] of beatTimes.slice(1, 9).entries()) {
      // A player's presses are alternately early and late.
      const pressTime = beatTime + (index % 2 ? 110 : 20);
      const state = await tab.pressAt(pressTime, () => tab.page.keyboard.press(" "));
      assertState(state, index < 2 ? PLAY : CARDS, `after press ${index}`);
      if (index == 1) await tab.gainLevel();
    }
    await tab.stepFrames(GUARD_FRAMES);
    assertState(await tab.pressKey(" "), PLAY, "after a gap");
  });

  it("takes no card with a pointer that was down before the cards, or just after", async (t) => {
    const tab = await openGame(t);
    const { mouse, touchscreen } = tab.page;
    await tab.enterCamp();
    const thumb = await touchscreen.touchStart(...LAST_ROW);
    await tab.gainLevel();
    await tab.stepFrames(GUARD_FRAMES);
    await thumb.end();
    assertState(await tab.stepFrames(2), CARDS, "after the thumb lifts");
    assertState(await tab.tap(LAST_ROW), PLAY, "after a tap");

    await tab.gainLevel();
    await tab.stepFrames(30);
    await mouse.move(...LAST_ROW);
    await mouse.down();
    await tab.stepFrames(20);
    await mouse.up();
    assertState(await tab.stepFrames(2), CARDS, "after a click that began during the guard");

    await mouse.move(340, 240);
    await mouse.down();
    const expected = { ...PLAY, direction: [1, 0] };
    assertState(await tab.pressKey(" "), expected, "after Space with the mouse held");
  });

  it("takes no card with a thumb that steers, rests or taps below the picture", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    const thumb = await tab.page.touchscreen.touchStart(200, 620);
    await tab.gainLevel();
    await thumb.move(200, 665);
    await tab.stepFrames(10);
    await thumb.end();
    assertState(await tab.stepFrames(GUARD_FRAMES), CARDS, "after the drag");
    assertState(await holdThumb(tab, [200, 665], 120), CARDS, "after a rest below the picture");
    assertState(await tab.tap([200, 665]), CARDS, "after a tap below the picture");
    const row = await tab.getRowPosition(0);
    assertState(await holdThumb(tab, row, REST_FRAMES), CARDS, "after a rest on a card");
    assertState(await holdThumb(tab, row, 30), PLAY, "after half a second on a card");
  });

  it("does nothing at the stall on a tap outside the picture, before or after a drag", async (t) => {
    const tab = await openGame(t, { viewport: { width: 620, height: 620 } });
    await tab.openCampMenu("Shop");
    const { screen, bankedGold } = await tab.getState();
    for (const pixel of [
      [-10, 100],
      [SIZE + 10, 100],
      [80, -10],
      [80, SIZE + 5],
    ]) {
      const position = await tab.toPagePosition(pixel);
      assertState(await tab.tap(position), { screen, bankedGold }, `after a tap at ${pixel}`);
      await swipe(tab, position, 45);
      assertState(await tab.tap(position), { screen, bankedGold }, `after a drag at ${pixel}`);
    }
  });

  it("highlights the row under the mouse, and buys one level with a double tap", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Shop");
    for (const cursor of [2, 0, 1]) {
      await tab.page.mouse.move(...(await tab.getRowPosition(cursor)));
      assertState(await tab.stepFrames(10), { screen: "Shop", cursor }, "under the mouse");
    }

    const row = await tab.getRowPosition(1);
    const getIcon = async () =>
      cropSquare(await tab.getPicture(), 8, row[1] / 3 - 9, 14).data.join();
    const initialGold = (await tab.getState()).bankedGold;
    const { bankedGold } = await tab.tap(row, 7);
    assert.ok(bankedGold < initialGold, `expected under ${initialGold} gold, got ${bankedGold}`);
    const levelOneIcon = await getIcon();
    assertState(await tab.tap(row, GUARD_FRAMES), { bankedGold }, "after the second tap");
    assertEqual((await getIcon()) == levelOneIcon, true, "whether the row still shows level 1");
    const finalGold = (await tab.tap(row)).bankedGold;
    assert.ok(finalGold < bankedGold, `expected under ${bankedGold} gold, got ${finalGold}`);
    assertEqual(
      (await getIcon()) == levelOneIcon,
      false,
      "whether the row shows level 1 at level 2",
    );
  });

  it("scrolls the codex with a swipe and the wheel, and closes it on a tap, not a rest", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Codex");
    const { cursor } = await swipe(tab, [240, 440], -400, 10);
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
    assertState(await holdThumb(tab, [240, 240], REST_FRAMES), { screen: "Codex" }, "after a rest");
    await tab.saveSnapshot();
    assertState(await tab.tap([240, 240]), PLAY, "after a tap");
    await tab.restoreSnapshot();
    assertState(await tab.setGamepads({ button: 0 }), PLAY, "after the south button");
  });

  it("pauses by its button after a lift, under a second finger and when held", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    const button = await tab.toPagePosition(LAYOUT.pauseButton);
    await tab.saveSnapshot();
    for (const [subject, { lifts, holdFrames }] of Object.entries({
      "200 ms after a lift": { lifts: true, holdFrames: 2 },
      "under a second finger": { lifts: false, holdFrames: 2 },
      "held for 400 ms": { lifts: true, holdFrames: 24 },
    })) {
      await tab.restoreSnapshot();
      const thumb = await tab.page.touchscreen.touchStart(100, 700);
      await thumb.move(160, 700);
      await tab.stepFrames(5);
      if (lifts) await thumb.end();
      await tab.stepFrames(12);
      assertState(await holdThumb(tab, button, holdFrames), { screen: "Pause" }, subject);
      if (!lifts) await thumb.end();
      assertState(await tab.stepFrames(2), { screen: "Pause" }, `${subject}, with no finger down`);
    }
  });

  it("starts the next run two presses after a death, and not when a thumb lifts", async (t) => {
    const tab = await openGame(t);
    await tab.startRun();
    await tab.pressKey("KeyD");
    const thumb = await tab.page.touchscreen.touchStart(...LAST_ROW);
    await tab.setField("health", 0);
    await tab.stepFrames(GUARD_FRAMES);
    await thumb.end();
    assertState(await tab.stepFrames(2), { screen: "Dead" }, "after the thumb lifts");
    await tab.saveSnapshot();
    for (const [name, press] of Object.entries({
      Space: () => tab.pressKey(" "),
      tap: async () =>
        tab.tap((await tab.getState()).rowCount ? await tab.getRowPosition(0) : LAST_ROW),
    })) {
      await tab.restoreSnapshot();
      assertState(await press(), { screen: "Shop" }, `after the first ${name}`);
      await tab.stepFrames(GUARD_FRAMES);
      assertState(await press(), { ...PLAY, depth: 1 }, `after the second ${name}`);
    }
  });

  it("returns to camp from the band menu, also in the save", async (t) => {
    const tab = await openGame(t);
    await tab.openCampMenu("Bands");
    await tab.saveSnapshot();
    for (const key of ["Escape", " "]) {
      await tab.restoreSnapshot();
      assertState(await tab.pressKey(key), { ...PLAY, depth: 0 }, `after "${key}"`);
    }
  });
});
