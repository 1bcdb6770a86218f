//! Targeting, and the damage that strikes do to monsters.

use crate::audio::Effect;
use crate::point::{PIXEL, Point};
use crate::sim::events::emit_event;
use crate::sim::quadtree::CAPACITY;
use crate::sim::{
    DAMAGE_DISPLAY_TICKS, DISSOLVE_TICKS, Entity, FloorState, Group, Kind, Movement, Progress,
    Targeting,
};

/// The largest radius of any monster, in pixels.
const MAX_MONSTER_RADIUS: i32 = 12;
/// A boss dies for about a bar.
pub const BOSS_DEATH_TICKS: i32 = 120;
const CHAIN_RANGE: i32 = 48 * PIXEL;

/// The best lit monster within `range` of `origin`, excluding those already hit by the
/// notes in `excluded_hit_mask`.
pub fn find_target(
    floor: &mut FloorState,
    origin: Point,
    range: i32,
    targeting: Targeting,
    excluded_hit_mask: i64,
) -> Option<&mut Entity> {
    let (mut best_index, mut best_score) = (None, -range * 2);
    for result_index in 0..floor.quadtree.collect_within(origin, range, CAPACITY) {
        let index = floor.quadtree.get_result(result_index);
        let entity = &floor.entities[index];
        let priority = match targeting {
            Targeting::Leader => entity.is_leader().into(),
            Targeting::Crowd => (entity.neighbor_count - 2).max(0),
        };
        let score = priority * range - (entity.position - origin).get_length();
        if entity.is_lit
            && entity.is_living_monster()
            && entity.hit_mask & excluded_hit_mask == 0
            && score > best_score
        {
            (best_index, best_score) = (Some(index), score);
        }
    }
    best_index.map(|index| &mut floor.entities[index])
}

/// Damages the monsters that the strike at `index` overlaps. One note hits each monster once.
pub fn resolve_hits(floor: &mut FloorState, progress: &mut Progress, index: usize) {
    let Entity { kind, position, damage, note_bit, .. } = floor.entities[index];
    let radius = progress.get_scaled_radius(kind);
    let search_radius = (radius + MAX_MONSTER_RADIUS) * PIXEL;
    for result_index in 0..floor.quadtree.collect_within(position, search_radius, CAPACITY) {
        let victim_index = floor.quadtree.get_result(result_index);
        let victim = &mut floor.entities[victim_index];
        if victim.is_living_monster()
            && victim.hit_mask & note_bit == 0
            && (victim.position - position).get_length()
                < (radius + victim.kind.get_radius()) * PIXEL
        {
            victim.hit_mask |= note_bit;
            apply_damage(floor, progress, victim_index, kind, damage);
            let strike = &mut floor.entities[index];
            strike.hit_count += 1;
            if strike.hit_count == kind.get_max_hits() {
                strike.remaining_ticks = 1;
                return;
            }
            if kind.get_movement() == Movement::Chain {
                strike.origin = position;
                if let Some(target) =
                    find_target(floor, position, CHAIN_RANGE, Targeting::Leader, note_bit)
                {
                    let offset = target.position - position;
                    floor.entities[index].velocity = offset.with_length(kind.get_speed());
                }
                return;
            }
        }
    }
}

fn apply_damage(
    floor: &mut FloorState,
    progress: &mut Progress,
    victim_index: usize,
    strike: Kind,
    damage: i32,
) {
    let hero_position = floor.get_nearest_hero_position(floor.entities[victim_index].position);
    let victim = &mut floor.entities[victim_index];
    if !victim.is_leader() {
        // The extra unit gives a direction to a monster at exactly the hero's position.
        let direction = victim.position - hero_position + Point::new(1, 0);
        victim.velocity += direction.with_length(strike.get_knockback());
    }

    victim.is_asleep = false;
    emit_event!(Damage {
        source: strike,
        owner: floor.acting_owner,
        target: victim.kind,
        amount: damage.min(victim.health)
    });
    victim.health -= damage;
    victim.last_damage = damage;
    victim.damage_ticks = DAMAGE_DISPLAY_TICKS;
    if victim.health <= 0 {
        victim.is_winding_up = false;
        victim.remaining_ticks =
            if victim.kind.is_in(Group::Boss) { BOSS_DEATH_TICKS } else { DISSOLVE_TICKS - 1 };
        progress.run.kill_count += 1;
        emit_event!(Kill { source: strike, owner: floor.acting_owner, target: victim.kind });
        floor.queue_effect(Effect::Kill);
    }
}
