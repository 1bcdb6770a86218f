//! Monster behavior: waking, pathfinding, separation and attacks on the beat.

use super::boss::update_boss_stage;
use super::spawn::spawn_from;
use crate::point::{PIXEL, Point, TURN, get_sine};
use crate::sim::content::Trait;
use crate::sim::{DAMAGE_DISPLAY_TICKS, FloorState, Group, Kind, LAST_FLOOR, Movement, Progress};

/// Monsters within this distance count as neighbors, and wake each other.
const NEIGHBOR_RADIUS: i32 = 12 * PIXEL;
/// Bounds the work per monster, so that a dense crowd costs no more than a sparse one.
pub const MAX_NEIGHBORS: usize = 8;
/// Half the screen. Within it, a monster with line of sight approaches directly and may attack.
const SIGHT_RANGE: i32 = 80 * PIXEL;
/// Within this, [`Movement::Flee`] retreats, [`Movement::Fuse`] winds up and close attacks apply.
const CLOSE_RANGE: i32 = 44 * PIXEL;

/// A hit of at least this damage stuns for [`STUN_TICKS`].
const STUN_DAMAGE: i32 = 15;
const STUN_TICKS: i32 = 4;
/// The cap on the speed that [`Trait::GainsSpeed`] adds, by which the hero cannot outrun it.
const MAX_SPEED_GAIN: i32 = 32;

/// Updates the living monster at `index`, and returns its walking velocity.
pub fn update_monster(floor: &mut FloorState, progress: &mut Progress, index: usize) -> Point {
    let hero_position = floor.get_nearest_hero_position(floor.entities[index].position);
    let light_radius = floor.get_light_radius();
    // A boss takes its speed, movement and attacks from the script of its stage.
    let kind = floor.entities[index].kind;
    let is_boss = kind.is_in(Group::Boss);
    let script = if is_boss { update_boss_stage(floor, progress, index) } else { kind };
    let monster = &mut floor.entities[index];
    let (position, movement) = (monster.position, script.get_movement());
    let distance = (hero_position - position).get_length();
    let sees_hero =
        distance < SIGHT_RANGE && floor.tiles.has_line_of_sight(position, hero_position);
    monster.is_lit = sees_hero && distance < light_radius;
    if monster.is_lit {
        monster.is_asleep = false;
        progress.save.discovered.set(monster.owner, 1);
    }
    if monster.is_asleep {
        return Point::ZERO;
    }
    floor.awake_count += 1;

    // The heading is locked during a wind-up, so that a sidestep always dodges.
    if !monster.is_winding_up {
        let is_direct = sees_hero || movement == Movement::Drift || floor.tiles.is_wall(position);
        let target = if is_direct { hero_position } else { floor.tiles.get_flow_target(position) };
        monster.heading = target - position;
    }
    let mut speed = script.get_speed();
    if !is_boss {
        // Speeds vary within a pack, increasingly with depth.
        speed += speed * monster.phase * progress.run.depth.min(LAST_FLOOR) / (14 * TURN);
    }
    if kind.has_trait(Trait::GainsSpeed) {
        speed += floor.hunter_count.min(MAX_SPEED_GAIN);
    }

    if movement == Movement::Flee && sees_hero && distance < CLOSE_RANGE {
        speed = -speed;
    }
    let is_stunned = monster.last_damage >= STUN_DAMAGE
        && monster.damage_ticks > DAMAGE_DISPLAY_TICKS - STUN_TICKS;
    if monster.is_winding_up || is_stunned {
        speed = 0;
    }
    let mut heading = monster.heading;
    if movement == Movement::Flock {
        heading = heading.rotate_by(get_sine(3 * floor.tick_count + monster.phase) / 28);
    }
    if let Some(beat) = floor.rhythm.get_starting_beat() {
        update_attack(floor, progress, index, script, beat, sees_hero);
    }
    heading.with_length(speed) + apply_separation(floor, index)
}

/// Attacks if the monster has wound up, and winds up if its pattern includes the next beat.
fn update_attack(
    floor: &mut FloorState,
    progress: &Progress,
    index: usize,
    script: Kind,
    beat: i32,
    sees_hero: bool,
) {
    let monster = &mut floor.entities[index];
    // With line of sight, the heading is the offset to the hero.
    let (position, heading, attacks) = (monster.position, monster.heading, monster.is_winding_up);
    let (is_close, is_fuse) =
        (heading.get_length() < CLOSE_RANGE, script.get_movement() == Movement::Fuse);
    monster.is_winding_up = sees_hero
        && (is_close || !is_fuse)
        && script.get_attack_beats() >> ((beat + monster.phase) & 7) & 1 != 0;
    monster.lunge = heading.with_length(script.get_lunge_speed());
    if attacks {
        monster.velocity += monster.lunge;
        if is_fuse {
            monster.remaining_ticks = 1;
        }
        let attack = script.get_attack(if is_close { 2 } else { beat >> 2 & 1 });
        spawn_from(floor, progress, attack, position, heading, 100);
    }
}

/// Counts and wakes the monster's neighbors, and returns its velocity away from those it overlaps.
fn apply_separation(floor: &mut FloorState, index: usize) -> Point {
    let (position, radius) =
        (floor.entities[index].position, floor.entities[index].kind.get_radius());
    let (mut velocity, mut neighbor_count) = (Point::ZERO, 0);
    for result_index in 0..floor.quadtree.collect_within(position, NEIGHBOR_RADIUS, MAX_NEIGHBORS) {
        let neighbor = &mut floor.entities[floor.quadtree.get_result(result_index)];
        if neighbor.is_living_monster() {
            neighbor.is_asleep = false;
            neighbor_count += 1;
            // The push is proportional to the overlap, so that a crowd spreads without jitter.
            let offset = position - neighbor.position;
            let distance = offset.get_length();
            let overlap = (radius + neighbor.kind.get_radius() + 1) * PIXEL - distance;
            velocity += offset.scale_by(overlap.max(0) / 8, distance);
        }
    }
    floor.entities[index].neighbor_count = neighbor_count;
    velocity
}
