// The web shell: forwards the page's events to the wasm, and presents its picture and audio.
// The packer defines GAME_WASM, and runs this script while the page is being parsed. An expression
// is repeated instead of named where that packs smaller.

const SIZE = 160;
const SAMPLE_RATE = 48000;
/** `web::CHUNK_LENGTH`. */
const CHUNK_LENGTH = 800;
/** The length of the audio queue: enough for a 30 Hz display. */
const AUDIO_LOOKAHEAD_SECONDS = 0.05;
/** The longest output buffer that plays without gaps. */
const MAX_AUDIO_BUFFER_MS = 250;
/** From the tick that emits a note to its output from the queue, plus the wait of a press for a tick. */
const QUEUE_LATENCY_TICKS = 4;
const TICKS_PER_SECOND = 60;
/** The interval between two frames of a sleeping game. It is halved to poll a gamepad. */
const IDLE_INTERVAL_MS = 100;
const TICK_MS = 17;
/** The index of the save's word that disables the CRT mask. See `docs/saves.md`. */
const CRT_DISABLED_INDEX = 2;
const MAX_DEFLECTION = 64;
const POINTER_PIXEL = 4;
/** `input::PointerPhase`. */
const POINTER_UP = 0;
const POINTER_MOVE = 1;
const POINTER_DOWN = 2;
/** The bits of `input::button`. The keys have those below the mouse's. */
const MOUSE_RIGHT = 1 << 13;
const PAD_SOUTH = 1 << 14;
const FIRST_DASH_KEY_INDEX = 8;
/** Physical key codes, independent of the layout, in the order of their bits. */
const KEYS = [
  "KeyW",
  "KeyS",
  "KeyA",
  "KeyD",
  "ArrowUp",
  "ArrowDown",
  "ArrowLeft",
  "ArrowRight",
  "Space",
  "Enter",
  "Escape",
  "KeyP",
  "NumpadEnter",
];

// The CRT mask is scanlines over an aperture grille, as in `crt.glsl`, with one tile per pixel. It
// is under the picture, so a browser that ignores the blend still shows the game. With fixed
// positions, WebKit would rasterize the mask before scaling it. The outline covers its edge, which
// Firefox may round differently from the picture's.
document.write(
  "<title>Thirteen Below</title>" +
    "<meta name=viewport content=width=device-width><link rel=icon href=data:,>" +
    "<style>*{position:absolute;inset:0;margin:auto;outline:solid;background:#000;" +
    "image-rendering:pixelated;touch-action:none;-webkit-user-select:none}" +
    "#mask{background:linear-gradient(#7778,#ccc8,#7778,#0008,#7778)0 0/1px 1px," +
    "linear-gradient(90deg,#f44,#4f4,#44f,#f44)0 0/1px 1px}</style>" +
    "<canvas width=160 height=160 id=mask></canvas>" +
    "<canvas width=160 height=160 id=picture>",
);

