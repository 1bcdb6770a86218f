//! When and how hard the instruments strike: on their notes, on a dash, and as rule relics add.

use super::combat::find_target;
use super::dash::DASH_TICKS;
use super::spawn::spawn_from;
use crate::point::{PIXEL, Point};
use crate::sim::{FloorState, Group, Kind, MAX_FUEL, MAX_LEVEL, Movement, Progress};

/// The damage that each step of the streak adds.
pub const STREAK_DAMAGE_PERCENT: i32 = 15;
/// Without a target, a strike is aimed this far ahead of the hero.
const DEFAULT_AIM_DISTANCE: i32 = 40 * PIXEL;

/// Spawns the strikes of [`FloorState::hero`] for this tick.
pub fn fire_from_hero(floor: &mut FloorState, progress: &mut Progress) {
    let (hero, rhythm) = (floor.hero, floor.rhythm);
    if rhythm.is_step_start {
        let get_bonus_if = |condition, relic| i32::from(condition) * progress.get_bonus(relic);
        let strength_percent = 100
            + get_bonus_if(rhythm.step % 16 == 0, Kind::Accent)
            + get_bonus_if(hero.velocity == Point::ZERO, Kind::Fermata)
            + get_bonus_if(floor.fuel_burned > MAX_FUEL / 2, Kind::Dusk);
        let echo_percent = progress.get_bonus(Kind::Echo);
        fire_instruments(floor, progress, hero.position, rhythm.note_mask, strength_percent);
        fire_instruments(floor, progress, hero.position, rhythm.previous_note_mask, echo_percent);
    }
    if hero.dash_ticks == DASH_TICKS {
        let strength_percent = 100 + progress.get_bonus(Kind::Flourish);
        fire_instruments(floor, progress, hero.position, rhythm.band_mask, strength_percent);
    }
}

/// Spawns the strikes of the lit brazier at `position` for this tick.
pub fn fire_from_brazier(floor: &mut FloorState, progress: &mut Progress, position: Point) {
    if floor.rhythm.is_step_start {
        let strength_percent = progress.get_bonus(Kind::Choir);
        fire_instruments(floor, progress, position, floor.rhythm.note_mask, strength_percent);
    }
}

/// Spawns a strike from `origin` for each instrument in `instrument_mask`, with `strength_percent`
/// of its damage before the streak. A strength of 0 spawns nothing.
fn fire_instruments(
    floor: &mut FloorState,
    progress: &mut Progress,
    origin: Point,
    instrument_mask: i32,
    strength_percent: i32,
) {
    let strength_percent =
        strength_percent * (100 + STREAK_DAMAGE_PERCENT * floor.get_streak()) / 100;
    for kind in (0..Group::Evolution.get_range().end).map(Kind::from_index) {
        // An instrument and its evolution share a bit and a level, which selects one of the two.
        let is_evolved = progress.run.levels.get(kind) > MAX_LEVEL;
        if strength_percent > 0
            && instrument_mask & kind.get_bit() != 0
            && is_evolved == kind.is_in(Group::Evolution)
        {
            let range = floor.get_light_radius();
            let heading = match find_target(floor, origin, range, kind.get_targeting(), 0) {
                Some(target) => target.position - origin,
                None => (floor.hero.facing + Point::new(1, 0)).with_length(DEFAULT_AIM_DISTANCE),
            };
            let position =
                if kind.get_movement() == Movement::Drop { origin + heading } else { origin };
            spawn_from(floor, progress, kind, position, heading, strength_percent);
            progress.save.discovered.set(kind, 1);
        }
    }
}
