//! The band's instruments, which follow the hero and jump on their notes.

use super::Canvas;
use super::context::layer;
use crate::glyphs::Color;
use crate::point::Point;
use crate::sim::{Game, Group, Kind, MAX_LEVEL};

/// Ticks of the hero's movement from one instrument to the next.
const SPACING_TICKS: u32 = 14;

impl Canvas {
    pub(super) fn draw_band(&mut self, game: &Game) {
        let mut lag_ticks = 0;
        for instrument in Group::Instrument.iter_kinds() {
            if game.floor.rhythm.band_mask & instrument.get_bit() != 0 {
                lag_ticks += SPACING_TICKS;
                // It is below every monster, so that it hides no threat.
                self.context.reset_style(layer::EXIT);
                if game.progress.run.levels.get(instrument) > MAX_LEVEL {
                    self.context.outline = Color::PURPLE;
                }
                let position =
                    self.to_screen_position(game.floor.hero.get_trail_position(lag_ticks));
                self.draw_performer(game, instrument, position);
            }
        }
    }

    /// Draws `kind` at `position`, and above it during one of its notes or a dash.
    pub(super) fn draw_performer(&mut self, game: &Game, kind: Kind, position: Point) {
        let floor = &game.floor;
        let is_playing = floor.rhythm.note_mask & kind.get_bit() | floor.hero.dash_ticks != 0;
        self.draw_sprite(kind.get_sprite(), position - Point::new(0, 4 * i32::from(is_playing)));
    }
}
