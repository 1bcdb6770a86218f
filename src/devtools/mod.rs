//! Support for the tests, the tools and the native shell. None of it is compiled into the entry.
//!
//! [`bot`] and [`scene`] also build for wasm, without `std`.

pub mod bot;
#[cfg(not(target_arch = "wasm32"))]
pub mod image;
#[cfg(not(target_arch = "wasm32"))]
pub mod mix;
#[cfg(not(target_arch = "wasm32"))]
pub mod names;
#[cfg(not(target_arch = "wasm32"))]
pub mod replay;
pub mod scene;

use crate::point::PIXEL;
use crate::render::SIZE;
use crate::sim::{Entity, Game};

/// Whether `entity` is inside the viewport, lit or not: an unlit monster still shows its eyes.
pub fn is_on_screen(game: &Game, entity: &Entity) -> bool {
    let offset = entity.position - game.floor.hero.position;
    offset.x().abs().max(offset.y().abs()) < SIZE / 2 * PIXEL
}
