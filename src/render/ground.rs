//! The ground, the walls and their decoration.

use super::context::layer;
use super::light::LightMap;
use super::{Canvas, DITHER_LEVELS, is_wall_visible};
use crate::glyphs::{Color, Sprite};
use crate::point::{PIXEL, Point};
use crate::sim::{Biome, Game, TILE, hash_word};
use bytemuck::Zeroable;

/// The lower rows of a wall's sprite are its front face, and the rest are its top.
const FACE_ROWS: i32 = 10;
const SHADOW_ROWS: i32 = 3;

/// A horizontal span of world pixels that are all ground, or all the same part of a wall.
#[derive(Clone, Copy, Zeroable)]
pub struct Surface {
    sprite: Sprite,
    /// Added to a pixel's x to get the sprite's column.
    column_offset: i32,
    sprite_row: i32,
    /// From each pixel to the pixel whose light it uses.
    light_offset: Point,
    shadow_darkness: i32,
    /// 1 on the top of a wall, and 0 elsewhere.
    rim_width: i32,
}

impl Surface {
    /// Whether this span can end before `pixel`: at a tile's edge, or beside the rim of a wall's top.
    #[inline(always)]
    pub fn can_end_before(&self, pixel: Point) -> bool {
        (pixel.x() + self.rim_width) & 15 <= 2 * self.rim_width
    }

    pub fn sample(game: &Game, biome: &Biome, pixel: Point) -> Self {
        let is_wall_at = |x, y| is_wall_visible(game, (pixel + Point::new(x, y)) * PIXEL);
        let mut surface = Self { sprite: biome.wall, sprite_row: pixel.y(), ..Self::zeroed() };
        if !is_wall_at(0, 0) {
            surface.sprite = biome.ground;
            // Each row of tiles is offset, so that their details do not line up.
            surface.column_offset = (pixel.y() >> 4) * 6;
            surface.shadow_darkness = i32::from(is_wall_at(0, -SHADOW_ROWS)) * DITHER_LEVELS;
        } else if is_wall_at(0, FACE_ROWS) {
            // The bright first row of the face continues around the top as its rim.
            surface.rim_width = 1;
            let is_interior = is_wall_at(-1, -1) && is_wall_at(1, -1);
            surface.sprite_row = if is_interior { pixel.y() & 3 } else { 16 - FACE_ROWS };
        } else {
            // A face uses the light of the ground in front of it.
            surface.light_offset = Point::new(0, FACE_ROWS);
        }
        surface
    }

    pub fn get_color(&self, pixel: Point) -> Color {
        self.sprite.get_pixel(pixel.x() + self.column_offset, self.sprite_row)
    }

    pub fn get_darkness(&self, light_map: &LightMap, pixel: Point) -> i32 {
        light_map.get_darkness(pixel + self.light_offset) + self.shadow_darkness
    }
}

impl Canvas {
    /// Scatters props along the foot of walls, and litter on any open tile.
    pub(super) fn draw_props(&mut self, game: &Game) {
        let (tiles, biome) = (&game.floor.tiles, game.progress.run.get_biome());
        for index in 0..13 * 13 {
            let offset = Point::new(index % 13 - 6, index / 13 - 6) * TILE;
            let center = game.floor.hero.position.snap_to_cell_center(TILE) + offset;
            let hash = hash_word(hash_word(center.to_bits()) >> 9) >> 16 & 0xff;
            let position = self.to_screen_position(center) + Point::new(hash % 7 - 3, hash % 5 - 4);
            self.context.reset_sorted_style(position);
            if tiles.is_wall(center) {
                continue;
            }
            if hash < 100 && tiles.is_wall(center - Point::new(0, TILE)) {
                self.context.squash = (game.floor.rhythm.beat_offset.abs() < 3).into();
                self.draw_sprite(biome.prop, position);
            } else if hash < 50 {
                self.context.set_flat_style(layer::GROUND);
                self.draw_sprite(biome.litter, position);
            }
        }
    }
}
