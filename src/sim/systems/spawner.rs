//! Reinforcements: packs that keep the horde at its size, and hunters.

use super::spawn::{spawn_at, spawn_pack};
use crate::audio::Effect;
use crate::sim::{FloorState, Kind, MAX_FUEL, Progress, TICKS_PER_SECOND};

const PACK_INTERVAL_TICKS: i32 = 20;
const BOSS_PACK_INTERVAL_TICKS: i32 = 240;
const HUNTER_INTERVAL_TICKS: i32 = 2 * TICKS_PER_SECOND;

pub fn update_spawner(floor: &mut FloorState, progress: &Progress) {
    let (tick, run) = (floor.tick_count, &progress.run);
    let position = floor.hero.position + floor.roll_off_screen_offset();
    // Packs spawn on every side, inside the rock too. Their number is finite, so that a floor
    // cannot be farmed.
    if floor.pending_packs > 0
        && floor.awake_count < 8 + 8 * run.get_difficulty()
        && tick > floor.next_pack_tick
    {
        floor.pending_packs -= 1;
        floor.next_pack_tick =
            tick + if run.is_boss_floor() { BOSS_PACK_INTERVAL_TICKS } else { PACK_INTERVAL_TICKS };
        spawn_pack(floor, progress, position, run.depth);
    }
    if floor.fuel_burned == MAX_FUEL && tick % HUNTER_INTERVAL_TICKS == 0 {
        floor.hunter_count += 1;
        let health_factor = floor.hunter_count;
        spawn_at(floor, progress, Kind::Hunter, position).health *= health_factor;
        floor.queue_effect(Effect::Threat);
    }
}
