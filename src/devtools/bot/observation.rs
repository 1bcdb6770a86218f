//! What the bot extracts from one frame.

use crate::devtools::is_on_screen;
use crate::point::Point;
use crate::sim::content::Trait;
use crate::sim::{Entity, Game, Group, Kind, Role, TILE};

/// The bot notices only this many threats, the nearest.
pub const MAX_THREATS: usize = 24;
const MAX_PATH_TILES: i32 = 9;

/// An entity that damages the hero on contact.
#[derive(Clone, Copy, Default)]
pub struct Threat {
    pub position: Point,
    /// A projectile's velocity, or that of a monster's expected lunge.
    pub velocity: Point,
    /// The speed at which it follows the hero.
    pub pursuit_speed: i32,
    /// In pixels.
    pub radius: i32,
}

/// A route from the hero to an entity on screen.
#[derive(Clone, Copy)]
pub struct Path {
    pub destination: Point,
    pub first_waypoint: Point,
    pub length: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Observation {
    /// Nearest first.
    threats: [Threat; MAX_THREATS],
    threat_count: usize,
    /// Awake monsters on screen.
    pub awake_count: i32,
    /// The shortest path to an entity of each category.
    pub monster: Option<Path>,
    pub boss: Option<Path>,
    pub loot: Option<Path>,
    pub stall: Option<Path>,
    /// The nearest path marker, or the floor's goal once that is near.
    pub waypoint: Option<Point>,
}

impl Observation {
    pub fn capture(game: &Game) -> Self {
        let (hero, goal) = (game.floor.hero.position, game.floor.objective_position);
        let waypoint =
            (goal != Point::ZERO).then(|| game.floor.iter_path_markers().last().unwrap_or(goal));
        let mut observation = Self { waypoint, ..Self::default() };
        for entity in game.floor.entities.iter().filter(|entity| is_on_screen(game, entity)) {
            let category = match entity.kind.get_role() {
                Role::Monster if entity.kind.is_in(Group::Boss) => Some(&mut observation.boss),
                Role::Monster => Some(&mut observation.monster),
                // A moving pickup is already flying to the hero.
                Role::Pickup if entity.kind != Kind::Brazier && entity.velocity == Point::ZERO => {
                    Some(&mut observation.loot)
                }
                Role::Fixture if entity.kind == Kind::Shop => Some(&mut observation.stall),
                _ => None,
            };
            if let Some(shortest) = category {
                keep_shorter_path(shortest, game, entity.position);
            }
            observation.awake_count += i32::from(entity.is_living_monster() && !entity.is_asleep);
            if let Some(threat) = get_threat(entity, game) {
                observation.track_threat(threat, hero);
            }
        }
        observation
    }

    /// The nearest threats, at most `max_count` of them.
    pub fn get_threats(&self, max_count: usize) -> &[Threat] {
        &self.threats[..self.threat_count.min(max_count)]
    }

    /// Inserts `threat` in order of distance, and drops the furthest one if all slots are in use.
    fn track_threat(&mut self, threat: Threat, hero: Point) {
        let get_distance = |threat: &Threat| (threat.position - hero).get_length_squared();
        let threats = &self.threats[..self.threat_count];
        let index = threats.partition_point(|other| get_distance(other) <= get_distance(&threat));
        if index < MAX_THREATS {
            self.threat_count = (self.threat_count + 1).min(MAX_THREATS);
            self.threats.copy_within(index..self.threat_count - 1, index + 1);
            self.threats[index] = threat;
        }
    }
}

/// Replaces `shortest` with the path to `destination` if that is shorter.
fn keep_shorter_path(shortest: &mut Option<Path>, game: &Game, destination: Point) {
    let max_length = shortest.map_or(i32::MAX, |path| path.length);
    if (destination - game.floor.hero.position).get_length() < max_length
        && let Some(path) = find_path(game, destination).filter(|path| path.length < max_length)
    {
        *shortest = Some(path);
    }
}

/// Follows the flow field from `destination` to the hero, for at most [`MAX_PATH_TILES`].
fn find_path(game: &Game, destination: Point) -> Option<Path> {
    let hero = game.floor.hero.position;
    let mut first_waypoint = destination;
    for tile_count in 0..MAX_PATH_TILES {
        let distance = (first_waypoint - hero).get_length();
        if distance < 2 * TILE && game.floor.tiles.has_line_of_sight(first_waypoint, hero) {
            return Some(Path {
                destination,
                first_waypoint,
                length: tile_count * TILE + distance,
            });
        }
        first_waypoint = game.floor.tiles.get_flow_target(first_waypoint);
    }
    None
}

fn get_threat(entity: &Entity, game: &Game) -> Option<Threat> {
    let kind = entity.kind;
    let stationary = Threat {
        position: entity.position,
        velocity: Point::ZERO,
        pursuit_speed: 0,
        radius: kind.get_radius(),
    };
    match kind.get_role() {
        Role::Projectile => Some(Threat { velocity: entity.velocity, ..stationary }),
        Role::Monster if entity.remaining_ticks > 0 || kind.has_trait(Trait::DrainsFuel) => None,
        Role::Monster if entity.is_asleep => Some(stationary),
        Role::Monster if entity.is_winding_up => {
            Some(Threat { velocity: entity.lunge.scale_by(1, 3), ..stationary })
        }
        Role::Monster => Some(Threat {
            velocity: entity.velocity.scale_by(1, 2),
            pursuit_speed: if kind.is_in(Group::Boss) { game.floor.boss_script } else { kind }
                .get_speed(),
            ..stationary
        }),
        _ => None,
    }
}