WebAssembly.instantiate(GAME_WASM).then((wasm) => {
  const game = /** @type {Exports} */ (wasm.instance.exports);
  const save = new Int32Array(
    game.memory.buffer,
    game.get_save_address(),
    game.get_save_word_count(),
  );
  const audio = new AudioContext({ sampleRate: SAMPLE_RATE });
  let saveKey = "Thirteen Below";
  /** The text under `saveKey` when this tab last read or wrote it. No save looks like a key. */
  let storedText = saveKey;
  /** The game's save at that time. Loading reseeds it, so it may differ. @type {string} */
  let syncedSave;
  /** The time of the last frame. @type {number} */
  let frameTime;
  /** The time of a press since that frame, or else of the frame. @type {number} */
  let pressTime;
  /** CSS pixels per pixel of the picture. @type {number} */
  let scale;
  /** The time on the audio clock at which the queued audio ends. */
  let audioEndTime = 0;
  /** The audio clock's last value. @type {number} */
  let audioTime;
  /** The frame time at which `audioTime` last changed. @type {number} */
  let audioTimeStamp;

  /** @param {number} now */
  const runFrame = (now) => {
    try {
      // Storage is read before each write, so a tab never overwrites what another has saved.
      while (storedText != (storedText = localStorage[saveKey])) {
        const heldSave = save.slice();
        save.fill(0).set(/** @type {any} */ (`${storedText}`.split(",", game.get_save_word_count())));
        if (game.is_save_valid()) {
          game.start_game(Date.now(), matchMedia("(prefers-reduced-motion)").matches);
          syncedSave = save.join();
        } else {
          // The game in memory plays on, and is written below. A corrupt or later save stays where it
          // is: while this key or a longer one is in use, the next key is tried.
          save.set(heldSave);
          syncedSave = "";
          if (`${Object.keys(localStorage)}`.includes(saveKey)) storedText = saveKey += "+";
        }
      }
      if (syncedSave != save.join()) syncedSave = storedText = localStorage[saveKey] = save.join();
    } catch {
      // Storage may be denied or full. A failed write is retried.
    }

    let hasGamepad = 0;
    let buttons = 0;
    let stickX = 0;
    let stickY = 0;
    try {
      navigator.getGamepads().map((pad) => {
        // A wheel or pedals have no mapping, and their axes need not rest at 0.
        if (pad?.mapping && document.hasFocus()) {
          hasGamepad = 1;
          pad.buttons.map((button, index) => (buttons |= +button.pressed << index));
          stickX += pad.axes[0];
          stickY += pad.axes[1];
        }
      });
    } catch {
      // An iframe may be denied gamepads.
    }
    if (buttons) audio.resume();
    game.set_buttons(-PAD_SOUTH, buttons * PAD_SOUTH);

    let address = game.render_frame(
      now,
      stickX * MAX_DEFLECTION,
      stickY * MAX_DEFLECTION,
      // The queue holds one buffer and the device another. Old Safari has no `outputLatency`.
      (audio.baseLatency + audio.baseLatency + audio.outputLatency || 0) * TICKS_PER_SECOND +
        QUEUE_LATENCY_TICKS -
        // A press applies to the frame's first tick, but is judged by when it was made.
        ((pressTime - frameTime) >> 4),
    );
    pressTime = frameTime = now;
    if (game.is_awake()) {
      requestAnimationFrame(runFrame);
    } else {
      // A timer costs less than a frame. It runs one tick, so waking catches up five at most.
      setTimeout(runFrame, IDLE_INTERVAL_MS >> hasGamepad, now + TICK_MS);
      audio.suspend();
    }

    if (address) {
      // The scale is a whole number of device pixels, or the browser would resample. Only a window
      // that is smaller than the picture gets a fraction.
      scale =
        (((Math.min(innerWidth, innerHeight) * devicePixelRatio) / SIZE) | 0 ||
          (Math.min(innerWidth, innerHeight) * devicePixelRatio) / SIZE) / devicePixelRatio;
      // The mask is scaled, because Firefox would crop a tile whose size is not a whole number of
      // CSS pixels. At one device pixel per pixel, it would only tint the picture.
      mask.style.scale = save[CRT_DISABLED_INDEX] || scale < 2 / devicePixelRatio ? 0 : scale;
      picture.style.mixBlendMode =
        save[CRT_DISABLED_INDEX] || scale < 2 / devicePixelRatio ? "" : "hard-light";
      picture.style.width = scale * SIZE + "px";
      picture
        .getContext("2d")
        .putImageData(
          new ImageData(new Uint8ClampedArray(game.memory.buffer, address, SIZE * SIZE * 4), SIZE),
          0,
          0,
        );
    }

    // The audio clock advances one output buffer at a time, so it is extrapolated between steps.
    // One more buffer is queued, because a device may consume two at once.
    // Audio is queued from here, so a hidden tab, which gets no frames, is silent.
    if (audioTime != (audioTime = audio.currentTime)) audioTimeStamp = now;
    if (audioEndTime < audioTime) audioEndTime = audioTime;
    while (
      audioEndTime <
        audioTime +
          audio.baseLatency +
          ((now - audioTimeStamp) % MAX_AUDIO_BUFFER_MS) / 1000 +
          AUDIO_LOOKAHEAD_SECONDS &&
      (address = game.render_audio())
    ) {
      const source = audio.createBufferSource();
      const buffer = audio.createBuffer(1, CHUNK_LENGTH, SAMPLE_RATE);
      buffer.copyToChannel(new Float32Array(game.memory.buffer, address, CHUNK_LENGTH), 0);
      source.buffer = buffer;
      source.connect(audio.destination);
      source.start(audioEndTime);
      audioEndTime += CHUNK_LENGTH / SAMPLE_RATE;
    }
  };

  onkeydown = onkeyup = (event) => {
    // A chord belongs to the browser. macOS reports no release while Meta is held.
    if (event.ctrlKey || event.altKey || event.metaKey) return game.set_buttons(-1, 0);
    const keyIndex = KEYS.indexOf(event.code);
    audio.resume();
    if (event.type == "keydown" && keyIndex >= FIRST_DASH_KEY_INDEX) pressTime = event.timeStamp;
    game.set_buttons(1 << keyIndex, +(event.type == "keydown") << keyIndex);
    // False stops the game's keys from scrolling a host page.
    return keyIndex < 0;
  };
  onpointerdown =
    onpointermove =
    onpointerup =
      (event) => {
        // The button is -1 in a plain move.
        if (event.button >= 0) audio.resume();
        if (event.button >= 0 && event.buttons) pressTime = event.timeStamp;
        game.set_buttons(MOUSE_RIGHT, (event.buttons << 12) & MOUSE_RIGHT);
        game.handle_pointer_event(
          event.pointerId,
          ((event.x - innerWidth / 2) * POINTER_PIXEL) / scale,
          ((event.y - innerHeight / 2) * POINTER_PIXEL) / scale,
          event.buttons & 1 ? (event.type == "pointerdown" ? POINTER_DOWN : POINTER_MOVE) : POINTER_UP,
          event.pointerType == "mouse",
        );
      };
  onwheel = (event) => game.scroll_menu(event.deltaY);
  // On iOS, a tap and then a long press would raise the magnifier.
  addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  // Safari starts audio only at the end of a touch. False stops a long press from opening the menu;
  // the minifier would turn a literal false into 0.
  ontouchend = oncontextmenu = () => !audio.resume();
  // These pause too, and the pause request makes a sleeping game render again.
  onresize = picture.oncontextrestored = game.release_inputs;
  onblur =
    onpointercancel =
    document.onvisibilitychange =
      () => {
        audio.suspend();
        game.release_inputs();
      };

  game.start_game(Date.now(), matchMedia("(prefers-reduced-motion)").matches);
  // In an iframe, keys would otherwise go to the host page until the first click.
  focus();
  requestAnimationFrame(runFrame);
});
