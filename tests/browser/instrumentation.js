// Scripts that run in the page before the entry. Each is sent as text, so it is self-contained.

/**
 * Defines `window.probe`, which reads the game's state from the wasm's memory at the offsets in
 * `layout`, mocks the gamepads and, unless `realClock` is set, drives the frames.
 */
export function installProbe({ layout, seed, realClock }) {
  const probe = (window.probe = { now: 0, pictureCount: 0, timerDelays: [] });
  Date.now = () => seed;

  // The shell's view of the save locates the game in the wasm's memory.
  window.Int32Array = new Proxy(Int32Array, {
    construct(type, args) {
      const view = new type(...args);
      if (args.length == 3) probe.save = view;
      return view;
    },
  });
  const getField = (name) =>
    new Int32Array(probe.save.buffer).subarray((probe.save.byteOffset + layout.fields[name]) / 4);
  probe.setField = (name, ...words) => getField(name).set(words);
  probe.getState = () => {
    const state = {};
    for (const name in layout.fields) state[name] = getField(name)[0];
    for (const name in layout.words) state[name] = probe.save[layout.words[name]];
    // A `Point` is x + 65,536 y.
    const velocity = [(state.velocity << 16) >> 16, (state.velocity + 0x8000) >> 16];
    const screen = layout.screens[state.screen & 255];
    return { ...state, screen, velocity, direction: velocity.map(Math.sign) };
  };
  probe.saveSnapshot = () => {
    probe.snapshot = { memory: new Uint8Array(probe.save.buffer).slice(), now: probe.now };
  };
  probe.restoreSnapshot = () => {
    new Uint8Array(probe.save.buffer).set(probe.snapshot.memory);
    probe.stalledMs += probe.now - probe.snapshot.now;
    probe.now = probe.snapshot.now;
  };

  // `probe.testPattern` replaces the game's picture.
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (image, x, y) {
    probe.pictureCount++;
    probe.image = probe.testPattern ?? image;
    putImageData.call(this, probe.image, x, y);
  };
  probe.hashPicture = () =>
    new Uint32Array(probe.image.data.buffer, probe.image.data.byteOffset, 160 * 160).reduce(
      (hash, pixel) => (Math.imul(hash, 31) + pixel) >>> 0,
      0,
    );

  let runningCallback;
  let frameTime = 0;
  /** The time from the last frame to each input event. */
  probe.eventDelayMs = 0;
  if (!realClock) {
    Object.defineProperty(Event.prototype, "timeStamp", {
      get: () => frameTime + probe.eventDelayMs,
    });
    // The machine's output latency would make the game differ from the native core's script.
    Object.defineProperty(AudioContext.prototype, "outputLatency", { value: undefined });
    window.requestAnimationFrame = (callback) => void (probe.frameCallback = callback);
    const realSetTimeout = setTimeout;
    window.setTimeout = (callback, delay, ...args) => {
      if (callback != runningCallback) return realSetTimeout(callback, delay, ...args);
      probe.timerDelays.push(delay);
      probe.frameCallback = callback;
    };
  }
  /** Milliseconds that have passed for the audio device but not for the game. */
  probe.stalledMs = 0;
  const runFrame = (now) => {
    runningCallback = probe.frameCallback;
    probe.frameCallback = null;
    runningCallback((probe.now = frameTime = now));
  };
  probe.stepFrames = (frameCount, intervalMs = 1000 / 60) => {
    while (frameCount--) runFrame(probe.now + intervalMs);
    return probe.getState();
  };

  // A beat is 65,536 units of the song's position. This replaces the snapshot.
  probe.predictBeatTimes = (seconds) => {
    const { songPosition } = probe.getState();
    probe.saveSnapshot();
    const unitsPerMs = ((probe.stepFrames(1).songPosition - songPosition) * 60) / 1000;
    probe.restoreSnapshot();
    const times = [];
    for (
      let units = -songPosition & 0xffff;
      units < seconds * 1000 * unitsPerMs;
      units += 0x10000
    ) {
      times.push(probe.now + units / unitsPerMs);
    }
    return times;
  };

  // As specified, a gamepad may be in any slot, and each call returns new objects.
  probe.gamepads = [];
  navigator.getGamepads = () => [
    null,
    ...probe.gamepads.map(({ x = 0, y = 0, button, mapping = "standard" }) => ({
      connected: true,
      mapping,
      axes: [x, y, 0, 0],
      buttons: Array.from({ length: 17 }, (_, index) => ({ pressed: index === button })),
    })),
  ];
  /** Runs frames that `probe script` recorded. */
  probe.playScript = (frames) => {
    for (const [now, x, y, button] of frames) {
      probe.gamepads = [{ x: x / 64, y: y / 64, button }];
      runFrame(now);
    }
    probe.gamepads = [];
    return probe.getState();
  };
}

/**
 * Mocks `AudioContext` with a device on the driven clock that records what is scheduled. If
 * `gestures` lists event types, it starts only inside a trusted event of one of them. With
 * `requestIntervalSeconds`, it consumes all the buffers that are due only that often.
 */
export function installAudioDevice({ gestures, deviceRate = 48000, outputLatency, ...timing }) {
  const { bufferLength = 128, requestIntervalSeconds = 0 } = timing;
  const { probe } = window;
  const device = (probe.audio = { isRunning: !gestures, chunks: [], recordingStartMs: 0 });
  const getDeviceMs = () => probe.now + probe.stalledMs;
  window.AudioContext = class extends OfflineAudioContext {
    baseLatency = bufferLength / deviceRate;
    outputLatency = outputLatency;
    #elapsedSeconds = 0;
    #lastReadMs = 0;
    constructor(options) {
      super(1, 1, options?.sampleRate ?? deviceRate);
    }
    // The device consumes whole buffers, so its clock advances in steps.
    get currentTime() {
      if (device.isRunning) this.#elapsedSeconds += (getDeviceMs() - this.#lastReadMs) / 1000;
      this.#lastReadMs = getDeviceMs();
      const seconds = this.#elapsedSeconds - (this.#elapsedSeconds % requestIntervalSeconds || 0);
      const bufferCount = Math.floor((seconds * deviceRate) / bufferLength);
      return (bufferCount * bufferLength) / deviceRate;
    }
    async resume() {
      const { event } = window;
      if (!gestures || (event?.isTrusted && gestures.includes(event.type))) device.isRunning = true;
    }
    async suspend() {
      device.isRunning = false;
    }
    createBufferSource() {
      const source = { connect: (node) => (source.isConnected = node == this.destination) };
      source.start = (when) => {
        if (!source.isConnected || getDeviceMs() < device.recordingStartMs) return;
        const { duration } = source.buffer;
        const samples = source.buffer.getChannelData(0);
        device.chunks.push({ when, duration, lead: when - this.currentTime, samples });
      };
      return source;
    }
  };
}
