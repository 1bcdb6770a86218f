import assert from "node:assert/strict";
import { it } from "node:test";
import { createPhoneViewport, describeEachBrowser, serveEntry } from "./harness.js";

/** Longer than steering continues after a release, and than a release that precedes a dash. */
const RELEASE_FRAMES = 20;
const DIRECTIONS = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
];

describeEachBrowser("input", (openGame, browserName) => {
  const phone = createPhoneViewport(browserName, 390, 760);

  it("steers with arrows and WASD", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const keys = [
      "KeyW",
      "KeyS",
      "KeyA",
      "KeyD",
      "ArrowUp",
      "ArrowDown",
      "ArrowLeft",
      "ArrowRight",
    ];
    for (const [index, key] of keys.entries()) {
      await tab.page.keyboard.down(key);
      assert.deepEqual((await tab.stepFrames(3)).direction, DIRECTIONS[index % 4], key);
      await tab.page.keyboard.up(key);
      assert.deepEqual((await tab.stepFrames(2)).direction, [0, 0], key);
    }
  });

  it("steers by the keys' positions on AZERTY and Dvorak", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    // Firefox's driver knows only the US layout, so there the event is created in the page.
    const session = browserName == "Chromium" && (await tab.page.createCDPSession());
    const sendKey = (type, event) =>
      session
        ? session.send("Input.dispatchKeyEvent", { type, ...event })
        : tab.evaluate(
            (type, event) => dispatchEvent(new KeyboardEvent(type.toLowerCase(), event)),
            type,
            event,
          );
    for (const letters of ["zsqd", ",oae"]) {
      for (const [index, code] of ["KeyW", "KeyS", "KeyA", "KeyD"].entries()) {
        await sendKey("keyDown", { code, key: letters[index] });
        assert.deepEqual(
          (await tab.stepFrames(2)).direction,
          DIRECTIONS[index],
          `${code} as ${letters[index]}`,
        );
        await sendKey("keyUp", { code, key: letters[index] });
        await tab.stepFrames(1);
      }
    }
  });

  it("counts a press between two ticks, and a held key once", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    await tab.page.keyboard.press("KeyD");
    assert.deepEqual((await tab.stepFrames(1)).direction, [1, 0]);
    for (let repeats = 0; repeats < 4; repeats++) {
      await tab.page.keyboard.down("KeyP");
      assert.equal((await tab.stepFrames(60)).screen, "Pause");
    }
  });

  it("walks toward a held mouse", async (t) => {
    const tab = await openGame(t, { viewport: { width: 800, height: 480 } });
    await tab.enterCamp();
    await tab.page.mouse.move(700, 240);
    assert.deepEqual((await tab.stepFrames(2)).direction, [0, 0]);
    await tab.page.mouse.down();
    assert.deepEqual((await tab.stepFrames(2)).direction, [1, 0]);
    await tab.page.mouse.move(300, 10);
    assert.deepEqual((await tab.stepFrames(2)).direction, [-1, -1]);
    await tab.page.mouse.up();
    const { screen, direction } = await tab.stepFrames(RELEASE_FRAMES);
    assert.deepEqual([screen, direction], ["Play", [0, 0]]);
  });

  it("steers by touch from anywhere on a phone, with no scroll, zoom or selection", async (t) => {
    const reportCancel = () =>
      addEventListener("pointercancel", () => console.error("the browser cancelled a touch"));
    const tab = await openGame(t, { viewport: phone, scripts: [reportCancel] });
    await tab.page.touchscreen.tap(200, 700);
    assert.equal((await tab.stepFrames(30)).screen, "Play");
    for (const [x, y] of [
      [70, 70],
      [195, 380],
      [320, 690],
    ]) {
      for (const [dx, dy] of DIRECTIONS) {
        const thumb = await tab.page.touchscreen.touchStart(x, y);
        assert.deepEqual((await tab.stepFrames(1)).direction, [0, 0]);
        await thumb.move(x + dx * 30, y + dy * 30);
        await thumb.move(x + dx * 60, y + dy * 60);
        assert.deepEqual((await tab.stepFrames(2)).direction, [dx, dy]);
        await thumb.end();
        const { screen, direction } = await tab.stepFrames(RELEASE_FRAMES);
        assert.deepEqual([screen, direction], ["Play", [0, 0]]);
      }
    }
    const view = await tab.evaluate(() => {
      const menu = new MouseEvent("contextmenu", { bubbles: true, cancelable: true });
      const { userSelect } = getComputedStyle(document.querySelector("canvas + canvas"));
      const opensMenu = document.body.dispatchEvent(menu);
      return [scrollX, scrollY, visualViewport.scale, innerWidth, userSelect, opensMenu];
    });
    assert.deepEqual(view, [0, 0, 1, phone.width, "none", false]);
  });

  it("steers with a thumb that lands after a palm", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    const palm = await tab.page.touchscreen.touchStart(370, 740);
    const thumb = await tab.page.touchscreen.touchStart(100, 500);
    assert.deepEqual((await tab.stepFrames(2)).direction, [0, 0]);
    await thumb.move(100, 560);
    await palm.move(340, 700);
    await palm.end();
    assert.deepEqual((await tab.stepFrames(2)).direction, [0, 1]);
  });

  it("keeps steering with a thumb while a second finger touches and lifts", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    const thumb = await tab.page.touchscreen.touchStart(100, 500);
    // First while the thumb rests, and then while it steers.
    await tab.page.touchscreen.tap(300, 700);
    for (const x of [110, 130, 160]) await thumb.move(x, 500);
    assert.deepEqual((await tab.stepFrames(RELEASE_FRAMES)).direction, [1, 0]);
    const finger = await tab.page.touchscreen.touchStart(300, 700);
    assert.deepEqual((await tab.stepFrames(2)).direction, [1, 0]);
    await finger.end();
    assert.deepEqual((await tab.stepFrames(RELEASE_FRAMES)).direction, [1, 0]);
  });

  it("draws the touch stick, also for a thumb below the picture", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    await tab.saveSnapshot();
    const drawFrame = async () => {
      await tab.stepFrames(1);
      return tab.evaluate(() => probe.hashPicture());
    };
    const withoutStick = await drawFrame();
    await tab.restoreSnapshot();
    await tab.page.touchscreen.touchStart(100, 740);
    assert.notEqual(await drawFrame(), withoutStick);
  });

  it("steers with a mouse held on the top rows, and pauses only on a click there", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    await tab.page.mouse.move(240, 30);
    await tab.page.mouse.down();
    assert.deepEqual((await tab.stepFrames(25)).direction, [0, -1]);
    await tab.page.mouse.up();
    assert.equal((await tab.stepFrames(RELEASE_FRAMES)).screen, "Play");
    await tab.page.mouse.click(240, 30);
    assert.equal((await tab.stepFrames(1)).screen, "Pause");
  });

  it("leaves chords to the browser, and releases every key on one", async (t) => {
    // The page's own handler runs first. This one keeps the browser's dialogs closed.
    const recordKeys = () =>
      addEventListener("keydown", (event) => {
        probe.wasPrevented = event.defaultPrevented;
        event.preventDefault();
      });
    const tab = await openGame(t);
    await tab.enterCamp();
    await tab.evaluate(recordKeys);
    const { keyboard } = tab.page;
    for (const [modifier, key] of [
      ["Control", "KeyS"],
      ["Control", "KeyP"],
      ["Alt", "ArrowLeft"],
      ["Meta", "KeyA"],
    ]) {
      await keyboard.down("KeyD");
      await keyboard.down(modifier);
      await keyboard.down(key);
      const { screen, direction } = await tab.stepFrames(2);
      const actual = [screen, direction, await tab.evaluate(() => probe.wasPrevented)];
      assert.deepEqual(actual, ["Play", [0, 0], false], `${modifier}+${key}`);
      for (const held of [key, modifier, "KeyD"]) await keyboard.up(held);
    }
  });

  it("confirms with the numeric keypad's Enter, as the native game does", async (t) => {
    const tab = await openGame(t);
    await tab.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { code: "NumpadEnter" })));
    assert.equal((await tab.stepFrames(1)).screen, "Play");
  });

  it("ignores a device with no mapping, and obeys a gamepad beside it", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const pedals = { mapping: "", x: -1, y: -1, button: 9 };
    const { screen, direction } = await tab.setGamepads(pedals);
    assert.deepEqual([screen, direction], ["Play", [0, 0]]);
    assert.deepEqual((await tab.setGamepads(pedals, { x: 1 })).direction, [1, 0]);
  });

  it("ignores a gamepad while the page has no focus", async (t) => {
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: (await serveEntry()).hostUrl, viewport });
    await tab.startRun();
    await tab.page.click("input");
    assert.equal((await tab.stepFrames(60)).screen, "Pause");
    for (const button of [0, 9]) assert.equal((await tab.setGamepads({ button })).screen, "Pause");
  });

  it("pauses when the system cancels a touch", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    await (await tab.page.touchscreen.touchStart(100, 500)).move(160, 500);
    await tab.evaluate(() => dispatchEvent(new PointerEvent("pointercancel")));
    assert.equal((await tab.stepFrames(RELEASE_FRAMES)).screen, "Pause");
    assert.deepEqual((await tab.pressKey("Escape")).direction, [0, 0]);
  });

  it("steers by a gamepad's stick and D-pad, but not by a stick at rest off center", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    assert.deepEqual((await tab.setGamepads({ x: 0.15, y: -0.15 })).direction, [0, 0]);
    const [fullSpeed] = (await tab.setGamepads({ x: 1 })).velocity;
    const [halfSpeed] = (await tab.setGamepads({ x: -0.5 })).velocity;
    assert.equal(halfSpeed, -Math.trunc(fullSpeed / 2));
    for (const [index, expected] of DIRECTIONS.entries()) {
      assert.deepEqual(
        (await tab.setGamepads({ button: 12 + index, x: 0.1, y: 0.1 })).direction,
        expected,
      );
    }
    assert.deepEqual((await tab.setGamepads()).direction, [0, 0]);
  });

  it("plays when getGamepads throws or is missing", async (t) => {
    const denyGamepads = () =>
      (navigator.getGamepads = () => {
        throw new DOMException("denied by policy", "SecurityError");
      });
    const removeGamepads = () => (navigator.getGamepads = undefined);
    for (const script of [denyGamepads, removeGamepads]) {
      await (await openGame(t, { scripts: [script] })).startRun();
    }
  });
});
