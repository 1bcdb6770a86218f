//! Chooses the bot's direction: simulates each candidate for a few steps and takes the cheapest.

use super::observation::{Observation, Path, Threat};
use crate::point::{PIXEL, Point, TURN};
use crate::sim::{DASH_SPEED, DASH_TICKS, Game, Kind, MAX_DEFLECTION, TICKS_PER_SECOND, TILE};

/// The directions that a keyboard can produce.
const DIRECTION_COUNT: i32 = 8;
const LOOKAHEAD_STEPS: i32 = 5;
const TICKS_PER_STEP: i32 = 4;
/// While it walks, the bot avoids only this many threats, the nearest.
const WALK_THREAT_COUNT: usize = 8;
/// A threat whose edge is nearer than this adds to a direction's cost.
const SAFETY_MARGIN: i32 = 12 * PIXEL;
/// The threat cost of the best walk above which the bot considers itself in danger.
const DANGER_COST: i32 = 300;
/// The distance that the bot keeps from the monster that it attacks.
const COMBAT_RANGE: i32 = 40 * PIXEL;
const MAX_FARMING_TICKS: i32 = 180 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Fights awake monsters, collects drops, then follows the path markers.
    #[default]
    Ordinary,
    /// Follows the path markers and stops only for a boss.
    Rush,
    /// Hunts every visible monster on each floor, for three minutes or down to half its health.
    Farm,
}

/// A direction, with the costs of its simulated path.
#[derive(Clone, Copy)]
pub struct Move {
    pub direction: Point,
    threat_cost: i32,
    total_cost: i32,
}

/// What a decision is based on: a delayed observation, and the hero's current position.
pub struct Situation<'a> {
    pub observation: &'a Observation,
    /// The threats that the bot watches, nearest first.
    pub threats: &'a [Threat],
    /// Ticks since it saw them.
    pub threat_age: i32,
    /// Whether it is at camp with gold to spend.
    pub is_shopping: bool,
    pub game: &'a Game,
    pub strategy: Strategy,
    pub current_direction: Point,
}

