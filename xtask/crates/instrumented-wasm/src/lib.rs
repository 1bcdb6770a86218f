//! The core, compiled like the entry, with exports for a checksum and the benchmark's scenes.
//!
//! `Game` has the same layout in both modules, so `xtask/crates/tools/js/wasm-loader.js` copies its
//! bytes between their memories. The entry's own exports are linked too, and stay unused.

#![no_std]
#![cfg(target_arch = "wasm32")]
#![allow(unsafe_code)]

use core::mem::offset_of;
use thirteen_below::console::Console;
use thirteen_below::devtools::scene::{self, CrowdShape};
use thirteen_below::sim::Game;

static mut GAME: Game = bytemuck::zeroed();

fn get_game() -> &'static mut Game {
    let game = &raw mut GAME;
    // SAFETY: The module has one thread and no imports, so no export runs inside another. Each
    // takes this reference once, and it ends with the call.
    unsafe { &mut *game }
}

// SAFETY, for every `no_mangle` below: the core exports no symbol with any of these names.

#[unsafe(no_mangle)]
extern "C" fn get_game_address() -> *mut Game {
    get_game()
}

#[unsafe(no_mangle)]
extern "C" fn get_game_size() -> usize {
    size_of::<Game>()
}

#[unsafe(no_mangle)]
extern "C" fn get_save_offset() -> usize {
    offset_of!(Game, progress.save)
}

#[unsafe(no_mangle)]
extern "C" fn get_save_offset_from_input() -> usize {
    offset_of!(Console, game.progress.save) - offset_of!(Console, controls.pending_input)
}

#[unsafe(no_mangle)]
extern "C" fn compute_checksum() -> u32 {
    get_game().get_checksum()
}

#[unsafe(no_mangle)]
extern "C" fn release_partner() {
    get_game().release_partner();
}

#[unsafe(no_mangle)]
extern "C" fn set_up_crowd(seed: u32, count: usize, shape_index: usize) {
    scene::set_up_crowd(get_game(), seed, count, CrowdShape::ALL[shape_index]);
}

#[unsafe(no_mangle)]
extern "C" fn set_up_fight(seed: u32, depth: i32) {
    scene::set_up_fight(get_game(), seed, depth);
}

#[unsafe(no_mangle)]
extern "C" fn update_crowd() {
    get_game().update(scene::get_crowd_input());
}
