//! The heads-up display: health, fuel, experience, the streak, hints and notifications.

use super::context::layer;
use super::{CENTER, Canvas, PAUSE_BUTTON_CENTER};

use crate::glyphs::{Color, Sprite, Text};
use crate::point::Point;
use crate::sim::{Game, Kind, MAX_STREAK, STREAK_DAMAGE_PERCENT};

pub fn get_rarity_color(rarity: i32) -> Color {
    match rarity {
        1 => Color::SILVER,
        2 => Color::BLUE,
        _ => Color::ORANGE,
    }
}

impl Canvas {
    /// Adds the touch stick to the next frame, at `offset` from the picture's center, with its knob
    /// at `knob_offset` from there.
    pub fn draw_touch_stick(&mut self, offset: Point, knob_offset: Point) {
        self.context.reset_style(layer::HUD + 2);
        self.draw_ray(CENTER + offset, knob_offset, 0, Color::GREY);
        self.draw_rectangle(CENTER + offset + knob_offset - Point::new(2, 2), 5, 5, Color::GREY);
    }

    /// Draws the part of the HUD that stays visible in menus.
    pub(super) fn draw_status(&mut self, game: &Game) {
        let (floor, progress, run) = (&game.floor, &game.progress, &game.progress.run);
        self.draw_gauge(
            Point::ZERO,
            160,
            run.experience,
            run.get_required_experience(),
            Color::BLUE,
        );
        for index in 0..progress.get_max_health() {
            self.context.fill = if index < run.health { Color::TRANSPARENT } else { Color::SLATE };
            self.draw_sprite(Sprite::Heart, Point::new(6 + 8 * index, 7));
        }
        self.context.fill = Color::TRANSPARENT;
        self.draw_sprite(Sprite::Lantern, Point::new(6, 16));
        // The warning blinks with the beat: a steady outline would look like a full gauge.
        if floor.get_fuel(8) <= 1 && floor.rhythm.beat_offset < 0 {
            self.context.outline = Color::HURT;
        }
        self.draw_gauge(Point::new(11, 16), 32, floor.get_fuel(32), 32, Color::YELLOW);
        self.context.outline = Color::INK;
        if run.depth == 0 {
            self.draw_text(
                Point::new(124, 14),
                Color::YELLOW,
                Text::new(c"# GOLD"),
                progress.save.banked_gold,
            );
        } else {
            self.draw_text(Point::new(128, 14), Color::SILVER, Text::new(c"FLOOR #"), run.depth);
        }
    }

    /// Draws the part of the HUD that is visible only during play.
    pub(super) fn draw_play_hud(&mut self, game: &Game) {
        let floor = &game.floor;
        self.draw_rectangle(PAUSE_BUTTON_CENTER + Point::new(-3, -2), 2, 5, Color::SILVER);
        self.draw_rectangle(PAUSE_BUTTON_CENTER + Point::new(1, -2), 2, 5, Color::SILVER);
        let streak = floor.get_streak();
        if streak > 0 {
            let (color, text) = match streak {
                MAX_STREAK => (Color::YELLOW, c"FULL STREAK!"),
                _ => (Color::WHITE, c"STREAK +#% DAMAGE"),
            };
            self.draw_text(
                Point::new(46, 14),
                color,
                Text::new(text),
                STREAK_DAMAGE_PERCENT * streak,
            );
        }
        let message = if floor.tick_count < floor.notification.end_tick {
            floor.notification.kind
        } else if floor.is_prelude && !floor.hero.has_walked() {
            Kind::from_index(Kind::KeyboardWalk as i32 + self.device_index)
        } else if floor.awaits_dash {
            Kind::from_index(Kind::KeyboardDash as i32 + self.device_index)
        } else if floor.is_prelude {
            Kind::Brazier
        } else {
            Kind::Nothing
        };
        self.context.is_centered = true;
        self.draw_text(
            Point::new(80, 143),
            Color::WHITE,
            message.get_description(),
            floor.notification.number,
        );
    }
}
