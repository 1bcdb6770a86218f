//! Adapts a copy of a duet to one of its players, for the renderer and the bot.
//! The adapted copy is for reading: its next tick would differ from the original's.

use super::Game;
use super::systems::{partner, rhythm};
use crate::point::Point;

impl Game {
    /// Makes the partner the hero that the camera follows and the path markers lead from.
    pub fn view_from_partner(&mut self) {
        // The partner has no position until the floor's first tick.
        if self.floor.partner.position != Point::ZERO {
            partner::swap_heroes(&mut self.floor);
            self.floor.tiles.update_flow_field(self.floor.hero.position);
        }
    }

    /// Shifts the beat to where a player with this [latency](super::Input::latency_ticks) hears it.
    pub fn view_with_latency(&mut self, latency_ticks: i32) {
        let is_step_start = self.floor.rhythm.is_step_start;
        rhythm::update_rhythm(&mut self.floor.rhythm, &self.tracker, is_step_start, latency_ticks);
    }
}
