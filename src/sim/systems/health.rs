//! Damage to the hero, and the safety that follows it.

use super::spawn::spawn_at;
use crate::audio::Effect;
use crate::sim::events::emit_event;
use crate::sim::{FloorState, Kind, Progress, TICKS_PER_SECOND};

/// The duration of invulnerability after a hit, a card or a brazier.
pub const INVULNERABILITY_TICKS: i32 = 80;
/// The duration for which a hit on the hero is displayed.
pub const HURT_TICKS: i32 = 36;
/// Nothing hurts for this long after the first step of a run.
pub const GRACE_TICKS: i32 = 8 * TICKS_PER_SECOND;

pub fn damage_hero(floor: &mut FloorState, progress: &mut Progress, _source: Kind, owner: Kind) {
    if floor.tick_count >= floor.invulnerable_until {
        progress.run.health -= 1;
        floor.last_damage_source = owner;
        emit_event!(Hit { source: _source, owner });
        floor.streak_ticks = 0;
        floor.start_screen_shake(Effect::Hurt);
        floor.hurt_ticks = HURT_TICKS;
        shield_hero(floor, progress, Kind::Recoil);
    }
}

/// Makes the hero briefly invulnerable, and knocks nearby monsters back with `shockwave`.
pub fn shield_hero(floor: &mut FloorState, progress: &Progress, shockwave: Kind) {
    floor.invulnerable_until =
        floor.invulnerable_until.max(floor.tick_count + INVULNERABILITY_TICKS);
    spawn_at(floor, progress, shockwave, floor.hero.position);
}
