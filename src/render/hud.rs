//! The heads-up display: health, fuel, experience, the streak, the minimap and notifications.

use super::context::layer;
use super::{CENTER, Canvas, PAUSE_BUTTON_CENTER};

use crate::glyphs::{Color, Sprite, Text};
use crate::point::Point;
use crate::sim::{Game, Group, TILE, Tile};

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
        self.context.reset_style(layer::HUD);
        self.draw_ring(CENTER + offset, 12, Color::GREY);
        self.draw_ring(CENTER + offset + knob_offset, 4, Color::WHITE);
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
                Point::new(96, 14),
                Color::YELLOW,
                Text::new(c"# GOLD"),
                progress.save.banked_gold,
            );
        } else {
            self.draw_text(Point::new(96, 14), Color::SILVER, Text::new(c"FLOOR #"), run.depth);
        }
    }

    /// Draws the part of the HUD that is visible only during play.
    pub(super) fn draw_play_hud(&mut self, game: &Game) {
        let floor = &game.floor;
        self.draw_minimap(game, floor.hero.position, Point::new(147, 15), 11);
        self.draw_rectangle(PAUSE_BUTTON_CENTER + Point::new(-3, -2), 2, 5, Color::SILVER);
        self.draw_rectangle(PAUSE_BUTTON_CENTER + Point::new(1, -2), 2, 5, Color::SILVER);
        for index in 0..floor.get_streak() {
            self.draw_sprite(Sprite::Note, Point::new(48 + 6 * index, 16));
        }
        if floor.tick_count < floor.notification.end_tick {
            self.context.set_flat_style(layer::HUD);
            self.draw_rectangle(Point::new(0, 143), 160, 17, Color::NIGHT);
            self.context.is_centered = true;
            let text = floor.notification.kind.get_description();
            self.draw_text(Point::new(80, 145), Color::WHITE, text, floor.notification.number);
        } else {
            self.draw_items(game, Group::Instrument.get_range(), Point::new(9, 151));
        }
    }

    /// Draws the seen tiles within `radius` tiles of `world_center`, one pixel each, around
    /// `screen_center`. Marks the hero, the objective and the seen fixtures.
    pub(super) fn draw_minimap(
        &mut self,
        game: &Game,
        world_center: Point,
        screen_center: Point,
        radius: i32,
    ) {
        let floor = &game.floor;
        for y in -radius..radius + 1 {
            for x in -radius..radius + 1 {
                let offset = Point::new(x, y);
                if floor.tiles.get_tile(world_center + offset * TILE) == Tile::Seen {
                    self.draw_dot(screen_center + offset, Color::SLATE);
                }
            }
        }
        let mut draw_marker = |position: Point, color| {
            // A marker outside the minimap is clamped to its edge.
            let offset = position - world_center;
            let offset = offset.scale_by(radius, offset.get_length().max(radius * TILE));
            self.draw_dot(screen_center + offset, color);
        };
        for entity in floor.entities.iter() {
            if entity.kind.is_in(Group::Fixture)
                && floor.tiles.get_tile(entity.position) == Tile::Seen
            {
                draw_marker(entity.position, entity.kind.get_color());
            }
        }
        draw_marker(floor.objective_position, Color::BLUE);
        draw_marker(floor.hero.position, Color::WHITE);
    }
}
