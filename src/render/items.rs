//! The hero's instruments and charms: icons and levels.

use super::Canvas;
use crate::glyphs::Color;
use crate::point::Point;
use crate::sim::{Game, Group, Kind};

impl Canvas {
    /// Draws the owned instruments, and below them the passive items.
    pub(super) fn draw_build(&mut self, game: &Game) {
        let mut position = Point::new(9, 10);
        for kind in (0..Group::Charm.get_range().end).map(Kind::from_index) {
            let level = game.progress.get_effective_level(kind);
            if kind.is_in(Group::Evolution) {
                position = Point::new(9, 28);
            } else if level > 0 {
                self.draw_sprite(kind.get_sprite(), position);
                self.draw_level(position, level);
                position += Point::new(16, 0);
            }
        }
    }

    /// Draws `level` at the corner of the icon at `icon_center`, and above it.
    pub(super) fn draw_level(&mut self, icon_center: Point, level: i32) {
        self.context.layer += 2;
        self.draw_number(icon_center + Point::new(-8, 2), Color::YELLOW, level);
    }
}
