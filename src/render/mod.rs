//! Renders a [`Game`] to pixels. Rendering reads the simulation and never writes it.

mod band;
mod context;
mod entities;
mod ground;
mod hero;
mod hud;
mod items;
mod light;
mod map;
mod menu;
mod monsters;
mod primitives;
mod screens;
mod text;
mod weather;

use crate::glyphs::{Color, Sprite};
use crate::point::{PIXEL, Point, SINE_AMPLITUDE, get_sine};
use crate::sim::{Game, Screen};
use bytemuck::Zeroable;
use context::{DrawContext, layer};
use ground::Surface;
use light::LightMap;

/// Pixels along each side of the picture.
pub const SIZE: i32 = 160;
const PIXEL_COUNT: usize = (SIZE * SIZE) as usize;
/// The depth buffer is larger than the picture, so that an outline needs no clipping and never wraps.
const BUFFER_WIDTH: usize = 512;
const BUFFER_MARGIN: usize = BUFFER_WIDTH;
/// Sixteen colors for each step of darkness that light, shadow, dimming and dither can add up to.
const SHADE_COUNT: usize = 16 * 8;
/// The hero's position in the picture.
const CENTER: Point = Point::new(SIZE / 2, SIZE / 2);
pub const PAUSE_BUTTON_CENTER: Point = Point::new(153, 7);
/// The number of dither thresholds, and so of darkness levels per step down a color's ramp.
const DITHER_LEVELS: i32 = 16;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Canvas {
    /// The [`Device`](crate::input::Device) that the hints speak of.
    pub device_index: i32,
    context: DrawContext,
    /// The world pixel at the picture's top left.
    camera: Point,
    /// The RGBA value of each color after `n` steps down its ramp, at `16 n` plus its index.
    shades: [u32; SHADE_COUNT],
    light_map: LightMap,
    /// Each pixel's layer times 16 plus its color index, or 0 where the ground shows.
    depth_buffer: [i32; BUFFER_WIDTH * 256 + 2 * BUFFER_MARGIN],
    /// The finished picture, as the bytes R, G, B, A.
    pub rgba: [u32; PIXEL_COUNT],
}

impl Canvas {
    pub fn draw_frame(&mut self, game: &Game) {
        let (floor, save) = (&game.floor, &game.progress.save);
        self.camera = floor.hero.position.scale_by(1, PIXEL) - CENTER;
        let is_shaking = game.screen == Screen::Play && floor.tick_count < floor.shake_until;
        if is_shaking && save.shake_disabled == 0 {
            self.camera += Point::new(2, 0).rotate_by(floor.tick_count * 97);
        }
        self.light_map.clear();
        self.draw_hero(game, &floor.hero, Sprite::Hero);
        if is_parade(game) {
            self.draw_parade(game);
        } else {
            if save.duet_enabled != 0 {
                self.draw_hero(game, &floor.partner, Sprite::Partner);
            }
            self.draw_band(game);
            self.draw_entities(game);
        }
        self.draw_weather(game);
        self.draw_screen(game);
        self.update_shades();
        self.resolve_palette(game);
    }

    /// Converts a world position to a pixel of the picture.
    pub fn to_screen_position(&self, position: Point) -> Point {
        position.scale_by(1, PIXEL) - self.camera
    }

    /// The number of lights in view in the last frame, and the maximum that are rendered.
    pub fn get_light_usage(&self) -> (i32, i32) {
        (self.light_map.light_count, light::MAX_LIGHTS)
    }

    /// Fills [`Self::shades`]. It runs on every frame, because the lab can replace the palette.
    fn update_shades(&mut self) {
        for (index, shade) in self.shades.iter_mut().enumerate() {
            let mut color = Color::from_index(index as i32 & 15);
            for _ in 0..index / 16 {
                color = color.get_darker();
            }
            *shade = color.to_rgba();
        }
    }

    /// Composites the depth buffer over the ground, applies the light, and looks up the colors.
    fn resolve_palette(&mut self, game: &Game) {
        // The world is dimmed behind a menu. It fades in after one, and from black on a new floor.
        let dimming = match game.screen {
            Screen::Play | Screen::Title | Screen::Won => {
                let fade_in = 2 * game.screen_age + game.floor.tick_count.min(DITHER_LEVELS);
                (2 * DITHER_LEVELS - fade_in).max(0)
            }
            _ => (2 * game.screen_age).min(2 * DITHER_LEVELS),
        };
        let biome = game.progress.run.get_biome();
        let (mut surface, mut index) = (Surface::zeroed(), 0);
        for row in 0..SIZE {
            for column in 0..SIZE {
                let pixel = Point::new(column, row) + self.camera;
                if column == 0 || surface.can_end_before(pixel) {
                    surface = Surface::sample(game, biome, pixel);
                }
                let buffer_index = BUFFER_MARGIN + row as usize * BUFFER_WIDTH + column as usize;
                let fragment = core::mem::take(&mut self.depth_buffer[buffer_index]);
                let (mut color, mut darkness) = (Color::from_index(fragment & 15), 0);
                if fragment == 0 {
                    color = surface.get_color(pixel);
                    darkness = surface.get_darkness(&self.light_map, pixel);
                } else if fragment < layer::EMISSIVE * 16 {
                    // Unlit walls stay faintly visible, but unlit sprites do not.
                    darkness = self.light_map.get_darkness(pixel);
                    darkness += darkness * darkness / 64;
                }
                if fragment < layer::HUD * 16 {
                    darkness += dimming;
                }
                // The dither is anchored to the world, so that it does not crawl with the camera.
                darkness += get_dither_threshold(pixel);
                let shade_index = darkness & -DITHER_LEVELS | color.get_index();
                self.rgba[index] = self.shades[shade_index as usize];
                index += 1;
            }
        }
    }
}

/// Whether the title or the ending shows the instruments and monsters on open ground, in place of the floor.
fn is_parade(game: &Game) -> bool {
    game.screen == Screen::Title && !game.floor.has_ticked() || game.screen == Screen::Won
}

/// Whether a wall is rendered at this world `position`.
fn is_wall_visible(game: &Game, position: Point) -> bool {
    game.floor.tiles.is_wall(position) && !is_parade(game)
}

/// The threshold of `pixel` in a 4×4 Bayer matrix, in `0..DITHER_LEVELS`.
// It runs for every pixel, where a call costs more than the work.
#[inline(always)]
fn get_dither_threshold(pixel: Point) -> i32 {
    static BAYER_MATRIX: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
    let bits = pixel.to_bits() as usize;
    BAYER_MATRIX[bits & 3 | bits >> 14 & 12].into()
}

/// A sine of `angle`, rounded to an integer in `-amplitude..=amplitude`.
fn get_wave(angle: i32, amplitude: i32) -> i32 {
    (get_sine(angle) * amplitude + SINE_AMPLITUDE / 2) >> SINE_AMPLITUDE.ilog2()
}
