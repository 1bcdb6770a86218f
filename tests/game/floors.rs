//! Level generation, objectives, exits, the spawner and walking.

use crate::harness::*;
use thirteen_below::devtools::is_on_screen;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::render::SIZE;
use thirteen_below::sim::{
    Group, Kind, LAST_FLOOR, MAP_SIZE, MAX_DEFLECTION, MAX_FUEL, Screen, TICKS_PER_SECOND, TILE,
    Tile,
};

fn count_seen_tiles(game: &Harness) -> usize {
    let positions =
        (0..MAP_SIZE * MAP_SIZE).map(|index| Point::new(index % MAP_SIZE, index / MAP_SIZE) * TILE);
    positions.filter(|&position| game.floor.tiles.get_tile(position) == Tile::Seen).count()
}

#[test]
fn every_floor_has_reachable_exits_objectives_and_chest() {
    let mut game = Harness::at_floor_start(1, 0);
    let depths = (1..=LAST_FLOOR).chain([15, 247, 1000, 1001]).cycle();
    for (seed, depth) in (0..4000_i32).zip(depths) {
        game.progress.save.seed = seed.wrapping_mul(0x2545_f491);
        game.enter_floor(depth);
        let hero_position = game.floor.hero.position;
        game.floor.tiles.update_flow_field(hero_position);
        let (context, objective_count) =
            (format!("floor {depth}, seed {seed}"), game.floor.remaining_objectives as usize);
        assert_in_range(&format!("the objectives of {context}"), objective_count, 1..);
        let boss = game.progress.run.get_biome().boss;
        let kinds = [Kind::Stair, Kind::Home, Kind::Brazier, Kind::Chest, boss];
        let expected = match game.progress.run.is_boss_floor() {
            true => [1, 1, 0, 0, objective_count],
            false => [1, 1, objective_count, 1, 0],
        };
        assert_eq!(kinds.map(|kind| game.find_all(kind).len()), expected, "{kinds:?} on {context}");
        for entity in game.floor.entities.iter() {
            assert!(
                game.floor.tiles.get_flow_target(entity.position) != Point::ZERO,
                "expected a path to {:?} on {context}, found none",
                entity.kind
            );
        }
    }
}

#[test]
fn elite_guards_chest() {
    for seed in 0..50 {
        let game = Harness::at_floor_start(1, seed);
        let chest_position = game.find_first(Kind::Chest).position;
        let elites = game.iter_monsters().filter(|monster| monster.is_elite);
        let distance = elites.map(|elite| (elite.position - chest_position).get_length()).min();
        assert_in_range("the distance to an elite", distance, Some(0)..Some(2 * TILE));
    }
}

#[test]
fn floor_is_safe_until_player_moves() {
    for (seed, depth) in
        (0..60).zip([1, 1, 1, 2, 3, 5, 8, 11, LAST_FLOOR, 1000].into_iter().cycle())
    {
        let mut game = Harness::at_floor_start(depth, seed);
        game.run_ticks(60 * TICKS_PER_SECOND);
        let floor = &game.floor;
        assert_eq!(
            (game.progress.run.health, floor.get_fuel(100), floor.tick_count),
            (game.progress.get_max_health(), 100, 1),
            "health, fuel and tick count on floor {depth}, seed {seed}"
        );
        game.steer_hero(RIGHT, 1);
        game.run_ticks(10);
        assert_eq!(game.floor.tick_count, 12, "the tick count after the first move");
    }
}

#[test]
fn each_brazier_refuels_and_queues_wave_and_last_opens_stair() {
    let mut game = Harness::on_floor(2, 5);
    while game.has_entity(Kind::Brazier) {
        game.remove_monsters();
        game.move_hero_to(Kind::Stair);
        game.run_ticks(TICKS_PER_SECOND);
        assert_eq!(game.progress.run.depth, 2, "the depth after standing on the shut stair");
        assert_eq!(
            game.floor.objective_position,
            game.find_first(Kind::Brazier).position,
            "the objective's position"
        );
        game.floor.fuel_burned = MAX_FUEL * 9 / 10;
        game.move_hero_to(Kind::Brazier);
        game.run_ticks(1);
        assert_in_range("the fuel percentage", game.floor.get_fuel(100), 20..);
        game.confirm_screen();
        game.wait_until("a pack", 5 * TICKS_PER_SECOND, |game| game.iter_monsters().count() > 0);
    }
    game.move_hero_to(Kind::Stair);
    game.wait_until("floor 3", TICKS_PER_SECOND, |game| game.progress.run.depth == 3);
}

#[test]
fn exits_are_beside_last_brazier() {
    for seed in 0..50 {
        let game = Harness::at_floor_start([1, 5, 8, 11][seed as usize % 4], seed);
        let brazier_position = game.find_all(Kind::Brazier).last().unwrap().position;
        for exit in [Kind::Stair, Kind::Home] {
            let distance = (game.find_first(exit).position - brazier_position).get_length();
            assert_in_range(&format!("the distance to {exit:?}"), distance, TILE..4 * TILE);
        }
    }
}

