// Loads the entry's wasm and the instrumented wasm, under Node.js or in a page, and copies the game
// state between them.

/** @typedef {Record<string, (...args: number[]) => number>} Functions */

/** The limit of the core's clock on the ticks in one frame. */
export const MAX_TICKS_PER_FRAME = 5;

/** @param {(name: string) => Promise<BufferSource>} readFile Reads a file of `target/entry`. */
export async function loadModules(readFile) {
  /** @param {string} name */
  const instantiate = async (name) =>
    (await WebAssembly.instantiate(await readFile(name))).instance.exports;
  const [entryExports, instrumentedExports] = await Promise.all(
    ["game.wasm", "instrumented.wasm"].map(instantiate),
  );
  const entryFunctions = /** @type {Functions} */ (entryExports);
  const instrumented = /** @type {Functions} */ (instrumentedExports);

  // The build shortens each export's name, or replaces the export with the constant it returns.
  /** @type {Record<string, string | number>} */
  const exportMap = JSON.parse(new TextDecoder().decode(await readFile("exports.json")));
  /** The entry's exports, by their names in `src/web/mod.rs`. @type {Functions} */
  const entry = Object.fromEntries(
    Object.entries(exportMap).map(([name, target]) => [
      name,
      typeof target == "number" ? () => target : entryFunctions[target],
    ]),
  );

  /** @param {WebAssembly.Exports} exports An instance of the entry. */
  const getGameBytes = (exports) =>
    new Uint8Array(
      getMemory(exports),
      entry.get_save_address() - instrumented.get_save_offset(),
      instrumented.get_game_size(),
    );
  const instrumentedGameBytes = new Uint8Array(
    getMemory(instrumentedExports),
    instrumented.get_game_address(),
    instrumented.get_game_size(),
  );

  // A long first interval leaves the entry's clock in the middle of a tick, safe from rounding.
  let elapsedTicks = 60;
  const getTimestamp = () => (elapsedTicks * 1000) / 60;
  entry.start_game(0, 0);
  entry.render_frame(getTimestamp(), 0, 0, 0);
  getGameBytes(entryExports).fill(0);

  return {
    entry,
    instrumented,
    save: new Int32Array(getMemory(entryExports), entry.get_save_address()),
    /** Starts at the `Input` that the entry has accumulated for its next tick. */
    pendingInput: new Int32Array(
      getMemory(entryExports),
      entry.get_save_address() - instrumented.get_save_offset_from_input(),
    ),

    /** Runs up to {@link MAX_TICKS_PER_FRAME} ticks in the entry, and renders once.
     * @param {number} tickCount @param {number} stickX @param {number} stickY */
    runFrame(tickCount, stickX, stickY, latencyTicks = 0) {
      elapsedTicks += tickCount;
      entry.render_frame(getTimestamp(), stickX, stickY, latencyTicks);
    },

    /** Copies the instrumented module's game into an instance of the entry. */
    copyGameToEntry: (exports = entryExports) => getGameBytes(exports).set(instrumentedGameBytes),

    /** Applies `Game::release_partner`, which the entry lacks, to the entry's game. */
    releasePartner() {
      instrumentedGameBytes.set(getGameBytes(entryExports));
      instrumented.release_partner();
      getGameBytes(entryExports).set(instrumentedGameBytes);
    },

    /** The checksum of an entry instance's game. Overwrites the instrumented module's game. */
    computeChecksum(exports = entryExports) {
      instrumentedGameBytes.set(getGameBytes(exports));
      return instrumented.compute_checksum() >>> 0;
    },
  };
}

/** @param {WebAssembly.Exports} exports */
function getMemory(exports) {
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  return /** @type {WebAssembly.Memory} */ (memory).buffer;
}
