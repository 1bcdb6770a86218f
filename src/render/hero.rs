//! A hero, its lantern, its beat ring and its dash.

use super::context::layer;
use super::{Canvas, get_wave};
use crate::glyphs::{Color, Sprite, Text};
use crate::point::{PIXEL, Point};
use crate::sim::{DASH_WINDOW_TICKS, Game, HURT_TICKS, Hero, Screen};

impl Canvas {
    pub(super) fn draw_hero(&mut self, game: &Game, hero: &Hero, sprite: Sprite) {
        let floor = &game.floor;
        let position = self.to_screen_position(hero.position);
        let beat_offset = floor.rhythm.beat_offset;
        // The light pulses on the beat. The margin half lights a monster at the lantern's radius.
        let margin = 18 - beat_offset.abs() / 3;
        self.light_map.add_light(game, hero.position, floor.get_light_radius() / PIXEL + margin);

        let stride =
            if hero.velocity == Point::ZERO { 0 } else { get_wave(floor.tick_count * 14, 1) };
        let facing = if hero.facing.x() < 0 { -1 } else { 1 };
        self.draw_shadow(position + Point::new(0, 2), 5);
        self.context.reset_style(layer::HERO);
        if game.screen == Screen::Play && beat_offset < DASH_WINDOW_TICKS {
            // The ring closes on the hero, and is white while a press would dash.
            let color = if beat_offset > -DASH_WINDOW_TICKS { Color::WHITE } else { Color::GREY };
            self.draw_ring(position, 9 - beat_offset.min(0) / 2, color);
        }
        if hero.cooldown_ticks > hero.dash_ticks {
            let text = Text::new(if hero.press_offset < 0 { c"EARLY" } else { c"LATE" });
            self.draw_text(position + Point::new(-8, -20), Color::SILVER, text, 0);
        }
        if floor.hurt_ticks > 0 {
            // The halves of the lost heart drift apart.
            let age = HURT_TICKS - floor.hurt_ticks;
            for side in [-1, 1] {
                self.context.is_flipped = side > 0;
                self.draw_sprite(
                    Sprite::HalfHeart,
                    position + Point::new(side * (age + 8) / 6, -16),
                );
            }
            if age < HURT_TICKS / 2 {
                self.context.fill = Color::HURT;
            }
        }
        self.context.is_flipped = facing < 0;
        // A dash or a hop leaves the ground.
        let position = position - Point::new(0, hero.burst_ticks / 2);
        self.draw_rectangle(position + Point::new(-3, 3), 2, 3 + stride, Color::RUST);
        self.draw_rectangle(position + Point::new(1, 3), 2, 3 - stride, Color::RUST);
        self.draw_sprite(sprite, position + Point::new(0, -2 - stride.abs()));
        self.draw_sprite(Sprite::Lantern, position + Point::new(7 * facing + stride, 1));
        // The trail of a dash.
        self.context.set_flat_style(layer::EMISSIVE);
        self.context.fill = Color::BLUE;
        for index in 1..hero.dash_ticks / 3 + 1 {
            self.context.fade = 4 + 3 * index;
            self.draw_sprite(sprite, position - hero.facing.with_length(8 * index));
        }
    }
}