#[test]
fn exit_that_opens_under_hero_works_only_after_hero_steps_onto_it_again() {
    for (exit, expected_depth) in [(Kind::Stair, 4), (Kind::Home, 0)] {
        let mut game = Harness::on_floor(3, 0);
        game.move_hero_to(exit);
        game.run_ticks(5);
        game.kill_monster(Kind::Pumpkin);
        game.confirm_screen();
        game.run_ticks(10 * TICKS_PER_SECOND);
        let found = (game.screen, game.progress.run.depth, game.has_entity(Kind::Chest));
        assert_eq!(found, (Screen::Play, 3, true), "screen, depth and chest on {exit:?}");
        game.steer_hero(DOWN, 20);
        game.steer_hero(DOWN * -1, 20);
        game.wait_until("the exit", 2 * TICKS_PER_SECOND, |game| {
            game.progress.run.depth == expected_depth
        });
    }
}

#[test]
fn packs_and_hunters_spawn_off_screen() {
    for seed in 0..20 {
        let mut game = Harness::on_floor(7, seed);
        game.make_invulnerable();
        game.floor.fuel_burned = MAX_FUEL;
        let mut spawn_count = 0;
        for _ in 0..10 * TICKS_PER_SECOND {
            game.remove_monsters();
            game.floor.pending_packs = 1;
            game.run_ticks(1);
            for monster in game.iter_monsters() {
                assert!(
                    !is_on_screen(&game, monster),
                    "expected {:?} off screen, found it {} pixels away (seed {seed})",
                    monster.kind,
                    game.get_distance(monster.position)
                );
                spawn_count += 1;
            }
        }
        assert_in_range("the number of monsters spawned", spawn_count, 10..);
    }
}

#[test]
fn packs_arrive_within_seconds_and_are_finite() {
    for depth in [2, 5, 15, 247, 1000] {
        let mut game = Harness::on_floor(depth, 0);
        game.make_invulnerable();
        let pack_count = game.floor.pending_packs;
        game.wait_until("the first pack", 3 * TICKS_PER_SECOND, |game| {
            game.floor.pending_packs < pack_count
        });
        let mut spawn_count = 0;
        for _ in 0..600 * TICKS_PER_SECOND {
            let pending_packs = game.floor.pending_packs;
            game.remove_monsters();
            (game.floor.pending_packs, game.floor.fuel_burned) = (pending_packs, 0);
            game.run_ticks(1);
            spawn_count += i32::from(game.iter_monsters().count() > 0);
        }
        assert_eq!(spawn_count, pack_count - 1, "later packs on floor {depth}");
    }
}

#[test]
fn monster_health_never_falls_with_depth_and_drops_work_on_any_floor() {
    let mut previous_health = [0; 2];
    for depth in [1, LAST_FLOOR, 15, 247, 1000, 100_000] {
        let mut game = Harness::on_cleared_floor(depth, 0);
        game.make_invulnerable();
        let health = [Kind::Bat, Group::Boss.get_kind(3)]
            .map(|kind| game.progress.get_scaled_magnitude(kind));
        for (found, previous) in health.into_iter().zip(previous_health) {
            assert_in_range(&format!("the health on floor {depth}"), found, previous.max(1)..);
        }
        previous_health = health;
        for _ in 0..20 {
            game.spawn_entity(Kind::Bat, 100, 0).remaining_ticks = 1;
        }
        game.run_ticks(1);
        assert_eq!(game.find_all(Kind::Ember).len(), 20, "embers on floor {depth}");
    }
}

#[test]
fn path_markers_lead_to_objective_and_walking_reveals_map() {
    for seed in 0..30 {
        let mut game = Harness::on_cleared_floor([1, 4, 7, 10][seed as usize % 4], seed);
        game.run_ticks(1);
        let initial_count = count_seen_tiles(&game);
        game.wait_until(
            &format!("a lit brazier with seed {seed}"),
            30 * TICKS_PER_SECOND,
            |game| {
                let floor = &game.floor;
                let target = floor.iter_path_markers().last().unwrap_or(floor.objective_position);
                let steer = (target - floor.hero.position).with_length(MAX_DEFLECTION);
                game.steer_hero(steer, 1);
                if game.screen == Screen::Cards {
                    game.confirm_screen();
                }
                game.has_entity(Kind::Fire)
            },
        );
        assert_in_range("the number of seen tiles", count_seen_tiles(&game), initial_count + 1..);
    }
}

#[test]
fn hero_crosses_screen_in_two_and_a_half_seconds_in_any_direction() {
    for steer in [RIGHT, RIGHT + DOWN] {
        let mut game = Harness::in_open_area();
        let start = game.floor.hero.position;
        game.steer_hero(steer, TICKS_PER_SECOND * 5 / 2);
        assert_in_range("the pixels walked", game.get_distance(start), SIZE - 6..=SIZE + 4);
    }
}

#[test]
fn hero_slides_around_clipped_corner() {
    let mut game = Harness::at_camp();
    let center = game.floor.hero.position;
    assert_eq!(
        game.floor.tiles.get_tile(center + Point::new(3, 3) * TILE),
        Tile::Wall,
        "the tile at the corner"
    );
    game.floor.entities.clear();
    game.floor.hero.position = center + Point::new(2 * TILE, 2 * TILE + TILE / 2 - 2 * PIXEL);
    game.steer_hero(RIGHT, TICKS_PER_SECOND);
    assert_in_range("the x offset", (game.floor.hero.position - center).x(), 3 * TILE..);
}
