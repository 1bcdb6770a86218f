//! The entry's steering heuristic, for the companion and for attract mode.

use crate::point::{PIXEL, Point};
use crate::sim::{FloorState, Group, Role};

/// Threats repel and loot attracts within this distance.
const AWARENESS_RADIUS: i32 = 36 * PIXEL;
const MAX_CONSIDERED_ENTITIES: usize = 32;

/// The steering that takes [`FloorState::hero`] along the path to the objective.
pub fn steer_to_objective(floor: &mut FloorState) -> Point {
    let target = floor.iter_path_markers().last().unwrap_or(floor.objective_position);
    get_autopilot_direction(floor, target)
}

/// The steering that takes [`FloorState::hero`] toward `target` and around threats.
pub fn get_autopilot_direction(floor: &mut FloorState, target: Point) -> Point {
    let position = floor.hero.position;
    let mut force = (target - position).with_length(32);
    let quadtree = &mut floor.quadtree;
    for result_index in
        0..quadtree.collect_within(position, AWARENESS_RADIUS, MAX_CONSIDERED_ENTITIES)
    {
        let entity = &floor.entities[quadtree.get_result(result_index)];
        let offset = position - entity.position;
        if entity.kind.is_in(Group::Pickup) {
            force += offset.with_length(-8);
        } else if matches!(entity.kind.get_role(), Role::Monster | Role::Projectile) {
            force += offset.with_length((AWARENESS_RADIUS - offset.get_length()) / 12);
        }
    }
    // Momentum prevents oscillation between opposing forces.
    floor.hero.velocity + force
}
