//! Fuel consumption.

use crate::sim::floor::BASE_BURN_RATE;
use crate::sim::{FloorState, Kind, Progress};

pub fn burn_fuel(floor: &mut FloorState, progress: &Progress) {
    if progress.run.depth > 0 && !floor.is_prelude {
        // Deeper floors drop more embers, so they burn faster.
        let burn_rate = BASE_BURN_RATE + 10 * progress.run.get_difficulty();
        floor.add_fuel(burn_rate * (progress.get_bonus(Kind::Lantern) - 100) / 100);
        if floor.get_fuel(64) == 20 {
            floor.show_notification(Kind::Ember, 0);
        }
    }
}
