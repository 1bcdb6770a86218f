//! The sprites, colors and font that `build.rs` bakes from `glyphs/`.

use crate::table::{Table, new_table};
use bytemuck::{Contiguous, Zeroable};
use core::ffi::CStr;

include!(concat!(env!("OUT_DIR"), "/glyphs.rs"));

/// An index into [`PALETTE`]. Each color of `glyphs/palette.txt` is an associated constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct Color(i32);

impl Color {
    /// In a sprite, the first color of the palette means that the pixel is not drawn.
    pub const TRANSPARENT: Self = Self(0);

    /// `index` is in `0..16`.
    pub const fn from_index(index: i32) -> Self {
        Self(index)
    }

    pub const fn get_index(self) -> i32 {
        self.0
    }

    /// The next color down this color's ramp.
    pub fn get_darker(self) -> Self {
        Self(DARKER[self.0 as usize].into())
    }

    /// The bytes red, green, blue and 255, as a little-endian word.
    pub fn to_rgba(self) -> u32 {
        PALETTE[self.0 as usize]
    }
}

impl Sprite {
    /// # Panics
    /// If no sprite has this `index`.
    pub fn from_index(index: i32) -> Self {
        Self::from_integer(index).expect("sprite index out of range")
    }

    /// The color at (`x`, `y`) of the sprite's 16×16 cell, which tiles the plane.
    // It runs for every pixel, where a call costs more than the work.
    #[inline(always)]
    pub fn get_pixel(self, x: i32, y: i32) -> Color {
        // Only the left half of a symmetric sprite is stored, which packs smaller.
        let fold = i32::from(FOLDS[self as usize]);
        let x = (x & 15).min(fold - (x & 15)) & 15;
        Color(SHEET[(self as i32 * 256 + (y & 15) * 16 + x) as usize].into())
    }
}

/// NUL-terminated text in the characters of [`get_glyph_columns`], with `\n` between lines and `#`
/// as the placeholder for a number.
// The terminator lets the optimizer drop the slice's length from every call.
#[derive(Clone, Copy)]
pub struct Text(pub &'static [u8]);

impl Text {
    pub const fn new(text: &'static CStr) -> Self {
        Self(text.to_bytes_with_nul())
    }

    /// The text up to its terminator.
    pub fn as_str(self) -> &'static str {
        let text = CStr::from_bytes_until_nul(self.0).expect("text is NUL-terminated");
        text.to_str().expect("text is ASCII")
    }
}

/// The columns of a character from the left, five bits each, with the lowest bit at the top.
///
/// The font has capitals, digits and `+ - % ! . , / :`. Any other character is 0, a space.
pub fn get_glyph_columns(ascii: u8) -> u32 {
    LETTERS.get(usize::from(ascii).wrapping_sub(32)).map_or(0, |&columns| columns)
}
