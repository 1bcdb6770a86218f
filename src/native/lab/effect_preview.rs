//! The effect editor's scene: one effect that loops between the hero and a crowd of dummies.

use super::options::list_items;
use thirteen_below::devtools::scene;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{Game, Kind, Movement, Role, TICKS_PER_SECOND};

/// The dummies stand in a square grid to the hero's right, clear of the panel.
const GRID_SIDE: i32 = 3;
const GRID_SPACING: i32 = 12 * PIXEL;
const GRID_OFFSET: Point = Point::new(32 * PIXEL, 0);
pub const DUMMY_COUNT: usize = (GRID_SIDE * GRID_SIDE) as usize;
const DUMMY_HEALTH: i32 = 1 << 20;
/// The pause after an effect ends, and the longest interval between two spawns.
const PAUSE_TICKS: i32 = TICKS_PER_SECOND / 4;
const MAX_INTERVAL_TICKS: i32 = 3 * TICKS_PER_SECOND / 2;

pub struct EffectPreview {
    /// The lab's scene.
    saved_game: Box<Game>,
    grid_center: Point,
    ticks_until_spawn: i32,
}

impl EffectPreview {
    /// Replaces `game` with an empty floor, no band, and the dummies.
    pub fn enter(game: &mut Game) -> Self {
        let mut saved_game: Box<Game> = bytemuck::zeroed_box();
        *saved_game = *game;
        scene::enter_floor(game, 1, list_items().into_iter().map(|item| (item, 0)));
        game.floor.entities.clear();
        game.floor.notification.end_tick = 0;
        for _ in 0..DUMMY_COUNT {
            let dummy = game.floor.entities.allocate_entity();
            (dummy.kind, dummy.remaining_ticks) = (Kind::Skull, -1);
        }
        let grid_center = game.floor.hero.position + GRID_OFFSET;
        Self { saved_game, grid_center, ticks_until_spawn: 0 }
    }

    pub fn leave(self, game: &mut Game) {
        *game = *self.saved_game;
    }

    /// Resets the dummies, removes other monsters, and spawns `effect` when it is due.
    pub fn prepare_tick(&mut self, game: &mut Game, effect: Kind) {
        for index in 0..game.floor.entities.get_count() {
            let entity = &mut game.floor.entities[index];
            // The dummies are the oldest entities, so they keep their indices.
            if index < DUMMY_COUNT {
                let [x, y] = [index as i32 % GRID_SIDE, index as i32 / GRID_SIDE];
                let cell = Point::new(x - GRID_SIDE / 2, y - GRID_SIDE / 2);
                entity.position = self.grid_center + cell * GRID_SPACING;
                (entity.health, entity.max_health) = (DUMMY_HEALTH, DUMMY_HEALTH);
            } else if entity.kind.get_role() == Role::Monster {
                entity.remaining_ticks = 0;
            }
        }
        self.ticks_until_spawn -= 1;
        if self.ticks_until_spawn < 0 {
            self.spawn_effect(game, effect);
        }
    }

    /// Spawns the effect soon, to show an edit.
    pub fn shorten_delay(&mut self) {
        self.ticks_until_spawn = self.ticks_until_spawn.min(PAUSE_TICKS);
    }

    /// A strike flies from the hero to the dummies, and a projectile the other way.
    fn spawn_effect(&mut self, game: &mut Game, effect: Kind) {
        let hero_position = game.floor.hero.position;
        let offset = self.grid_center - hero_position + Point::new(1, 0);
        match (effect.get_role(), effect.get_movement()) {
            (Role::Projectile, _) => game.spawn_from(effect, self.grid_center, offset * -1),
            (_, Movement::Drop) => game.spawn_from(effect, self.grid_center, offset),
            _ => game.spawn_from(effect, hero_position, offset),
        }
        self.ticks_until_spawn =
            (effect.get_lifetime_ticks() + PAUSE_TICKS).min(MAX_INTERVAL_TICKS);
    }
}
