//! The hero's instruments and charms: icons, levels and note grids.

use super::Canvas;
use crate::audio::has_note;
use crate::glyphs::Color;
use crate::point::Point;
use crate::sim::{Game, Group, Kind, MAX_LEVEL};
use core::ops::Range;

impl Canvas {
    /// Draws two rows, of instruments and of passive items, with the first icon at `position`.
    pub(super) fn draw_build(&mut self, game: &Game, position: Point) {
        self.draw_items(game, Group::Instrument.get_range(), position);
        let passives = Group::RuleRelic.get_range().start..Group::Charm.get_range().end;
        self.draw_items(game, passives, position + Point::new(0, 20));
    }

    /// Draws each owned item whose kind index is in `kind_indices`, rightward from `position`.
    pub(super) fn draw_items(
        &mut self,
        game: &Game,
        kind_indices: Range<i32>,
        mut position: Point,
    ) {
        for kind in kind_indices.map(Kind::from_index) {
            let level = game.progress.get_effective_level(kind);
            if level > 0 {
                // An instrument's icon bounces on each of its notes.
                self.context.squash =
                    3 * i32::from(game.floor.rhythm.note_mask & kind.get_bit() != 0);
                // An evolved instrument has a purple outline.
                let is_instrument = kind.is_in(Group::Instrument);
                if is_instrument && level > MAX_LEVEL {
                    self.context.outline = Color::PURPLE;
                }
                self.draw_sprite(kind.get_sprite(), position);
                self.context.outline = Color::INK;
                self.draw_level(position, level);
                if is_instrument {
                    self.draw_note_grid(game, position + Point::new(9, -5), kind, level);
                    position += Point::new(14, 0);
                }
                position += Point::new(16, 0);
            }
        }
    }

    /// Draws `level` at the corner of the icon at `icon_center`, and above it.
    pub(super) fn draw_level(&mut self, icon_center: Point, level: i32) {
        self.context.layer += 2;
        self.draw_number(icon_center + Point::new(-8, 2), Color::YELLOW, level);
    }

    /// Draws one bar of the notes of `instrument` at `level`, one beat per row, and marks the
    /// current step. Notes that the hero's level lacks are white.
    pub(super) fn draw_note_grid(
        &mut self,
        game: &Game,
        corner: Point,
        instrument: Kind,
        level: i32,
    ) {
        for step in 0..16 {
            let is_current = step == game.floor.rhythm.step & 15;
            let is_owned = has_note(
                instrument.get_part(),
                game.progress.get_effective_level(instrument),
                step,
            );
            let color = match (has_note(instrument.get_part(), level, step), is_current) {
                (true, false) if is_owned => instrument.get_color(),
                (true, _) => Color::WHITE,
                (false, true) => Color::GREY,
                (false, false) => Color::NIGHT,
            };
            self.draw_rectangle(corner + Point::new(step % 4, step / 4) * 3, 2, 2, color);
        }
    }
}
