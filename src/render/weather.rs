//! Rain, spores, bubbles and cinders. They are visible only where there is light.

use super::context::layer;
use super::{Canvas, get_wave};
use crate::glyphs::Color;
use crate::point::Point;
use crate::sim::{Game, Screen};

const PARTICLE_COUNT: i32 = 85;

impl Canvas {
    pub(super) fn draw_weather(&mut self, game: &Game) {
        let biome = game.progress.run.get_biome();
        let (tick, speed) = (game.floor.rhythm.animation_time, i32::from(biome.weather_speed));
        self.context.set_flat_style(layer::OVERHEAD);
        for index in 0..PARTICLE_COUNT {
            // Particles are anchored to the world, in a pattern that repeats every 256 pixels.
            let x = index * 3 + get_wave(tick + index * 40, 4);
            let y = (index * index * 13 + tick * speed / 8) & 255;
            let position = Point::new(x, y) - self.camera;
            let corner = Point::new(position.x() & 255, position.y() & 255);
            if game.screen == Screen::Won || game.floor.is_celebrating {
                // Confetti, in the upper half of the palette.
                self.context.layer = layer::HUD;
                self.draw_rectangle(corner, 2, 2, Color::from_index(index & 7 | 8));
            }
            // A fast particle is drawn as a streak.
            self.draw_rectangle(corner, 1, 1 + speed / 6, biome.weather_color);
        }
    }
}
