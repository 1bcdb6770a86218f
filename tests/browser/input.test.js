import assert from "node:assert/strict";
import { it } from "node:test";
import { SIZE } from "../support/image.js";
import { assertEqual, assertState } from "./assertions.js";
import { createPhoneViewport, describeEachBrowser, serveEntry } from "./harness.js";

/** Longer than steering continues after a release. */
const RELEASE_FRAMES = 20;
const AT_REST = { screen: "Play", direction: [0, 0] };
/** The first pixel row of the prelude's hints, with their outline. */
const HINT_TOP = 140;
const DIRECTIONS = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
];

describeEachBrowser("input", (openGame, browserName) => {
  const phone = createPhoneViewport(browserName, 390, 760);

  it("steers with arrows, and by the positions of WASD on QWERTY, AZERTY and Dvorak", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    for (const [index, key] of ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"].entries()) {
      await tab.page.keyboard.down(key);
      assertState(await tab.stepFrames(3), { direction: DIRECTIONS[index] }, `with ${key} held`);
      await tab.page.keyboard.up(key);
      assertState(await tab.stepFrames(2), AT_REST, `after ${key}`);
    }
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
    for (const letters of ["wsad", "zsqd", ",oae"]) {
      for (const [index, code] of ["KeyW", "KeyS", "KeyA", "KeyD"].entries()) {
        await sendKey("keyDown", { code, key: letters[index] });
        const subject = `with ${code} held as ${letters[index]}`;
        assertState(await tab.stepFrames(2), { direction: DIRECTIONS[index] }, subject);
        await sendKey("keyUp", { code, key: letters[index] });
        await tab.stepFrames(1);
      }
    }
  });

  it("walks toward a held mouse, and does not pause on a short step upward", async (t) => {
    const tab = await openGame(t, { viewport: { width: 800, height: 480 } });
    const { mouse } = tab.page;
    await tab.enterCamp();
    await mouse.move(700, 240);
    assertState(await tab.stepFrames(2), AT_REST, "with the mouse released");
    await mouse.down();
    assertState(await tab.stepFrames(2), { direction: [1, 0] }, "with the mouse on the right");
    await mouse.move(300, 10);
    assertState(await tab.stepFrames(2), { direction: [-1, -1] }, "with the mouse at the top left");
    await mouse.up();
    assertState(await tab.stepFrames(RELEASE_FRAMES), AT_REST, "after the release");

    await mouse.move(400, 30);
    await mouse.down();
    assertState(await tab.stepFrames(5), { direction: [0, -1] }, "with the mouse at the top");
    await mouse.up();
    assertState(await tab.stepFrames(RELEASE_FRAMES), AT_REST, "after the step");
  });

  it("steers by touch from anywhere on a phone, with no scroll, zoom or selection", async (t) => {
    const reportCancel = () =>
      addEventListener("pointercancel", () => console.error("the browser cancelled a touch"));
    const tab = await openGame(t, { viewport: phone, scripts: [reportCancel] });
    await tab.evaluate(() =>
      addEventListener("touchstart", (event) => (probe.isTouchCancelled = event.defaultPrevented)),
    );
    assertState(await tab.tap([200, 700], 30), AT_REST, "after a tap on the title");
    for (const [x, y] of [
      [70, 70],
      [195, 380],
      [320, 690],
    ]) {
      for (const [dx, dy] of DIRECTIONS) {
        const thumb = await tab.page.touchscreen.touchStart(x, y);
        assertState(await tab.stepFrames(1), AT_REST, `with a thumb at ${[x, y]}`);
        await thumb.move(x + dx * 30, y + dy * 30);
        await thumb.move(x + dx * 60, y + dy * 60);
        assertState(await tab.stepFrames(2), { direction: [dx, dy] }, `dragging from ${[x, y]}`);
        await thumb.end();
        // After half a second, a touch on the same spot is never a dash.
        assertState(await tab.stepFrames(31), AT_REST, "after the release");
      }
    }
    const view = await tab.evaluate(() => {
      const menu = new MouseEvent("contextmenu", { bubbles: true, cancelable: true });
      const { userSelect } = getComputedStyle(document.querySelector("canvas + canvas"));
      const opensMenu = document.body.dispatchEvent(menu);
      return { scrollX, scrollY, zoom: visualViewport.scale, innerWidth, userSelect, opensMenu };
    });
    const expected = { scrollX: 0, scrollY: 0, zoom: 1, innerWidth: phone.width };
    assertEqual(view, { ...expected, userSelect: "none", opensMenu: false }, "the view");
    // A passive listener could not cancel it, and iOS would raise the magnifier.
    const isTouchCancelled = await tab.evaluate(() => probe.isTouchCancelled);
    assertEqual(isTouchCancelled, true, "defaultPrevented of touchstart");
  });

  it("steers with a thumb, whether a palm lands before it or a finger after it", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    const { touchscreen } = tab.page;
    await tab.enterCamp();
    const palm = await touchscreen.touchStart(370, 740);
    let thumb = await touchscreen.touchStart(100, 500);
    await tab.stepFrames(2);
    await thumb.move(100, 560);
    await palm.move(340, 700);
    await palm.end();
    assertState(
      await tab.stepFrames(RELEASE_FRAMES),
      { direction: [0, 1] },
      "after the palm lifts",
    );
    await thumb.end();
    await tab.stepFrames(RELEASE_FRAMES);

    thumb = await touchscreen.touchStart(100, 400);
    await touchscreen.tap(300, 700);
    for (const x of [110, 130, 160]) await thumb.move(x, 400);
    assertState(
      await tab.stepFrames(RELEASE_FRAMES),
      { direction: [1, 0] },
      "after a finger's tap",
    );
  });

  it("shows the prelude's hints for the device in use", async (t) => {
    const tab = await openGame(t);
    const center = [240, 240];
    // None of these moves the hero. The keyboard is already in use, and the east button is unbound.
    const devices = {
      keyboard: () => {},
      mouse: () => tab.page.mouse.click(...center),
      touch: () => tab.page.touchscreen.tap(...center),
      gamepad: () => tab.evaluate(() => void (probe.gamepads = [{ button: 1 }])),
    };
    const assertDistinctHints = async (lesson) => {
      const [scenes, hints] = [new Set(), new Set()];
      await tab.saveSnapshot();
      for (const useDevice of Object.values(devices)) {
        await tab.restoreSnapshot();
        await useDevice();
        await tab.stepFrames(2);
        await tab.setGamepads();
        const { data } = await tab.getPicture();
        scenes.add(data.subarray(0, HINT_TOP * SIZE * 4).toBase64());
        hints.add(data.subarray(HINT_TOP * SIZE * 4).toBase64());
      }
      assertEqual([scenes.size, hints.size], [1, 4], `the distinct scenes and hints to ${lesson}`);
    };
    await tab.startRun();
    await assertDistinctHints("walk");
    await tab.pressKey("KeyD");
    await assertDistinctHints("dash");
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
    assert.notEqual(await drawFrame(), withoutStick, "expected a stick, got the same picture");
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
      assertState(await tab.stepFrames(2), AT_REST, `with ${modifier}+${key} held`);
      const wasPrevented = await tab.evaluate(() => probe.wasPrevented);
      assertEqual(wasPrevented, false, `defaultPrevented of ${modifier}+${key}`);
      for (const held of [key, modifier, "KeyD"]) await keyboard.up(held);
    }
  });

  it("ignores a gamepad while the page has no focus", async (t) => {
    const viewport = { width: 700, height: 600 };
    const tab = await openGame(t, { url: (await serveEntry()).hostUrl, viewport });
    await tab.startRun();
    await tab.page.click("input");
    assertState(await tab.stepFrames(60), { screen: "Pause" }, "after the blur");
    for (const button of [0, 9]) {
      assertState(await tab.setGamepads({ button }), { screen: "Pause" }, `after button ${button}`);
    }
  });

  it("pauses when the system cancels a touch", async (t) => {
    const tab = await openGame(t, { viewport: phone });
    await tab.enterCamp();
    await (await tab.page.touchscreen.touchStart(100, 500)).move(160, 500);
    await tab.evaluate(() => dispatchEvent(new PointerEvent("pointercancel")));
    assertState(await tab.stepFrames(RELEASE_FRAMES), { screen: "Pause" }, "after pointercancel");
    assertState(await tab.pressKey("Escape"), AT_REST, "on resuming");
  });

  it("steers by a gamepad's stick and D-pad, but not by drift or an unmapped device", async (t) => {
    const tab = await openGame(t);
    await tab.enterCamp();
    const pedals = { mapping: "", x: -1, y: -1, button: 9 };
    assertState(await tab.setGamepads(pedals), AT_REST, "with pedals");
    assertState(await tab.setGamepads({ x: 0.15, y: -0.15 }), AT_REST, "with a stick off center");
    const { direction, velocity } = await tab.setGamepads(pedals, { x: 1 });
    assertEqual(direction, [1, 0], "the direction with a gamepad beside pedals");
    const halfVelocity = [-Math.trunc(velocity[0] / 2), 0];
    assertState(
      await tab.setGamepads({ x: -0.5 }),
      { velocity: halfVelocity },
      "at half deflection",
    );
    for (const [index, direction] of DIRECTIONS.entries()) {
      const gamepad = { button: 12 + index, x: 0.1, y: 0.1 };
      assertState(
        await tab.setGamepads(gamepad),
        { direction },
        `with button ${gamepad.button} held`,
      );
    }
    assertState(await tab.setGamepads(), AT_REST, "after the gamepad is disconnected");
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
