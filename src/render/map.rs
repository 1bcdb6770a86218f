//! The map in the pause menu, at one pixel for each tile.

use super::Canvas;
use crate::glyphs::Color;
use crate::point::Point;
use crate::sim::{Game, Group, MAP_SIZE, TILE, Tile};

/// The pixel of the map's first tile. Rooms are near its center, and the rest is cropped or empty.
const CORNER: Point = Point::new(104, -12);

impl Canvas {
    /// Draws the seen tiles and fixtures, the objective and the hero.
    pub(super) fn draw_map(&mut self, game: &Game) {
        let floor = &game.floor;
        for index in 0..MAP_SIZE * MAP_SIZE {
            let position = Point::new(index % MAP_SIZE, index / MAP_SIZE) * TILE;
            if floor.tiles.get_tile(position) == Tile::Seen {
                self.draw_map_dot(position, Color::SLATE);
            }
        }
        for entity in floor.entities.iter() {
            if entity.kind.is_in(Group::Fixture)
                && floor.tiles.get_tile(entity.position) == Tile::Seen
            {
                self.draw_map_dot(entity.position, entity.kind.get_color());
            }
        }
        self.draw_map_dot(floor.objective_position, Color::BLUE);
        self.draw_map_dot(floor.hero.position, Color::WHITE);
    }

    fn draw_map_dot(&mut self, world_position: Point, color: Color) {
        self.draw_dot(CORNER + world_position.scale_by(1, TILE), color);
    }
}
