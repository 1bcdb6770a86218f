//! Palette-indexed images with text and PNG output, for the tools and the golden-frame tests.

use crate::glyphs::{PALETTE, get_glyph_columns};
use crate::render::{Canvas, SIZE};
use std::prelude::rust_2024::*;
use std::{io, iter, vec};

/// The height of a letter, in pixels.
pub const FONT_HEIGHT: usize = 5;
/// The game's font has no `#`, which chord names need. This is one in the font's encoding.
const SHARP_SIGN: u32 = 0b01010_11111_01010_11111_01010;

/// Returns the pixel columns of `text` in the game's font, as bit masks with bit 0 at the top.
/// A blank column follows each letter.
pub fn get_text_columns(text: &str) -> impl Iterator<Item = u32> {
    text.bytes().flat_map(|ascii| {
        let bits =
            if ascii == b'#' { SHARP_SIGN } else { get_glyph_columns(ascii.to_ascii_uppercase()) };
        let width = (bits.bit_width() as usize).div_ceil(FONT_HEIGHT).max(1);
        let mask = (1 << FONT_HEIGHT) - 1;
        (0..width).map(move |column| bits >> (FONT_HEIGHT * column) & mask).chain([0])
    })
}

/// The game's palette as consecutive red, green and blue bytes.
pub fn get_rgb_palette() -> Vec<u8> {
    PALETTE.iter().flat_map(|rgba| rgba.to_le_bytes().into_iter().take(3)).collect()
}

/// Indices into the game's palette, in row-major order.
#[derive(Clone, PartialEq, Eq)]
pub struct IndexedImage {
    pub width: usize,
    pub pixels: Vec<u8>,
}

impl IndexedImage {
    /// An image filled with color 0.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![0; width * height] }
    }

    /// The frame that `canvas` last rendered.
    pub fn from_canvas(canvas: &Canvas) -> Self {
        let find_index = |rgba| PALETTE.iter().position(|entry| entry == rgba);
        let indices = canvas
            .rgba
            .iter()
            .map(|rgba| find_index(rgba).expect("the canvas holds only palette colors") as u8);
        Self { width: SIZE as usize, pixels: indices.collect() }
    }

    pub fn get_height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Fills a rectangle, clipped to the image.
    pub fn fill_rect(&mut self, left: usize, top: usize, width: usize, height: usize, color: u8) {
        for row in self.pixels.chunks_mut(self.width).skip(top).take(height) {
            row.iter_mut().skip(left).take(width).for_each(|pixel| *pixel = color);
        }
    }

    /// Draws `text` from its top left corner, with each font pixel `scale` pixels wide.
    pub fn draw_text(&mut self, left: usize, top: usize, text: &str, scale: usize, color: u8) {
        for (x, column) in get_text_columns(text).enumerate() {
            for y in (0..FONT_HEIGHT).filter(|y| column >> y & 1 != 0) {
                self.fill_rect(left + x * scale, top + y * scale, scale, scale, color);
            }
        }
    }

    /// Nearest-neighbor enlargement by an integer `scale`.
    pub fn upscale(&self, scale: usize) -> Self {
        let rows = self.pixels.chunks(self.width).flat_map(|row| {
            let row: Vec<_> = row.iter().flat_map(|&pixel| iter::repeat_n(pixel, scale)).collect();
            row.repeat(scale)
        });
        Self { width: self.width * scale, pixels: rows.collect() }
    }

    pub fn encode_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut bytes, self.width as u32, self.get_height() as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(get_rgb_palette());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}
