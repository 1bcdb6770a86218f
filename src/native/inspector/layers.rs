//! Debug overlays of the simulation's internal state.

use crate::overlay::Overlay;
use miniquad::KeyCode;
use thirteen_below::glyphs::Color;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::render::SIZE;
use thirteen_below::sim::quadtree::{LEAF_WIDTH, ROOT_WIDTH};
use thirteen_below::sim::{Game, HERO_RADIUS, Role, TILE};

pub struct Layer {
    pub key: KeyCode,
    pub name: &'static str,
    pub draw: fn(&Game, &mut Overlay),
}

pub const LAYERS: [Layer; 4] = [
    Layer { key: KeyCode::F4, name: "quadtree", draw: draw_quadtree },
    Layer { key: KeyCode::F5, name: "flow", draw: draw_flow_field },
    Layer { key: KeyCode::F6, name: "hits", draw: draw_hit_circles },
    Layer { key: KeyCode::F7, name: "lights", draw: draw_light_radii },
];

/// Draws the subdivisions of each non-empty node, and the entity count of each leaf.
fn draw_quadtree(game: &Game, overlay: &mut Overlay) {
    let mut nodes = vec![(Point::ZERO, ROOT_WIDTH)];
    while let Some((corner, width)) = nodes.pop() {
        let entity_count = game.floor.quadtree.count_points(corner, width);
        let origin = overlay.canvas.to_screen_position(corner);
        let (side, half) = (width / PIXEL, width / 2);
        let offset = |x, y| origin + Point::new(x, y);
        if entity_count > 0 && width == LEAF_WIDTH {
            overlay.draw_label(offset(1, 1), Color::BLUE, &entity_count.to_string());
        } else if entity_count > 0 {
            overlay.draw_line(offset(side / 2, 0), offset(side / 2, side), Color::BLUE);
            overlay.draw_line(offset(0, side / 2), offset(side, side / 2), Color::BLUE);
            let quadrants = [(0, 0), (half, 0), (0, half), (half, half)];
            nodes.extend(quadrants.map(|(x, y)| (corner + Point::new(x, y), half)));
        }
    }
}

/// Draws a line from each visible tile's center towards the next tile on the path to the hero.
fn draw_flow_field(game: &Game, overlay: &mut Overlay) {
    let range = SIZE * PIXEL / TILE / 2 + 1;
    for (x, y) in (-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y))) {
        let tile = game.floor.hero.position.snap_to_cell_center(TILE) + Point::new(x, y) * TILE;
        let (next_tile, origin) =
            (game.floor.tiles.get_flow_target(tile), overlay.canvas.to_screen_position(tile));
        if next_tile != Point::ZERO {
            overlay.draw_line(origin, origin + (next_tile - tile).with_length(7), Color::GREEN);
            overlay.draw_pixel(origin, Color::WHITE);
        }
    }
}

fn draw_hit_circles(game: &Game, overlay: &mut Overlay) {
    for entity in game.floor.entities.iter() {
        let color = match entity.kind.get_role() {
            Role::Inert => continue,
            Role::Monster | Role::Projectile => Color::HURT,
            Role::Strike => Color::BLUE,
            Role::Pickup | Role::Fixture => Color::GREEN,
        };
        overlay.draw_world_circle(entity.position, entity.kind.get_radius() * PIXEL, color);
    }
    for hero in [game.floor.hero, game.floor.partner] {
        overlay.draw_world_circle(hero.position, HERO_RADIUS * PIXEL, Color::WHITE);
    }
}

/// Draws the radius in which the lantern wakes monsters, and the radius of every other light.
fn draw_light_radii(game: &Game, overlay: &mut Overlay) {
    for entity in game.floor.entities.iter().filter(|entity| entity.kind.get_light_radius() > 0) {
        let radius = entity.kind.get_light_radius() * PIXEL;
        overlay.draw_world_circle(entity.position, radius, Color::ORANGE);
    }
    for hero in [game.floor.hero, game.floor.partner] {
        overlay.draw_world_circle(hero.position, game.floor.get_light_radius(), Color::YELLOW);
    }
}
