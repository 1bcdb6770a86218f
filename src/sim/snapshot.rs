//! Copies a [`Game`] without the unused capacity of its pools, which is most of its size.

use super::{FloorState, Game};

/// Assigns the `copied` fields, and calls `copy_live_state` on the `nested` ones. The pattern is
/// exhaustive, so a new field does not compile until it is listed.
macro_rules! copy_fields {
    ($type:ident, $source:ident => $target:ident, copied: $($copied:ident),+; nested: $($nested:ident),+) => {
        let $type { $($copied,)+ $($nested),+ } = $source;
        $($target.$copied = *$copied;)+
        $($target.$nested.copy_live_state($nested);)+
    };
}

impl Game {
    /// Makes this game equivalent to `source`, in time proportional to its entity count.
    pub fn copy_live_state(&mut self, source: &Self) {
        copy_fields! {
            Self, source => self,
            copied: screen, screen_age, press_chain_ticks, progress, menu, tracker;
            nested: floor
        }
    }
}

impl FloorState {
    fn copy_live_state(&mut self, source: &Self) {
        copy_fields! {
            Self, source => self,
            copied: tick_count, hero, partner, partner_steered_until, entry_health,
                invulnerable_until, last_damage_source, random, fuel_burned, remaining_objectives,
                is_prelude, awaits_dash, omen, boss_stage, boss_script, objective_position, pending_packs,
                next_pack_tick, awake_count, hunter_count, rhythm, streak_ticks, acting_owner,
                old_note_mask, live_note_mask, effect_mask, notification, shake_until, hurt_ticks, is_celebrating;
            nested: tiles, entities, quadtree
        }
    }
}
