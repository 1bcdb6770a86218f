//! The walls of one floor: collision, line of sight and the flow field.

use crate::point::{PIXEL, Point};
use bytemuck::Zeroable;
use core::hash::{Hash, Hasher};

/// World units per tile.
pub const TILE: i32 = 16 * PIXEL;
/// Tiles along each side of the map.
pub const MAP_SIZE: i32 = 64;
const TILE_COUNT: usize = (MAP_SIZE * MAP_SIZE) as usize;
/// This many tiles nearest to the hero, by path length, are marked as seen.
const REVEALED_TILE_COUNT: usize = 70;
/// Half the width of a collision box. The half pixel stops a body against a wall from flickering.
const BODY_HALF_WIDTH: i32 = 4 * PIXEL + PIXEL / 2;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum Tile {
    Wall = 0,
    Open,
    /// Open, and shown on the minimap.
    Seen,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct TileMap {
    tiles: [Tile; TILE_COUNT],
    /// For each tile, the center of the next tile on a shortest path to the hero.
    flow_field: [Point; TILE_COUNT],
    /// The breadth-first queue. Its first element is the tile that the flow field leads to.
    queue: [Point; TILE_COUNT],
}

impl TileMap {
    pub fn get_tile(&self, position: Point) -> Tile {
        self.tiles[get_tile_index(position)]
    }

    pub fn is_wall(&self, position: Point) -> bool {
        self.get_tile(position) == Tile::Wall
    }

    pub fn carve_tile(&mut self, position: Point) {
        self.tiles[get_tile_index(position)] = Tile::Open;
    }

    /// The next tile center on a shortest path from `position` to the hero, or zero without a path.
    pub fn get_flow_target(&self, position: Point) -> Point {
        self.flow_field[get_tile_index(position)]
    }

    /// Recomputes the flow field breadth-first from `hero_position`, and reveals the nearest tiles.
    pub fn update_flow_field(&mut self, hero_position: Point) {
        // Walls are static, so the field is valid until the hero enters another tile.
        if self.queue[0] == hero_position.snap_to_cell_center(TILE) {
            return;
        }
        self.queue[0] = hero_position.snap_to_cell_center(TILE);
        self.flow_field.fill(Point::ZERO);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let center = self.queue[head];
            head += 1;
            let mut offset = Point::new(TILE, 0);
            for _ in 0..4 {
                offset = offset.get_perpendicular();
                let index = get_tile_index(center + offset);
                if self.tiles[index] != Tile::Wall && self.flow_field[index] == Point::ZERO {
                    self.flow_field[index] = center;
                    self.queue[tail] = center + offset;
                    tail += 1;
                    if tail < REVEALED_TILE_COUNT {
                        self.tiles[index] = Tile::Seen;
                    }
                }
            }
        }
    }

    /// Whether no wall lies between `start` and `end`, which are at most eight tiles apart.
    pub fn has_line_of_sight(&self, mut start: Point, end: Point) -> bool {
        const SAMPLE_COUNT: i32 = 8;
        let step = (end - start).scale_by(1, SAMPLE_COUNT);
        for _ in 0..SAMPLE_COUNT {
            if self.is_wall(start) {
                return false;
            }
            start += step;
        }
        true
    }

    /// The position of a body that moves from `start` by `displacement`. Each corner inside a wall
    /// pushes it back, so it slides along walls and around their ends.
    pub fn resolve_movement(&self, start: Point, displacement: Point) -> Point {
        let mut end = start + displacement;
        for _ in 0..BODY_HALF_WIDTH {
            let previous = end;
            let mut corner = Point::new(1, 1);
            for _ in 0..4 {
                corner = corner.get_perpendicular();
                if self.is_wall(previous - corner * BODY_HALF_WIDTH) {
                    end += corner;
                }
            }
            if end == previous {
                break;
            }
        }
        if self.is_wall(end) { start } else { end }
    }

    #[cfg(feature = "netplay")]
    pub(super) fn copy_live_state(&mut self, source: &Self) {
        self.tiles = source.tiles;
        self.flow_field = source.flow_field;
        self.queue[0] = source.queue[0];
    }
}

// The flow field and the queue are derived from the tiles and the hero's position.
impl Hash for TileMap {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

/// The map wraps, so every position has a tile.
fn get_tile_index(position: Point) -> usize {
    let bits = position.to_bits() as usize;
    (bits >> 9 & 0x3f) | (bits >> 19 & 0xfc0)
}
