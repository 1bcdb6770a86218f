//! Fuel consumption, and the hints that are timed by it.

use crate::sim::floor::BASE_BURN_RATE;
use crate::sim::{FloorState, Kind, Progress, TICKS_PER_SECOND};

const DASH_HINT_TICK: i32 = 5 * TICKS_PER_SECOND;

pub fn burn_fuel(floor: &mut FloorState, progress: &Progress) {
    let depth = progress.run.depth;
    if depth > 0 {
        // Deeper floors drop more embers, so they burn faster.
        let burn_rate = BASE_BURN_RATE + 10 * progress.run.get_difficulty();
        floor.add_fuel(burn_rate * (progress.get_bonus(Kind::Lantern) - 100) / 100);
        if floor.get_fuel(64) == 20 {
            floor.show_notification(Kind::Ember, 0);
        }
        if depth == 1 && floor.tick_count == DASH_HINT_TICK {
            floor.show_notification(Kind::DashHint, 0);
        }
    }
}
