//! Entity creation. Packs, volleys, strikes and drops all go through [`spawn_from`].

use crate::point::{Point, TURN};
use crate::sim::{Entity, FLOORS_PER_BIOME, FloorState, Kind, Progress, Role};

const ELITE_HEALTH_FACTOR: i32 = 6;

/// Spawns the kind's whole count at `position`, fanned out around `heading`.
/// `strength_percent` scales its damage. Monsters spawned during level generation are asleep.
pub fn spawn_from(
    floor: &mut FloorState,
    progress: &Progress,
    kind: Kind,
    position: Point,
    heading: Point,
    strength_percent: i32,
) {
    // A note takes the lowest free bit. Past 63 live notes they share the last, and so hit less.
    let free_mask = !floor.live_note_mask | i64::MIN;
    let is_strike = kind.get_role() == Role::Strike;
    let note_bit = if is_strike { free_mask.isolate_lowest_one() } else { 0 };
    floor.live_note_mask |= note_bit;
    let is_asleep = !floor.has_ticked();
    for index in 0..kind.get_count() {
        let angle = (2 * index + 1 - kind.get_count()) * kind.get_spread() / 2;
        let entity = floor.entities.allocate_entity();
        entity.kind = kind;
        entity.owner = if kind.has_save_slot() { kind } else { floor.acting_owner };
        entity.is_asleep = is_asleep;
        entity.position = position;
        entity.origin = position;
        entity.velocity = heading.rotate_by(angle).with_length(kind.get_speed());
        entity.health = progress.get_scaled_magnitude(kind);
        entity.max_health = entity.health;
        entity.damage = entity.health * strength_percent / 100;
        entity.note_bit = note_bit;
        entity.remaining_ticks = kind.get_lifetime_ticks() - 1;
        entity.phase = floor.random.next_below(TURN);
    }
}

/// Spawns with a random heading. Returns the first new entity, or a discarded one if none fits.
pub fn spawn_at<'floor>(
    floor: &'floor mut FloorState,
    progress: &Progress,
    kind: Kind,
    position: Point,
) -> &'floor mut Entity {
    let (first_index, heading) = (floor.entities.get_count(), floor.roll_off_screen_offset());
    spawn_from(floor, progress, kind, position, heading, 100);
    &mut floor.entities[first_index]
}

/// Spawns a pack of one of the biome's monsters. `elite_percent` is the probability of an elite leader.
pub fn spawn_pack(
    floor: &mut FloorState,
    progress: &Progress,
    position: Point,
    elite_percent: i32,
) {
    let choice_count = if progress.run.depth % FLOORS_PER_BIOME == 1 { 4 } else { 6 };
    let choice_count = (choice_count - floor.get_omen_strength(Kind::Swarm)).max(1);
    let kind = progress.run.get_biome().monsters[floor.random.next_below(choice_count) as usize];
    let is_elite = floor.random.next_below(100) < elite_percent;
    let leader = spawn_at(floor, progress, kind, position);
    if is_elite {
        leader.is_elite = true;
        leader.health *= ELITE_HEALTH_FACTOR;
    }
}
