//! Text and numbers.

use super::{Canvas, SIZE};
use crate::glyphs::{Color, Text, get_glyph_columns};
use crate::point::Point;

const LINE_HEIGHT: i32 = 8;

impl Canvas {
    /// Draws the lines of `text` downward from `position`, with `number` in place of each `#`.
    pub(super) fn draw_text(&mut self, mut position: Point, color: Color, text: Text, number: i32) {
        let mut start = 0;
        loop {
            // A line is measured by drawing it above the picture.
            let width = self.draw_line(Point::new(0, -SIZE), color, text, start, number).x();
            let offset = Point::new(width / 2 * i32::from(self.context.is_centered), 0);
            // A dark plate keeps small text legible on any background. Headings get a negative height.
            self.draw_rectangle(
                position - offset,
                width - 1,
                5 - 9 * self.context.zoom,
                Color::INK,
            );
            self.draw_line(position - offset, color, text, start, number);
            while text.0[start] != b'\n' {
                if text.0[start] == 0 {
                    return;
                }
                start += 1;
            }
            start += 1;
            position += Point::new(0, LINE_HEIGHT);
        }
    }

    /// Draws the line of `text` that begins at `index`, and returns the position after it.
    fn draw_line(
        &mut self,
        mut position: Point,
        color: Color,
        text: Text,
        mut index: usize,
        number: i32,
    ) -> Point {
        while text.0[index] >= b' ' {
            position = match text.0[index] {
                b'#' => self.draw_number(position, color, number),
                ascii => self.draw_glyph(position, color, ascii),
            };
            index += 1;
        }
        position
    }

    /// Draws a non-negative `number`, and returns the position after it.
    pub(super) fn draw_number(&mut self, mut position: Point, color: Color, number: i32) -> Point {
        if number > 9 {
            position = self.draw_number(position, color, number / 10);
        }
        self.draw_glyph(position, color, b'0' + (number as u32 % 10) as u8)
    }

    /// Draws one character, and returns the position after it.
    fn draw_glyph(&mut self, mut position: Point, color: Color, ascii: u8) -> Point {
        let (mut columns, size) = (get_glyph_columns(ascii), self.context.zoom + 1);
        loop {
            for y in 0..5 {
                if columns & 1 != 0 {
                    // The lower rows of the largest text use the preceding palette entry.
                    let color = Color::from_index(color.get_index() - y * size / 12);
                    self.draw_rectangle(position + Point::new(0, y * size), size, size, color);
                }
                columns >>= 1;
            }
            position += Point::new(size, 0);
            if columns == 0 {
                return position + Point::new(size + i32::from(ascii == b' '), 0);
            }
        }
    }
}
