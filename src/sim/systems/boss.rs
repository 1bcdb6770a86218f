//! The stages of a boss.

use crate::audio::Effect;
use crate::sim::{Entity, FloorState, Kind};

const STAGE_COUNT: i32 = 3;

/// Returns the script for the health of the living boss at `index`, and announces each new stage.
pub fn update_boss_stage(floor: &mut FloorState, index: usize) -> Kind {
    let Entity { kind, health, max_health, .. } = floor.entities[index];
    let stage_index = (max_health - health).max(0) * STAGE_COUNT / max_health;
    let script = kind.get_stage(stage_index);
    if stage_index >= floor.boss_stage {
        floor.boss_stage = stage_index + 1;
        floor.boss_script = script;
        floor.show_notification(kind, health);
        floor.queue_effect(Effect::Threat);
    }
    script
}
