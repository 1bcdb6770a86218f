//! The wasm's exports, which `shell.js` calls. All of the entry's own `unsafe` is here.

#![allow(unsafe_code)]

use crate::audio::Synth;
use crate::console::Console;
use crate::input::{PointerEvent, PointerPhase};
use crate::point::Point;
use crate::sim::{Game, Save};
use bytemuck::Zeroable;

/// The browser resamples from this rate to the device's.
const SAMPLE_RATE: i32 = 48_000;
/// Samples per call of [`render_audio`]: the duration of one tick.
const CHUNK_LENGTH: usize = 800;

#[derive(Zeroable)]
#[repr(C)]
struct State {
    console: Console,
    samples: [f32; CHUNK_LENGTH],
    synth: Synth,
}

static mut STATE: State = bytemuck::zeroed();

fn get_state() -> &'static mut State {
    let state = &raw mut STATE;
    // SAFETY: The module has one thread and no imports, so no export runs inside another. Each
    // takes this reference once, and it ends with the call.
    unsafe { &mut *state }
}

// SAFETY, for every `no_mangle` below: nothing else is linked into the module, so no name clashes.

/// The shell copies the stored save here before [`start_game`], and polls it for changes afterwards.
#[unsafe(no_mangle)]
extern "C" fn get_save_address() -> *mut Save {
    &raw mut get_state().console.game.progress.save
}

#[unsafe(no_mangle)]
extern "C" fn get_save_word_count() -> usize {
    size_of::<Save>() / size_of::<i32>()
}

#[unsafe(no_mangle)]
extern "C" fn is_save_valid() -> bool {
    get_state().console.game.progress.save.is_valid()
}

#[unsafe(no_mangle)]
extern "C" fn start_game(seed: u32, reduced_motion: bool) {
    get_state().console.game.start(seed, reduced_motion);
}

#[unsafe(no_mangle)]
extern "C" fn set_buttons(mask: i32, pressed: i32) {
    get_state().console.controls.set_buttons(mask, pressed);
}

#[unsafe(no_mangle)]
extern "C" fn handle_pointer_event(id: i32, x: i32, y: i32, phase: PointerPhase, is_mouse: bool) {
    let position = Point::new(x, y);
    get_state().console.handle_pointer_event(PointerEvent { id, position, phase, is_mouse });
}

#[unsafe(no_mangle)]
extern "C" fn scroll_menu(delta: i32) {
    get_state().console.controls.pointer.scroll(delta);
}

#[unsafe(no_mangle)]
extern "C" fn release_inputs() {
    get_state().console.controls.release_inputs();
}

/// Runs the ticks due at `now`, in milliseconds. Returns the RGBA picture, or null if it is unchanged.
#[unsafe(no_mangle)]
extern "C" fn render_frame(now: u32, stick_x: i32, stick_y: i32, latency_ticks: i32) -> *const u32 {
    let console = &mut get_state().console;
    console.controls.stick = Point::new(stick_x, stick_y);
    console.controls.pending_input.latency_ticks = latency_ticks;
    if !console.run_due_ticks(now, Game::update) {
        return core::ptr::null();
    }
    console.draw_frame();
    console.canvas.rgba.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn is_awake() -> bool {
    get_state().console.is_awake()
}

/// Returns the next [`CHUNK_LENGTH`] samples, or null while the game is muted or asleep.
#[unsafe(no_mangle)]
extern "C" fn render_audio() -> *const f32 {
    let State { console, samples, synth } = get_state();
    if !console.is_audible() {
        return core::ptr::null();
    }
    synth.render(&console.game.tracker, samples, SAMPLE_RATE);
    samples.as_ptr()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
