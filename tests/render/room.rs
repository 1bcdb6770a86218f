//! A fixed scene, which changes with neither level generation nor balance.

use crate::harness::Harness;
use thirteen_below::point::Point;
use thirteen_below::sim::{Entity, Kind, TILE};

/// `#` is a wall. The hero is in the center, with a pillar two tiles to the left.
const LAYOUT: [&str; 9] = [
    "#########",
    "##.....##",
    ".........",
    ".........",
    "..#......",
    ".........",
    ".........",
    "##.....##",
    "#########",
];

/// An empty room in the biome of floor `depth`, after its fade-in, with a hero at 3 health.
pub fn create_room(depth: i32) -> Harness {
    let mut game = Harness::at_camp();
    let center = game.floor.hero.position;
    bytemuck::write_zeroes(&mut game.floor);
    for (y, row) in (-4..).zip(LAYOUT) {
        for (x, _) in (-4..).zip(row.chars()).filter(|&(_, tile)| tile == '.') {
            game.floor.tiles.carve_tile(center + Point::new(x, y) * TILE);
        }
    }
    game.floor.tiles.update_flow_field(center);
    (game.floor.hero.position, game.floor.objective_position) = (center, center);
    (game.floor.tick_count, game.screen_age) = (100, 100);
    (game.progress.run.depth, game.progress.run.health) = (depth, 3);
    game
}

/// Spawns a lit `kind` without a timeout, (`x`, `y`) pixels from the hero and facing it.
pub fn spawn_posed(game: &mut Harness, kind: Kind, x: i32, y: i32) -> &mut Entity {
    let hero_position = game.floor.hero.position;
    let entity = game.spawn_entity(kind, x, y);
    (entity.origin, entity.heading) = (hero_position, hero_position - entity.position);
    (entity.health, entity.max_health) = (100, 100);
    (entity.remaining_ticks, entity.phase, entity.is_lit) = (-1, 0, true);
    entity
}
