//! Level generation: carves a floor and populates it, from the floor's random generator alone.

use super::systems::spawn::{spawn_at, spawn_pack};
use super::{BIOMES, Biome, FLOORS_PER_BIOME, FloorState, Group, Kind, MAP_SIZE, Progress, TILE};
use crate::point::Point;

/// The hero's starting position.
const CENTER: Point = Point::new(MAP_SIZE / 2 * TILE + TILE / 2, MAP_SIZE / 2 * TILE + TILE / 2);
const CHEST_ROOM_NUMBER: i32 = 3;
/// Tiles between the centers of adjacent rooms.
const ROOM_SPACING: i32 = 8;
/// Rooms stay this close to [`CENTER`], so that every off-screen spawn position is inside the map.
const MAX_ROOM_DISTANCE: i32 = 21 * TILE;
/// Squared radii in tiles.
const PASSAGE_SIZE: i32 = 2;
const ARENA_SIZE: i32 = 72;

pub fn generate_floor(floor: &mut FloorState, progress: &Progress) {
    let (run, biome) = (&progress.run, progress.run.get_biome());
    floor.hero.position = CENTER;
    carve_disc(floor, biome, CENTER, biome.room_size.into());
    if run.depth == 0 {
        populate_camp(floor, progress);
    } else {
        let exit_room = if run.is_boss_floor() {
            generate_arena(floor, progress)
        } else {
            generate_rooms(floor, progress)
        };
        spawn_at(floor, progress, Kind::Stair, exit_room - Point::new(2 * TILE, 0))
            .destination_depth = run.depth + 1;
        spawn_at(floor, progress, Kind::Home, exit_room + Point::new(2 * TILE, 0));
    }
}

fn populate_camp(floor: &mut FloorState, progress: &Progress) {
    spawn_at(floor, progress, Kind::Fire, CENTER + Point::new(0, -TILE * 3 / 2));
    spawn_at(floor, progress, Kind::Shop, CENTER + Point::new(-2 * TILE, -TILE));
    spawn_at(floor, progress, Kind::Codex, CENTER + Point::new(2 * TILE, -TILE));
    let last_biome_index = progress.save.unlocked_stair_count % BIOMES.len() as i32;
    for biome_index in 0..last_biome_index + 1 {
        let offset = Point::new((2 * biome_index - last_biome_index) * TILE * 3 / 4, 2 * TILE);
        spawn_at(floor, progress, Kind::Stair, CENTER + offset).destination_depth =
            FLOORS_PER_BIOME * biome_index + 1;
    }
}

/// Returns the position between the exits.
fn generate_arena(floor: &mut FloorState, progress: &Progress) -> Point {
    let biome = progress.run.get_biome();
    carve_disc(floor, biome, CENTER, ARENA_SIZE);
    spawn_at(floor, progress, biome.boss, CENTER - Point::new(0, 7 * TILE / 2));
    floor.remaining_objectives = 1;
    floor.pending_packs = 40;
    // At two tiles below the center, the exits would be inside the pillars of the Deep.
    let exit_room = CENTER + Point::new(0, 3 * TILE);
    spawn_at(floor, progress, Kind::Fire, exit_room);
    exit_room
}

/// Carves rooms along a random walk, so that all are connected. Returns the last room's center.
fn generate_rooms(floor: &mut FloorState, progress: &Progress) -> Point {
    floor.remaining_objectives = progress.run.get_biome().brazier_count.into();
    if progress.run.depth == 1 {
        (floor.is_prelude, floor.awaits_dash) = (true, true);
    } else {
        floor.pending_packs = progress.run.get_wave_size();
        floor.show_notification(Kind::Fire, floor.remaining_objectives);
        // Half the floors have an omen.
        let omen_index = floor.random.next_below(2 * Group::Omen.get_size());
        if omen_index < Group::Omen.get_size() {
            floor.omen = Group::Omen.get_kind(omen_index);
            floor.notification.kind = floor.omen;
        }
    }
    let (mut position, mut step, mut room_count) = (CENTER, Point::new(TILE, 0), 0);
    while room_count < 2 * floor.remaining_objectives {
        for _ in 0..floor.random.next_below(4) {
            step = step.get_perpendicular();
        }
        let next_room = position + step * ROOM_SPACING;
        if (next_room - CENTER).get_length() < MAX_ROOM_DISTANCE {
            let is_new_room = floor.tiles.is_wall(next_room);
            while position != next_room {
                position += step;
                carve_disc(floor, progress.run.get_biome(), position, PASSAGE_SIZE);
            }
            if is_new_room {
                room_count += 1;
                populate_room(floor, progress, position, room_count);
            }
        }
    }
    position
}

fn populate_room(floor: &mut FloorState, progress: &Progress, center: Point, room_number: i32) {
    let biome = progress.run.get_biome();
    carve_disc(floor, biome, center, biome.room_size.into());
    if room_number % 2 == 0 {
        spawn_at(floor, progress, Kind::Brazier, center);
    }
    if room_number == CHEST_ROOM_NUMBER {
        spawn_at(floor, progress, Kind::Chest, center);
        spawn_pack(floor, progress, center, 100);
    }
    let mut corner = Point::new(TILE, TILE);
    for _ in 0..2 {
        corner = corner.get_perpendicular();
        spawn_pack(floor, progress, center + corner, 0);
    }
}

/// Opens the tiles within a squared radius of `size` around `center`, except the biome's pillars.
fn carve_disc(floor: &mut FloorState, biome: &Biome, center: Point, size: i32) {
    let size = size + floor.random.next_below(biome.size_variation.into());
    for y in -8..9 {
        for x in -8..9 {
            let offset = Point::new(x, y);
            if offset.get_length_squared() <= size && (x * y).abs() != biome.pillar_product.into() {
                floor.tiles.carve_tile(center + offset * TILE);
            }
        }
    }
}
