//! Crowds, a full entity pool and random input. Tests run with overflow checks.

use crate::harness::*;
use fastrand::Rng;
use std::collections::{BTreeSet, HashSet};
use thirteen_below::glyphs::Color;
use thirteen_below::point::Point;
use thirteen_below::render::Canvas;
use thirteen_below::sim::{
    Button, Group, Input, Kind, MAX_FUEL, MAX_LEVEL, Movement, Relic, Screen, TICKS_PER_SECOND,
    TILE,
};

/// A steering vector of up to twice the full deflection on each axis.
fn roll_steer(random: &mut Rng) -> Point {
    Point::new(random.i32(-130..130), random.i32(-130..130))
}

#[test]
fn crowd_pushes_nothing_from_open_ground_into_wall() {
    for (seed, depth) in [(0, 2), (1, 5), (2, 8), (3, 11)] {
        let mut random = Rng::with_seed(seed);
        let mut game = Harness::on_floor(depth, seed as u32);
        game.set_effective_level(Kind::Drum, MAX_LEVEL);
        // Packs may spawn inside walls, and each brazier would queue more.
        game.floor.pending_packs = i32::MIN;
        for kind in [Kind::Bat, Kind::Skull, Kind::Frog, Kind::Crab, Kind::Ghost].repeat(30) {
            let position = game.get_position(20, 0);
            game.spawn_at(kind, position).health = DUMMY_HEALTH;
        }
        for _ in 0..30 {
            let steer = roll_steer(&mut random);
            for _ in 0..TICKS_PER_SECOND {
                (game.screen, game.floor.fuel_burned) = (Screen::Play, 0);
                game.make_invulnerable();
                game.steer_hero(steer, 1);
                let floor = &game.floor;
                let solid_bodies = floor.entities.iter().filter(|entity| {
                    !entity.kind.is_airborne() && entity.kind.get_movement() != Movement::Drift
                });
                let mut positions =
                    solid_bodies.map(|body| body.position).chain([floor.hero.position]);
                let position_in_wall = positions.find(|&position| floor.tiles.is_wall(position));
                assert_eq!(position_in_wall, None, "a body inside a wall on floor {depth}");
            }
        }
        assert_in_range("the tick count", game.floor.tick_count, 20 * TICKS_PER_SECOND..);
    }
}

#[test]
fn full_pool_loses_no_boss_exit_chest_or_gold() {
    let mut game = Harness::on_floor(3, 0);
    let corner = game.get_position(-90, 80);
    while !game.floor.entities.is_full() {
        game.spawn_at(Kind::Oil, corner);
    }
    game.spawn_at(Kind::Bat, corner);
    game.run_ticks(3);
    let counts = [Kind::Pumpkin, Kind::Stair, Kind::Home].map(|kind| game.find_all(kind).len());
    assert_eq!(counts, [1; 3], "the counts in a full pool");

    // The drops do not fit in the pool, so they are collected directly.
    let boss = game.find_first_mut(Kind::Pumpkin);
    (boss.remaining_ticks, boss.is_elite) = (1, true);
    game.run_ticks(1);
    let coin_value = game.progress.get_scaled_magnitude(Kind::Coins);
    assert_eq!(
        game.progress.run.gold,
        Kind::Coins.get_count() * coin_value,
        "the gold from discarded coins"
    );
    game.run_ticks(1);
    assert_eq!(
        (game.floor.remaining_objectives, game.screen),
        (0, Screen::Cards),
        "the objectives and the screen"
    );
    assert_in_range("the chest's rarity", game.progress.chest_rarity, 1..);
}

#[test]
fn hunter_discarded_by_full_pool_changes_no_other_entity() {
    let mut game = Harness::in_open_area();
    let corner = game.get_position(-150, 150);
    while !game.floor.entities.is_full() {
        game.spawn_at(Kind::Stair, corner).health = 2;
    }
    (game.floor.fuel_burned, game.floor.hunter_count) = (MAX_FUEL, 5);
    game.wait_until("a hunter", 10 * TICKS_PER_SECOND, |game| game.floor.hunter_count == 6);
    let health_values: BTreeSet<_> = game.floor.entities.iter().map(|stair| stair.health).collect();
    assert_eq!(health_values, [2].into(), "the distinct health values");
}

#[test]
fn minimap_renders_at_edge_of_map() {
    let mut game = Harness::in_open_area();
    game.floor.hero.position += Point::new(0, 22 * TILE);
    let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
    canvas.draw_frame(&game);
    let white_count = canvas.rgba.iter().filter(|&&rgba| rgba == Color::WHITE.to_rgba()).count();
    assert_in_range("the number of white pixels", white_count, 1..);
}

/// Starts a random floor with a random build. Random input alone would seldom leave floor 1.
fn enter_random_floor(game: &mut Harness, random: &mut Rng) {
    let depth = if random.u8(..8) == 0 { random.i32(40..2000) } else { random.i32(1..40) };
    game.enter_floor(1);
    game.enter_floor(depth);
    game.progress.run.health = random.i32(1..200);
    for item in Kind::iter_items() {
        let max_level = if item.is_in(Group::Instrument) { EVOLVED_LEVEL } else { MAX_LEVEL };
        game.progress.run.levels.set(item, random.i32(0..=max_level));
    }
    let relic = random.choice(Vec::from_iter(Group::RuleRelic.iter_kinds())).unwrap();
    game.progress.run.relic = Relic::new(relic, random.i32(0..=3));
}

/// Plays two and a half minutes of random input for each of `seeds`, and renders some frames.
fn play_random_input(seeds: std::ops::Range<u32>) {
    let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
    let mut screens = HashSet::new();
    for seed in seeds {
        let (mut game, mut random) = (Harness::at_title(seed), Rng::with_seed(seed.into()));
        game.progress.save.unlocked_stair_count = 3;
        let mut input = Input::default();
        for tick in 0..150 * TICKS_PER_SECOND {
            if tick % (50 * TICKS_PER_SECOND) == TICKS_PER_SECOND {
                enter_random_floor(&mut game, &mut random);
            }
            if tick == 145 * TICKS_PER_SECOND {
                game.enter_floor(0);
                game.move_hero_to(if seed % 2 == 0 { Kind::Shop } else { Kind::Codex });
            }
            if random.u8(..20) == 0 {
                (input.steer, input.partner_steer) =
                    (roll_steer(&mut random), roll_steer(&mut random));
                input.latency_ticks = random.i32(0..TICKS_PER_SECOND);
            }
            let buttons = [Button::Confirm, Button::Confirm, Button::Tap, Button::Pause];
            input.button = buttons.get(random.usize(..200)).copied().unwrap_or_default();
            input.tap_y = random.i32(-400..400);
            input.action_mask = if random.u8(..20) == 0 { random.i32(1..4) } else { 0 };
            game.update(input);
            screens.insert(game.screen);
            if tick % 293 == 0 {
                canvas.draw_frame(&game);
            }
        }
        assert!(
            game.progress.save.is_valid(),
            "expected a valid save, found {:?}",
            game.progress.save
        );
    }
    assert!(screens.len() >= 7, "expected at least 7 screens, found {screens:?}");
}

// Two tests, so that they run in parallel.
#[test]
fn random_input_never_panics_on_low_seeds() {
    play_random_input(0..24);
}

#[test]
fn random_input_never_panics_on_high_seeds() {
    play_random_input(24..48);
}
