//! Draws lines and labels over a rendered frame.

use std::iter;
use thirteen_below::devtools::image::get_text_columns;
use thirteen_below::glyphs::Color;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::render::{Canvas, SIZE};

/// The distance between two rows of labels, in pixels.
pub const LINE_HEIGHT: i32 = 6;
/// The first row of a panel, below the game's HUD.
pub const PANEL_TOP: i32 = 24;

/// A message for the bottom of the screen, and its color.
pub type Status = (Color, String);

/// Positions are in screen pixels. Drawing is clipped.
pub struct Overlay<'a> {
    pub canvas: &'a mut Canvas,
}

impl Overlay<'_> {
    pub fn draw_pixel(&mut self, position: Point, color: Color) {
        let (x, y) = (position.x(), position.y());
        if (0..SIZE).contains(&x) && (0..SIZE).contains(&y) {
            self.canvas.rgba[(y * SIZE + x) as usize] = color.to_rgba();
        }
    }

    pub fn draw_line(&mut self, start: Point, end: Point, color: Color) {
        let offset = end - start;
        let step_count = offset.x().abs().max(offset.y().abs());
        for step in 0..=step_count {
            self.draw_pixel(start + offset.scale_by(step, step_count), color);
        }
    }

    /// `center` and `radius` are in world units.
    pub fn draw_world_circle(&mut self, center: Point, radius: i32, color: Color) {
        let (center, radius) = (self.canvas.to_screen_position(center), radius / PIXEL);
        if center.get_length() > 2 * SIZE + radius {
            return;
        }
        for x in -radius..=radius {
            let y = (radius * radius + radius / 2 - x * x).isqrt();
            for (offset_x, offset_y) in [(x, y), (x, -y), (y, x), (-y, x)] {
                self.draw_pixel(center + Point::new(offset_x, offset_y), color);
            }
        }
    }

    /// Draws `text` on a dark background.
    pub fn draw_label(&mut self, top_left: Point, color: Color, text: &str) {
        for (x, column) in (0..).zip(iter::once(0).chain(get_text_columns(text))) {
            for y in 0..=LINE_HEIGHT {
                let is_set = (column << 1) >> y & 1 != 0;
                let pixel_color = if is_set { color } else { Color::INK };
                self.draw_pixel(top_left + Point::new(x, y), pixel_color);
            }
        }
    }

    /// Draws `text` at the bottom of the screen, word-wrapped.
    pub fn draw_message(&mut self, color: Color, text: &str) {
        for (row, line) in (1..).zip(text.lines().flat_map(wrap_text).rev()) {
            // The padding extends the background across the screen.
            let padded_line = format!("{line:width$}", width = SIZE as usize);
            self.draw_label(Point::new(0, SIZE - 1 - row * LINE_HEIGHT), color, &padded_line);
        }
    }
}

pub fn measure_label(text: &str) -> i32 {
    get_text_columns(text).count() as i32 + 1
}

/// Splits `text` at spaces into lines that fit the screen's width.
fn wrap_text(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if measure_label(&format!("{line} {word}")) <= SIZE => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
