// The globals that shell.js uses.

/** Defined by the packer. */
declare const GAME_WASM: Uint8Array<ArrayBuffer>;

/** The page's two canvases, which the browser exposes by their ids. */
declare const picture: {
  getContext(contextId: "2d"): CanvasRenderingContext2D;
} & HTMLCanvasElement;
declare const mask: { style: { scale: number } };

/** The exports of `mod.rs`. Addresses are numbers, and 0 is null. */
type Exports = {
  memory: WebAssembly.Memory;
  get_save_address(): number;
  get_save_word_count(): number;
  is_save_valid(): number;
  start_game(seed: number, reducedMotion: boolean): void;
  set_buttons(mask: number, pressed: number): void;
  handle_pointer_event(id: number, x: number, y: number, phase: 0 | 1 | 2, isMouse: boolean): void;
  scroll_menu(delta: number): void;
  release_inputs(): void;
  render_frame(now: number, stickX: number, stickY: number, latencyTicks: number): number;
  is_awake(): number;
  render_audio(): number;
};
