//! Dots, sprites, rings, rectangles and lines. Positions are pixels of the picture.

use super::context::{DrawContext, layer};
use super::{BUFFER_MARGIN, BUFFER_WIDTH, Canvas, get_dither_threshold, get_wave};
use crate::glyphs::{Color, Sprite};
use crate::point::Point;

/// The index of `position` in the depth buffer, if it is within 256 pixels of the picture's corner.
fn get_buffer_index(position: Point) -> Option<usize> {
    let bits = position.to_bits() as usize;
    (bits & 0xff00_ff00 == 0).then_some(BUFFER_MARGIN + (bits >> 16) * BUFFER_WIDTH + (bits & 0xff))
}

impl Canvas {
    /// Writes `fragment` at `index` of the depth buffer, unless a higher layer is there.
    fn write_fragment(&mut self, index: usize, fragment: i32) {
        if self.depth_buffer[index] <= fragment | 15 {
            self.depth_buffer[index] = fragment;
        }
    }

    /// One pixel, with its outline one layer behind it.
    pub(super) fn draw_dot(&mut self, position: Point, color: Color) {
        let DrawContext { layer, outline, fade, .. } = self.context;
        if let Some(index) = get_buffer_index(position)
            && get_dither_threshold(position) >= fade
        {
            self.write_fragment(index, (layer + 1) * 16 + color.get_index());
            if self.context.has_outline() {
                let fragment = layer * 16 + outline.get_index();
                self.write_fragment(index - 1, fragment);
                self.write_fragment(index + 1, fragment);
                self.write_fragment(index - BUFFER_WIDTH, fragment);
                self.write_fragment(index + BUFFER_WIDTH, fragment);
            }
        }
    }

    pub(super) fn draw_sprite(&mut self, sprite: Sprite, center: Point) {
        let DrawContext { fill, is_flipped, squash, .. } = self.context;
        for y in 0..16 {
            for x in 0..16 {
                let color = sprite.get_pixel(if is_flipped { 15 - x } else { x }, y);
                if color != Color::TRANSPARENT {
                    let offset = Point::new(x - 8, y - 8 + (15 - y) * squash / 12);
                    let color = if fill == Color::TRANSPARENT { color } else { fill };
                    self.draw_dot(center + offset, color);
                }
            }
        }
    }

    /// A thin ring, which is a disc at the smallest radii.
    pub(super) fn draw_ring(&mut self, center: Point, radius: i32, color: Color) {
        for y in -radius..radius + 1 {
            for x in -radius..radius + 1 {
                let depth = radius * radius + radius / 2 - x * x - y * y;
                if depth >= 0 && depth < 2 * radius + 1 {
                    self.draw_dot(center + Point::new(x, y), color);
                }
            }
        }
    }

    pub(super) fn draw_rectangle(&mut self, corner: Point, width: i32, height: i32, color: Color) {
        for y in 0..height {
            for x in 0..width {
                self.draw_dot(corner + Point::new(x, y), color);
            }
        }
    }

    /// A line from `start` along `vector`, displaced sideways by a sine of `amplitude`.
    pub(super) fn draw_ray(&mut self, start: Point, vector: Point, amplitude: i32, color: Color) {
        for distance in 0..vector.get_length() {
            let offset = vector.get_perpendicular().with_length(get_wave(distance * 24, amplitude));
            self.draw_dot(start + vector.with_length(distance) + offset, color);
        }
    }

    /// A horizontal bar, filled to `value` out of `maximum`.
    pub(super) fn draw_gauge(
        &mut self,
        corner: Point,
        width: i32,
        value: i32,
        maximum: i32,
        color: Color,
    ) {
        self.draw_rectangle(corner, width, 2, Color::SLATE);
        self.draw_rectangle(corner, (width * value / maximum.max(1)).min(width), 2, color);
    }

    /// The shadow of a body of this `radius`.
    pub(super) fn draw_shadow(&mut self, center: Point, radius: i32) {
        self.context.reset_style(layer::GROUND);
        self.context.outline = Color::NIGHT;
        self.draw_rectangle(center + Point::new(-radius, radius - 2), 2 * radius, 2, Color::NIGHT);
    }
}
