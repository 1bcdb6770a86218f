//! Monsters and bosses: walk cycles, wind-ups and hit effects.

use super::context::layer;
use super::{Canvas, get_wave};
use crate::glyphs::{Color, Sprite};
use crate::point::{Point, TURN};
use crate::sim::{DAMAGE_DISPLAY_TICKS, DISSOLVE_TICKS, Entity, Group};

/// Ticks after a hit for which the victim is white.
const FLASH_TICKS: i32 = 4;

impl Canvas {
    /// `time` is in 32nds of a beat, so that every monster walks in time.
    pub(super) fn draw_monster(&mut self, monster: &Entity, position: Point, time: i32) {
        let (kind, context) = (monster.kind, &mut self.context);
        let is_boss = kind.is_in(Group::Boss);
        let walk_angle = if monster.is_asleep { 0 } else { time * TURN / 32 };
        context.is_flipped = monster.heading.x() < 0;
        context.squash = get_wave(walk_angle, 1) + 2 * i32::from(monster.is_winding_up);
        // Inside the rock it is flat and faint, and it rises as it emerges.
        context.squash += monster.emerge_ticks / 3;
        context.fade += monster.emerge_ticks / 2;
        if monster.is_winding_up {
            context.outline = Color::HURT;
            context.layer = layer::EMISSIVE;
        }
        if monster.damage_ticks > DAMAGE_DISPLAY_TICKS - FLASH_TICKS {
            // A boss covers so much of the screen that only its outline may flash.
            *if is_boss { &mut context.outline } else { &mut context.fill } = Color::WHITE;
        }
        if is_boss {
            self.context.layer = layer::BOSS;
            self.draw_boss_parts(monster, position, get_wave(walk_angle / 2, 2));
        } else {
            let hop = Point::new(0, -2 - get_wave(walk_angle, 1).abs());
            self.draw_sprite(kind.get_sprite(), position + hop);
        }
        if monster.is_elite {
            self.draw_sprite(Sprite::Crown, position + Point::new(0, -5 - kind.get_radius()));
        }
        self.context.reset_style(layer::EMISSIVE);
        if !monster.is_lit {
            self.draw_dot(position + Point::new(-2, -3), Color::HURT);
            self.draw_dot(position + Point::new(1, -3), Color::HURT);
        }
        if monster.damage_ticks > DAMAGE_DISPLAY_TICKS - DISSOLVE_TICKS - 4 {
            self.draw_hit_effect(monster, position);
        }
        self.draw_shadow(position, kind.get_radius());
        if monster.is_winding_up {
            // The path of a lunge.
            self.context.layer = layer::OVERHEAD;
            self.draw_ray(position, monster.lunge.scale_by(1, 2), 0, Color::HURT);
        }
    }

    /// Draws the top, the jaw and the limb, each as a left half and its mirror image.
    fn draw_boss_parts(&mut self, boss: &Entity, position: Point, bob: i32) {
        self.context.squash = 0;
        for index in 0..6 {
            let (part_index, side) = (index / 2, index % 2 * 2 - 1);
            let offset = match part_index {
                0 => Point::new(8 * side, -10),
                1 => Point::new(8 * side, bob.abs() + 6 + 3 * i32::from(boss.is_winding_up)),
                _ => Point::new(20 * side, bob),
            };
            self.context.is_flipped = side > 0;
            let sprite = Sprite::from_index(boss.kind.get_sprite() as i32 + part_index);
            self.draw_sprite(sprite, position + offset);
        }
    }

    /// Draws particles in the monster's own colors.
    fn draw_hit_effect(&mut self, monster: &Entity, position: Point) {
        for index in 0..6 {
            let offset = Point::new(DAMAGE_DISPLAY_TICKS + 4 - monster.damage_ticks, 0);
            let color = monster.kind.get_sprite().get_pixel(7, 7 + index % 3);
            self.draw_dot(position + offset.rotate_by(monster.health + index * 43), color);
        }
    }
}