impl Situation<'_> {
    pub fn choose_walk(&self) -> Move {
        self.choose_move(0)
    }

    pub fn choose_dash(&self) -> Move {
        self.choose_move(DASH_TICKS)
    }

    /// Whether a dash escapes a danger or, if `is_streak_due`, does not lead into one.
    pub fn should_dash(&self, is_streak_due: bool) -> bool {
        // A dash would carry the hero off the stair.
        if self.game.floor.hero.dwell_ticks > 0 {
            return false;
        }
        let walk_cost = self.choose_walk().threat_cost;
        (is_streak_due || walk_cost > DANGER_COST)
            && self.choose_dash().threat_cost < walk_cost.max(DANGER_COST)
    }

    /// Returns the cheapest move that starts with `dash_ticks` of a dash.
    fn choose_move(&self, dash_ticks: i32) -> Move {
        let game = self.game;
        let floor = &game.floor;
        let (target, range) = self.choose_target();
        let avoids_stair = self.is_farming() && floor.remaining_objectives == 0;
        let walk_length = game.progress.get_hero_speed() * TICKS_PER_STEP;
        let simulate_move = |direction: Point| {
            let (mut position, mut threat_cost) = (floor.hero.position, 0);
            let mut other_cost = (direction - self.current_direction).get_length() / 4;
            let walk = direction.with_length(walk_length);
            for tick in 0..dash_ticks {
                let length = walk_length / TICKS_PER_STEP + DASH_SPEED * (dash_ticks - tick);
                position = floor.tiles.resolve_movement(position, direction.with_length(length));
            }
            for step in 1..=LOOKAHEAD_STEPS {
                position = floor.tiles.resolve_movement(position, walk);
                threat_cost +=
                    self.get_threat_score(position, dash_ticks, step * TICKS_PER_STEP) / (step + 1);
                if avoids_stair && (position - floor.objective_position).get_length() < TILE {
                    other_cost += i32::from(i16::MAX);
                }
                if step == 2 {
                    other_cost += ((target - position).get_length() - range).abs();
                }
            }
            Move { direction, threat_cost, total_cost: threat_cost + other_cost }
        };
        // Standing still at the way home would end the run, and a waiting floor starts on a step.
        let is_at_home = floor.notification.kind == Kind::Home && floor.hero.dwell_ticks > 0;
        let may_stand = dash_ticks == 0 && !is_at_home && floor.has_ticked() && !floor.is_waiting();
        (0..DIRECTION_COUNT)
            .map(|index| Point::new(MAX_DEFLECTION, 0).rotate_by(index * TURN / DIRECTION_COUNT))
            .chain(may_stand.then_some(Point::ZERO))
            .map(simulate_move)
            .min_by_key(|candidate| candidate.total_cost)
            .expect("there are eight directions")
    }

    fn is_farming(&self) -> bool {
        let Game { floor, progress, .. } = self.game;
        self.strategy == Strategy::Farm
            && floor.tick_count < MAX_FARMING_TICKS
            && progress.run.depth > 0
            && 2 * progress.run.health > progress.get_max_health()
    }

    /// Returns a position, and the distance to keep from it.
    fn choose_target(&self) -> (Point, i32) {
        let Observation { boss, loot, stall, monster, awake_count, waypoint, .. } =
            *self.observation;
        let (floor, is_farming) = (&self.game.floor, self.is_farming());
        let is_lantern_low = floor.get_fuel(2) < 2;
        // Below half a lantern, the next brazier takes priority over combat.
        let is_rushing = self.strategy == Strategy::Rush || !is_farming && is_lantern_low;
        // Instruments aim only at what is lit.
        let range = COMBAT_RANGE.min(floor.get_light_radius() - SAFETY_MARGIN / 2);
        let approach = |path: Path| {
            if path.length < range + TILE {
                (path.destination, range)
            } else {
                (path.first_waypoint, 0)
            }
        };
        if let Some(stall) = stall.filter(|_| self.is_shopping) {
            (stall.first_waypoint, 0)
        } else if let Some(boss) =
            boss.filter(|_| self.strategy == Strategy::Rush || loot.is_none() || !is_lantern_low)
        {
            approach(boss)
        } else if let Some(loot) = loot.filter(|_| !is_rushing || boss.is_some()) {
            (loot.first_waypoint, 0)
        } else if let Some(monster) =
            monster.filter(|_| is_farming || awake_count > 0 && !is_rushing)
        {
            approach(monster)
        } else if is_farming && floor.remaining_objectives == 0 {
            let wander = Point::new(COMBAT_RANGE, 0)
                .rotate_by(floor.tick_count / (3 * TICKS_PER_SECOND) * 101);
            (floor.hero.position + wander, 0)
        } else {
            (waypoint.unwrap_or(floor.hero.position), 0)
        }
    }

    /// The cost of being at `position` after `dash_ticks` and then `walk_ticks`.
    fn get_threat_score(&self, position: Point, dash_ticks: i32, walk_ticks: i32) -> i32 {
        let flight_ticks = self.threat_age + dash_ticks + walk_ticks;
        // During a dash, pursuers head for where the hero has been and gain little.
        let pursuit_ticks = flight_ticks - dash_ticks / 2;
        // A player looks at where a dash would land, which is beyond the nearest threats.
        let threat_count = if dash_ticks > 0 { usize::MAX } else { WALK_THREAT_COUNT };
        let intrusions = self.threats.iter().take(threat_count).map(|threat| {
            let offset = threat.position + threat.velocity * flight_ticks - position;
            let (reach, radius) = (threat.pursuit_speed * pursuit_ticks, threat.radius * PIXEL);
            // Most threats are far away, and this test needs no division.
            let max_distance = (SAFETY_MARGIN + radius + reach).min(4 * (SAFETY_MARGIN + radius));
            if offset.get_length_squared() >= max_distance * max_distance {
                return 0;
            }
            let distance = offset.get_length();
            (SAFETY_MARGIN + radius - (distance - reach).max(distance / 4)).max(0)
        });
        intrusions.map(|intrusion| intrusion * intrusion / 150).sum()
    }
}
