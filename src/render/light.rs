//! The light level of each part of the picture, computed by casting rays that walls attenuate.

use super::is_wall_visible;
use crate::point::{PIXEL, Point};
use crate::sim::Game;
use bytemuck::Zeroable;

/// Light loses one level per pixel. At this level and above, colors are not darkened.
const FULL_BRIGHTNESS: i32 = 32;
/// Lights per frame, starting with the lantern. Further lights are ignored.
pub const MAX_LIGHTS: i32 = 16;
/// In world units.
const CELL_SIZE: i32 = 2 * PIXEL;
/// The grid wraps, at a distance far beyond the radius of any visible light.
const CELL_COUNT: usize = 256 * 256;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct LightMap {
    pub light_count: i32,
    levels: [u8; CELL_COUNT],
}

impl LightMap {
    pub fn clear(&mut self) {
        bytemuck::write_zeroes(self);
    }

    /// The number of levels by which a world `pixel` is below full brightness.
    // It runs for every pixel, where a call costs more than the work.
    #[inline(always)]
    pub fn get_darkness(&self, pixel: Point) -> i32 {
        (FULL_BRIGHTNESS - i32::from(self.levels[get_cell_index(pixel * PIXEL)])).max(0)
    }

    /// Adds a light at the world position `origin` that reaches zero after `radius` pixels.
    pub fn add_light(&mut self, game: &Game, origin: Point, radius: i32) {
        self.light_count += 1;
        // Rays aim at points along the sides of a square, and end less than one cell apart.
        let mut side_offset = -CELL_SIZE;
        while side_offset < CELL_SIZE && self.light_count <= MAX_LIGHTS {
            let mut step = Point::new(side_offset, CELL_SIZE);
            let step_length = step.get_length();
            for _ in 0..4 {
                step = step.get_perpendicular();
                let (mut position, mut remaining) = (origin, radius * PIXEL);
                while remaining > 0 {
                    let level = &mut self.levels[get_cell_index(position)];
                    *level = (*level).max((remaining / PIXEL) as u8);
                    // A ray lights the top of a wall, and ends within that tile.
                    if is_wall_visible(game, position) {
                        remaining = remaining.min((FULL_BRIGHTNESS + 18) * PIXEL) - 2 * step_length;
                    }
                    remaining -= step_length;
                    position += step;
                }
            }
            side_offset += 128 / radius.clamp(1, 128);
        }
    }
}

fn get_cell_index(position: Point) -> usize {
    let bits = position.to_bits() as usize;
    (bits >> 6 & 0xff) | (bits >> 14 & 0xff00)
}
