//! Entities, and the path markers that lead to the objective.

use super::context::layer;
use super::{CENTER, Canvas, DITHER_LEVELS, get_wave};
use crate::glyphs::{Color, Sprite};
use crate::point::Point;
use crate::sim::{DISSOLVE_TICKS, Entity, Game, Group, Kind, MAX_NEIGHBORS, RenderStyle, Role};

/// An entity further than this many pixels from the center neither shows nor lights the picture.
const CULL_RADIUS: i32 = 125;
/// This many entities cover the screen twice. Beyond them, monsters in dense crowds are skipped.
const OVERDRAW_LIMIT: i32 = 1024;
const MAX_STRIKE_FADE: i32 = DITHER_LEVELS / 2;

impl Canvas {
    pub(super) fn draw_entities(&mut self, game: &Game) {
        let floor = &game.floor;
        self.context.reset_style(layer::EMISSIVE);
        self.context.outline = Color::BLUE;
        // Arrows that led to a boss would be an invitation to walk into it.
        for marker in floor.iter_path_markers().take_while(|_| floor.boss_stage == 0) {
            let step = marker - floor.tiles.get_flow_target(marker);
            let tip = self.to_screen_position(
                marker + step.scale_by((floor.rhythm.animation_time & 31) - 32, 32),
            );
            // An arrowhead that advances one tile per beat.
            for angle in [-96, 96] {
                self.draw_ray(tip, step.rotate_by(angle).with_length(7), 0, Color::BLUE);
            }
        }
        self.draw_props(game);
        let mut drawn_count = 0;
        for entity in floor.entities.iter() {
            let position = self.to_screen_position(entity.position);
            if (position - CENTER).get_length() < CULL_RADIUS
                && (entity.neighbor_count < MAX_NEIGHBORS as i32 || drawn_count < OVERDRAW_LIMIT)
            {
                drawn_count += 1;
                self.draw_entity(game, entity, position);
            }
            if entity.kind.is_in(Group::Boss) {
                // It covers the experience gauge.
                self.context.reset_style(layer::HUD + 2);
                self.draw_gauge(Point::ZERO, 160, entity.health, entity.max_health, Color::HURT);
                // Marks where its stages begin.
                self.draw_rectangle(Point::new(53, 0), 1, 3, Color::WHITE);
                self.draw_rectangle(Point::new(106, 0), 1, 3, Color::WHITE);
            }
        }
    }

    fn draw_entity(&mut self, game: &Game, entity: &Entity, mut position: Point) {
        let (kind, role) = (entity.kind, entity.kind.get_role());
        let time = game.floor.rhythm.animation_time;
        if kind.get_light_radius() > 0 {
            let radius = kind.get_light_radius() + get_wave(time * 8, 2);
            self.light_map.add_light(game, entity.position, radius);
        }
        self.context.reset_sorted_style(position);
        if role == Role::Strike || kind.is_in(Group::Pickup) {
            self.context.layer = layer::EMISSIVE;
        }
        if role == Role::Projectile {
            self.context.layer = layer::PROJECTILE;
            self.context.fill = Color::HURT;
        }
        if entity.remaining_ticks >= 0 {
            self.context.fade = DITHER_LEVELS - entity.remaining_ticks * 2;
        }
        let (color, radius) = (kind.get_color(), game.progress.get_scaled_radius(kind));
        if role == Role::Strike {
            // Strikes thin out as more notes are in the air.
            let crowding = game.floor.live_note_mask.count_ones() as i32 / 2;
            self.context.fade = self.context.fade.max(crowding.min(MAX_STRIKE_FADE));
        }
        match kind.get_style() {
            RenderStyle::Ring => {
                // A stationary strike expands to its radius as it fades.
                let is_expanding = kind.get_lifetime_ticks() == DISSOLVE_TICKS;
                let inset = if is_expanding { entity.remaining_ticks.pow(2) / 8 } else { 0 };
                self.draw_ring(position, radius - inset, color);
                if role != Role::Strike {
                    self.draw_dot(position, Color::WHITE);
                }
            }
            RenderStyle::Ray => {
                let vector = self.to_screen_position(entity.origin) - position;
                self.draw_ray(position, vector, radius - 4, color);
            }
            RenderStyle::Note => {
                self.context.fill = color;
                self.draw_sprite(Sprite::Note, position);
            }
            RenderStyle::Sprite if role == Role::Monster => {
                self.draw_monster(entity, position, time);
                if kind.is_in(Group::Boss)
                    && let Some(stolen) = game.floor.rhythm.get_stolen_instrument()
                {
                    self.context.reset_style(layer::HERO);
                    self.draw_sprite(stolen.get_sprite(), position + Point::new(0, 12));
                }
            }
            RenderStyle::Sprite => {
                if entity.position == game.floor.objective_position {
                    self.context.outline = Color::BLUE;
                }
                if kind == Kind::Fire {
                    self.draw_sprite(Sprite::Brazier, position);
                    self.context.is_flipped = time & 8 != 0;
                    self.context.squash = get_wave(time * 20, 1);
                    position += Point::new(0, -6);
                }
                if matches!(kind, Kind::Stair | Kind::Home) {
                    self.context.layer = layer::EXIT;
                    self.context.fade = game.floor.remaining_objectives.min(1) * DITHER_LEVELS / 2;
                }
                self.draw_sprite(kind.get_sprite(), position);
                if kind == Kind::Stair && game.progress.run.depth == 0 {
                    self.context.reset_style(layer::EMISSIVE);
                    let label_position = position + Point::new(-2, 10);
                    self.draw_number(label_position, Color::WHITE, entity.destination_depth);
                }
            }
        }
    }
}
