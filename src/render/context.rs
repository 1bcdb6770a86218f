//! The state that applies to the next draw calls.

use crate::glyphs::Color;
use crate::point::Point;
use bytemuck::Zeroable;

/// Depths in the depth buffer. Each is even: an outline is drawn on it, and its fill one above.
pub mod layer {
    pub const GROUND: i32 = 2;
    pub const EXIT: i32 = 4;
    /// Above every sprite that is sorted by its row, and still darkened by the light.
    pub const OVERHEAD: i32 = EMISSIVE - 2;
    /// This layer and those above it ignore the light.
    pub const EMISSIVE: i32 = 512;
    /// Above strikes, so that they never hide a boss.
    pub const BOSS: i32 = EMISSIVE + 2;
    pub const HERO: i32 = EMISSIVE + 4;
    /// Only what damages the hero covers the hero.
    pub const PROJECTILE: i32 = HERO + 2;
    /// This layer and those above it are not dimmed by a menu.
    pub const HUD: i32 = EMISSIVE + 16;
}

/// An outline color that disables the outline.
const NO_OUTLINE: Color = Color::from_index(-1);

#[derive(Clone, Copy, Zeroable)]
pub struct DrawContext {
    pub layer: i32,
    pub outline: Color,
    /// Replaces every color of a sprite, unless it is [`Color::TRANSPARENT`].
    pub fill: Color,
    /// Sixteenths of the pixels that the dither discards.
    pub fade: i32,
    pub is_flipped: bool,
    /// Pixels by which a sprite is compressed vertically.
    pub squash: i32,
    /// The size of a font pixel, minus one.
    pub zoom: i32,
    /// Whether text is positioned by the center of each line instead of its left end.
    pub is_centered: bool,
}

impl DrawContext {
    /// Restores the default style, on `layer`.
    pub fn reset_style(&mut self, layer: i32) {
        *self = Self { layer, outline: Color::INK, ..Self::zeroed() };
    }

    /// Restores the default style for a sprite at `screen_position`, so that lower ones are in front.
    pub fn reset_sorted_style(&mut self, screen_position: Point) {
        self.reset_style(2 * screen_position.y() + 64);
    }

    /// Draws on `layer`, without an outline.
    pub fn set_flat_style(&mut self, layer: i32) {
        self.layer = layer;
        self.outline = NO_OUTLINE;
    }

    pub fn has_outline(&self) -> bool {
        self.outline != NO_OUTLINE
    }
}
