//! Sets up game states directly, for the lab, the tests and the benchmark. Each scene is identical
//! natively and in wasm.

use super::bot::Bot;
use crate::input::{Input, MAX_DEFLECTION};
use crate::point::{PIXEL, Point};
use crate::sim::{Game, Kind, MAP_SIZE, MAX_LEVEL, Random, Role, TICKS_PER_SECOND, TILE};

const PACKED_RADIUS: i32 = 64 * PIXEL;
const BENCHMARK_BAND: [Kind; 4] = [Kind::Lute, Kind::Drum, Kind::Bell, Kind::Horn];
/// [`set_up_fight`] plays until this many monsters are awake.
const FIGHT_MONSTER_COUNT: usize = 20;

/// The spatial distribution of a spawned crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrowdShape {
    /// Uniform over the floor's open tiles.
    Spread,
    /// Uniform over the open tiles around the hero, all on screen.
    Packed,
    /// A single position from the `Packed` distribution.
    Heap,
}

impl CrowdShape {
    pub const ALL: [Self; 3] = [Self::Spread, Self::Packed, Self::Heap];

    /// Samples a position. `Heap` does not advance `random`, so it repeats its position.
    fn sample_position(self, game: &Game, random: &mut Random) -> Point {
        let mut random_copy = *random;
        let random = if self == Self::Heap { &mut random_copy } else { random };
        // The loop terminates because the hero's own tile is open.
        loop {
            let sample =
                Point::new(random.next_below(MAP_SIZE * TILE), random.next_below(MAP_SIZE * TILE));
            let offset = sample.scale_by(2 * PACKED_RADIUS, MAP_SIZE * TILE)
                - Point::new(PACKED_RADIUS, PACKED_RADIUS);
            let in_range = self == Self::Spread || offset.get_length() < PACKED_RADIUS;
            let position =
                if self == Self::Spread { sample } else { game.floor.hero.position + offset };
            if in_range && !game.floor.tiles.is_wall(position) {
                return position;
            }
        }
    }
}

/// Spawns `count` awake entities, cycling through `kinds`. It stops early if the pool is full.
pub fn spawn_crowd(
    game: &mut Game,
    kinds: &[Kind],
    count: usize,
    shape: CrowdShape,
    random: &mut Random,
) {
    let end_index = game.floor.entities.get_count() + count;
    for &kind in kinds.iter().cycle().take(count) {
        let first_index = game.floor.entities.get_count();
        if first_index >= end_index || game.floor.entities.is_full() {
            break;
        }
        game.spawn_at(kind, game.floor.hero.position);
        for index in first_index..game.floor.entities.get_count() {
            game.floor.entities[index].position = shape.sample_position(game, random);
            game.floor.entities[index].is_asleep = false;
            // A kind spawns as a pack, and the last pack may exceed `count`.
            if index >= end_index {
                game.floor.entities[index].remaining_ticks = 0;
            }
        }
    }
    game.floor.entities.remove_dead();
}

/// Starts the floor at `depth` (0 is camp) with the given item `effective_levels` and full health,
/// as if the player had already moved.
pub fn enter_floor(
    game: &mut Game,
    depth: i32,
    effective_levels: impl IntoIterator<Item = (Kind, i32)>,
) {
    game.enter_floor(depth);
    game.floor.skip_waiting();
    for (item, effective_level) in effective_levels {
        set_effective_level(game, item, effective_level);
    }
    game.progress.run.health = game.progress.get_max_health();
}

/// Sets the total level of an instrument or a charm, upgrades and the relic included.
pub fn set_effective_level(game: &mut Game, item: Kind, effective_level: i32) {
    // A lute level of 0 opens the band menu, so a negative upgrade cancels the lute instead.
    let level = effective_level.max((item == Kind::Lute).into());
    let progress = &mut game.progress;
    progress.run.levels.set(item, level);
    let missing_levels = effective_level - progress.get_effective_level(item);
    progress.save.upgrades.set(item, progress.save.upgrades.get(item) + missing_levels);
}

/// The input for every tick of [`set_up_crowd`]'s scene.
pub fn get_crowd_input() -> Input {
    Input { steer: Point::new(MAX_DEFLECTION, MAX_DEFLECTION / 2), ..Input::default() }
}

/// Benchmark scene: exactly `count` awake monsters and a band at its maximum level. Neither the
/// monsters nor the hero can die.
pub fn set_up_crowd(game: &mut Game, seed: u32, count: usize, shape: CrowdShape) {
    reset_with_band(game, seed, 2, MAX_LEVEL);
    game.floor.entities.clear();
    let kinds = game.progress.run.get_biome().monsters;
    spawn_crowd(game, &kinds, count, shape, &mut Random(seed as i32));
    for index in 0..game.floor.entities.get_count() {
        game.floor.entities[index].health = i32::MAX / 2;
    }
}

/// Benchmark scene: the bot plays the floor at `depth` until it is in a fight, for at most a minute.
/// The hero cannot die.
pub fn set_up_fight(game: &mut Game, seed: u32, depth: i32) {
    reset_with_band(game, seed, depth, (depth / 2 + 1).min(MAX_LEVEL));
    let mut bot = Bot::default();
    for _ in 0..60 * TICKS_PER_SECOND {
        game.update(bot.next_input(game));
        if count_awake_monsters(game) >= FIGHT_MONSTER_COUNT {
            break;
        }
    }
}

/// Counts over the whole floor.
pub fn count_awake_monsters(game: &Game) -> usize {
    let monsters =
        game.floor.entities.iter().filter(|entity| entity.kind.get_role() == Role::Monster);
    monsters.filter(|monster| !monster.is_asleep).count()
}

fn reset_with_band(game: &mut Game, seed: u32, depth: i32, level: i32) {
    bytemuck::write_zeroes(game);
    game.start(seed, false);
    let band = BENCHMARK_BAND.map(|instrument| (instrument, level));
    enter_floor(game, depth, band.into_iter().chain([(Kind::Heart, MAX_LEVEL)]));
    game.progress.run.level = 4 * level + MAX_LEVEL;
    game.floor.invulnerable_until = i32::MAX;
}
