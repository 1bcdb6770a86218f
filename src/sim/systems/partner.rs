//! The second hero of a duet, which becomes an autopiloted companion while nobody steers it.

use super::autopilot::get_autopilot_direction;
use super::hero::update_hero;
use crate::point::{PIXEL, Point};
use crate::sim::{FloorState, Progress, TICKS_PER_SECOND};

/// Beyond this distance from the hero, the autopilot steers the partner back.
const MAX_PARTNER_DISTANCE: i32 = 72 * PIXEL;
/// Beyond this distance, as behind a wall, the partner is teleported to the hero.
const TELEPORT_DISTANCE: i32 = 80 * PIXEL;
/// The partner becomes a companion after this long without input.
const IDLE_TIMEOUT_TICKS: i32 = 5 * TICKS_PER_SECOND;
/// The radius of the companion's circular path around the hero.
const ORBIT_RADIUS: i32 = 22 * PIXEL;

/// Updates the partner, and returns the entity index of the fixture that it activated, if any.
/// Outside a duet the partner is a copy of the hero, so that nearest-hero queries need no branch.
pub fn update_partner(
    floor: &mut FloorState,
    progress: &mut Progress,
    mut steer: Point,
    is_dash_pressed: bool,
) -> Option<usize> {
    let is_duet = progress.save.duet_enabled != 0;
    if !is_duet || (floor.partner.position - floor.hero.position).get_length() > TELEPORT_DISTANCE {
        floor.partner = floor.hero;
    }
    if !is_duet {
        return None;
    }
    if steer != Point::ZERO {
        floor.partner_steered_until = floor.tick_count + IDLE_TIMEOUT_TICKS;
    }
    let is_companion = floor.tick_count > floor.partner_steered_until;
    let is_too_far =
        (floor.partner.position - floor.hero.position).get_length() > MAX_PARTNER_DISTANCE;
    let target = floor.hero.position + Point::new(ORBIT_RADIUS, 0).rotate_by(floor.tick_count);
    // Swapping lets the partner run through the hero's own code.
    swap_heroes(floor);
    if is_companion || is_too_far {
        steer = get_autopilot_direction(floor, target);
    }
    let used_fixture = update_hero(floor, progress, steer, is_dash_pressed, is_companion);
    swap_heroes(floor);
    used_fixture
}

pub fn swap_heroes(floor: &mut FloorState) {
    (floor.hero, floor.partner) = (floor.partner, floor.hero);
}
