//! The stages and the death of a boss.

use super::health::INVULNERABILITY_TICKS;
use super::spawn::spawn_at;
use crate::audio::Effect;
use crate::sim::{Entity, FloorState, Kind, Progress};

const STAGE_COUNT: i32 = 3;

/// Returns the script for the health of the living boss at `index`, and announces each new stage.
pub fn update_boss_stage(floor: &mut FloorState, progress: &Progress, index: usize) -> Kind {
    let Entity { kind, position, health, max_health, .. } = floor.entities[index];
    let stage_index = (max_health - health).max(0) * STAGE_COUNT / max_health;
    let script = kind.get_stage(stage_index);
    if stage_index >= floor.boss_stage {
        floor.boss_stage = stage_index + 1;
        floor.boss_script = script;
        floor.show_notification(kind, floor.boss_stage);
        floor.start_screen_shake(Effect::Threat);
        if stage_index > 0 {
            floor.notification.kind = Kind::NextStage;
            spawn_at(floor, progress, Kind::Recoil, position);
            spawn_at(floor, progress, Kind::Heal, position);
        }
    }
    script
}

/// Sets off fireworks around the dying boss at `index`. Nothing hurts the hero meanwhile.
pub fn update_boss_death(floor: &mut FloorState, progress: &Progress, index: usize) {
    floor.is_celebrating = true;
    floor.invulnerable_until = floor.tick_count + INVULNERABILITY_TICKS;
    if floor.rhythm.is_step_start {
        let position =
            floor.entities[index].position + floor.roll_off_screen_offset().scale_by(1, 5);
        spawn_at(floor, progress, Kind::Firework, position);
        floor.start_screen_shake(Effect::Kill);
    }
}
