//! The per-entity update: movement, hits and timeouts.

use super::{ai, band, boss, combat, pickups};
use crate::point::{PIXEL, Point};
use crate::sim::content::Trait;
use crate::sim::{EMERGE_TICKS, FloorState, Group, Kind, Movement, Progress, Role};

const ORBIT_RADIUS: i32 = 24 * PIXEL;

pub fn update_entities(floor: &mut FloorState, progress: &mut Progress) {
    floor.awake_count = 0;
    floor.is_celebrating = false;
    floor.objective_position = Point::ZERO;
    for index in 0..floor.entities.get_count() {
        let entity = &mut floor.entities[index];
        entity.hit_mask &= floor.old_note_mask;
        floor.acting_owner = entity.owner;
        let kind = entity.kind;
        // Entities stay in spawn order, which is the order of the rooms.
        if kind.has_trait(Trait::IsObjective) && floor.objective_position == Point::ZERO {
            floor.objective_position = entity.position;
        }
        if kind.is_airborne() {
            move_projectile(floor, index);
        } else {
            let walk_velocity = if entity.is_living_monster() {
                ai::update_monster(floor, progress, index)
            } else {
                if kind.is_in(Group::Boss) {
                    boss::update_boss_death(floor, progress, index);
                }
                Point::ZERO
            };
            move_body(floor, index, walk_velocity);
        }
        if kind == Kind::Fire {
            band::fire_from_brazier(floor, progress, floor.entities[index].position);
        }
        if kind.get_role() == Role::Strike {
            combat::resolve_hits(floor, progress, index);
        }
        let entity = &mut floor.entities[index];
        entity.damage_ticks -= 1;
        entity.remaining_ticks -= 1;
        if entity.remaining_ticks == 0 {
            pickups::spawn_drops(floor, progress, index);
        }
    }
}

fn move_projectile(floor: &mut FloorState, index: usize) {
    let hero_position = floor.get_nearest_hero_position(floor.entities[index].position);
    let projectile = &mut floor.entities[index];
    let movement = projectile.kind.get_movement();
    let angular_velocity = match movement {
        Movement::Curl => 1,
        Movement::Orbit => 6,
        _ => 0,
    };
    projectile.velocity = projectile.velocity.rotate_by(angular_velocity);
    let next_position = projectile.position + projectile.velocity;
    if movement == Movement::Orbit {
        projectile.position = hero_position + projectile.velocity.with_length(ORBIT_RADIUS);
    } else if movement == Movement::Drift || !floor.tiles.is_wall(next_position) {
        projectile.position = next_position;
    } else {
        projectile.remaining_ticks = 1;
    }
}

/// Moves the entity at `index` by `walk_velocity` plus its own velocity, which is damped.
fn move_body(floor: &mut FloorState, index: usize, walk_velocity: Point) {
    let body = &mut floor.entities[index];
    let displacement = walk_velocity + body.velocity;
    body.velocity = body.velocity.scale_by(15, 16);
    // A monster that spawned inside the rock crosses it until it reaches open ground.
    let is_in_rock = floor.tiles.is_wall(body.position);
    body.emerge_ticks = if is_in_rock { EMERGE_TICKS } else { (body.emerge_ticks - 1).max(0) };
    if body.kind.get_movement() == Movement::Drift || is_in_rock {
        body.position += displacement;
    } else if displacement != Point::ZERO {
        body.position = floor.tiles.resolve_movement(body.position, displacement);
    }
}
