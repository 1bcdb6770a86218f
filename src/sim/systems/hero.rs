//! The hero's movement and collisions.

use super::band::fire_from_hero;
use super::dash::update_dash;
use super::health::{GRACE_TICKS, damage_hero};
use super::pickups::collect_item;
use crate::point::{PIXEL, Point};
use crate::sim::content::Trait;
use crate::sim::quadtree::CAPACITY;
use crate::sim::{DISSOLVE_TICKS, FloorState, Group, Kind, MAX_DEFLECTION, Progress, Role};

/// The hit radius in pixels. It is smaller than the sprite, so that a graze is a miss.
pub const HERO_RADIUS: i32 = 2;
/// The distance in pixels within which pickups are attracted, before the Magnet charm.
const BASE_PICKUP_RADIUS: i32 = 44;
/// The speed that a dash or a hop adds for each of its remaining ticks, so that it starts fast and eases out.
pub const DASH_SPEED: i32 = 10;
/// Fuel lost on each tick of contact with a monster that has [`Trait::DrainsFuel`].
const FUEL_DRAIN_RATE: i32 = 500;

/// Moves [`FloorState::hero`], fires its instruments and resolves its collisions. Returns the
/// entity index of the fixture that it activated, if any. With `is_companion`, it collides with pickups only.
pub fn update_hero(
    floor: &mut FloorState,
    progress: &mut Progress,
    steer: Point,
    is_dash_pressed: bool,
    is_companion: bool,
) -> Option<usize> {
    update_dash(floor, is_dash_pressed);
    if floor.is_prelude && !floor.hero.has_walked() {
        floor.invulnerable_until = floor.tick_count + GRACE_TICKS + 1;
    }
    let hero = &mut floor.hero;
    hero.velocity =
        steer.scale_by(progress.get_hero_speed(), steer.get_length().max(MAX_DEFLECTION));
    if hero.velocity != Point::ZERO {
        hero.facing = hero.velocity;
    }
    hero.velocity += hero.facing.with_length(DASH_SPEED * hero.burst_ticks);
    hero.position = floor.tiles.resolve_movement(hero.position, hero.velocity);
    fire_from_hero(floor, progress);
    resolve_collisions(floor, progress, is_companion)
}

fn resolve_collisions(
    floor: &mut FloorState,
    progress: &mut Progress,
    is_companion: bool,
) -> Option<usize> {
    let position = floor.hero.position;
    let pickup_radius = BASE_PICKUP_RADIUS * PIXEL * (100 + progress.get_bonus(Kind::Magnet)) / 100;
    let dwell_ticks = core::mem::take(&mut floor.hero.dwell_ticks);
    let mut used_fixture = None;
    for result_index in 0..floor.quadtree.collect_within(position, pickup_radius, CAPACITY) {
        let index = floor.quadtree.get_result(result_index);
        let entity = &mut floor.entities[index];
        let (kind, offset) = (entity.kind, position - entity.position);
        if kind.get_role() == Role::Pickup {
            entity.velocity += offset.with_length(kind.get_speed());
        }
        let is_touching = offset.get_length() <= (kind.get_radius() + HERO_RADIUS) * PIXEL;
        if !is_touching || is_companion && !kind.is_in(Group::Pickup) {
            continue;
        }
        match kind.get_role() {
            // Both heroes may touch one pickup on the same tick.
            Role::Pickup if entity.remaining_ticks < 0 => {
                entity.remaining_ticks = 1;
                collect_item(floor, progress, kind);
            }
            // An exit that opens under the hero works only after the hero has left it.
            Role::Fixture if floor.remaining_objectives > 0 || dwell_ticks < 0 => {
                floor.hero.dwell_ticks = -1;
            }
            Role::Fixture => {
                if kind == Kind::Home {
                    floor.show_notification(kind, progress.run.gold);
                }
                // Going home requires standing still, so that a fight never ends a run by accident.
                if kind != Kind::Home || floor.hero.velocity == Point::ZERO {
                    floor.hero.dwell_ticks = dwell_ticks + 1;
                    used_fixture = (dwell_ticks + 1 == kind.get_dwell_ticks()).then_some(index);
                }
            }
            // A dissolving or emerging entity is harmless, and so is everything during a dash.
            Role::Monster | Role::Projectile
                if !(0..DISSOLVE_TICKS).contains(&entity.remaining_ticks)
                    && entity.emerge_ticks + floor.hero.dash_ticks == 0 =>
            {
                let owner = entity.owner;
                if kind.has_trait(Trait::DrainsFuel) {
                    floor.add_fuel(-FUEL_DRAIN_RATE);
                } else {
                    damage_hero(floor, progress, kind, owner);
                }
            }
            _ => {}
        }
    }
    used_fixture
}
