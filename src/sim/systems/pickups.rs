//! Drops, and the effect of collecting a pickup or a card.

use super::health::shield_hero;
use super::spawn::spawn_at;
use crate::audio::Effect;
use crate::point::Point;
use crate::sim::content::LAST_BIOME_INDEX;
use crate::sim::floor::BASE_BURN_RATE;
use crate::sim::{FLOORS_PER_BIOME, FloorState, Group, Kind, MAX_FUEL, Progress, Role};

const MAX_RARITY: i32 = 3;

/// Applies the effect of a pickup or a card.
pub fn collect_item(floor: &mut FloorState, progress: &mut Progress, kind: Kind) {
    match kind {
        Kind::Ember | Kind::Oil => {
            floor.add_fuel(kind.get_value() * BASE_BURN_RATE);
            if kind == Kind::Ember {
                progress.run.experience += 2 + floor.get_fuel(4);
            }
        }
        Kind::Coins | Kind::Purse | Kind::Keep => {
            progress.run.gold += progress.get_scaled_magnitude(kind)
        }
        Kind::Chest => {
            let roll = floor.random.next_below(16) + progress.run.depth;
            progress.chest_rarity = (1 + roll / 12).min(MAX_RARITY);
        }
        Kind::Brazier => {
            floor.pending_packs += progress.run.get_wave_size();
            complete_objective(floor, progress);
        }
        Kind::Heal => {}
        _ => progress.run.levels.increment(kind),
    }
    if matches!(kind, Kind::Heal | Kind::Heart) {
        progress.run.health = (progress.run.health + 1).min(progress.get_max_health());
    }
    floor.queue_effect(Effect::Ember);
}

/// Spawns the drops of the entity at `index`, whose timeout has just expired.
pub fn spawn_drops(floor: &mut FloorState, progress: &mut Progress, index: usize) {
    let entity = &floor.entities[index];
    let (kind, is_elite, position) = (entity.kind, entity.is_elite, entity.position);
    drop_item(floor, progress, kind.get_drop(), position);
    if is_elite {
        drop_item(floor, progress, Kind::Coins, position);
        floor.start_screen_shake(Effect::Brazier);
    }
    // A few hearts on floor 1, one on floor 5, and rarely any in the last biome.
    if kind.get_drop() == Kind::Ember
        && floor.random.next_below(30 + 8 * progress.run.get_difficulty().pow(2)) == 0
    {
        drop_item(floor, progress, Kind::Heal, position);
    }
    if kind.is_in(Group::Boss) {
        progress.run.health = progress.get_max_health();
        let stair_count = &mut progress.save.unlocked_stair_count;
        *stair_count =
            (*stair_count).max(progress.run.depth / FLOORS_PER_BIOME).min(LAST_BIOME_INDEX);
        floor.pending_packs = 0;
        floor.boss_stage = 0;
        floor.boss_script = Kind::Nothing;
        drop_item(floor, progress, Kind::Finale, position);
        floor.queue_effect(Effect::Fanfare);
        complete_objective(floor, progress);
    }
}

/// Spawns `kind`, and collects directly each pickup that a full pool discards.
fn drop_item(floor: &mut FloorState, progress: &mut Progress, kind: Kind, position: Point) {
    // A pickup inside a wall would be unreachable.
    let is_unreachable = kind.get_role() == Role::Pickup && floor.tiles.is_wall(position);
    let position = if is_unreachable { floor.hero.position } else { position };
    let expected_count = floor.entities.get_count() + kind.get_count() as usize;
    spawn_at(floor, progress, kind, position);
    for _ in floor.entities.get_count()..expected_count {
        if kind.get_role() == Role::Pickup {
            collect_item(floor, progress, kind);
        }
    }
}

/// Counts a lit brazier or a dead boss, and rewards it with a card.
fn complete_objective(floor: &mut FloorState, progress: &mut Progress) {
    progress.run.experience += progress.run.get_required_experience();
    floor.is_prelude = false;
    floor.remaining_objectives -= 1;
    floor.add_fuel(MAX_FUEL / 3);
    floor.start_screen_shake(Effect::Brazier);
    shield_hero(floor, progress, Kind::Shock);
    if floor.remaining_objectives <= 0 {
        floor.show_notification(Kind::Stair, progress.run.depth + 1);
    } else {
        floor.show_notification(Kind::Fire, floor.remaining_objectives);
    }
}
