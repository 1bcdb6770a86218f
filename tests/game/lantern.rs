//! Fuel, the light's radius and hunters.

use crate::harness::*;
use thirteen_below::point::PIXEL;
use thirteen_below::sim::{Kind, MAX_FUEL, TICKS_PER_SECOND};

const NEARLY_EMPTY: i32 = MAX_FUEL * 9 / 10;

#[test]
fn lantern_burns_down_faster_on_deeper_floors_and_its_radius_shrinks() {
    let [shallow_ticks, deep_ticks] = [1, 11].map(|depth| {
        let mut game = Harness::on_cleared_floor(depth, 0);
        let full_radius = game.floor.get_light_radius();
        let tick_count = game.wait_until("an empty lantern", 120 * TICKS_PER_SECOND, |game| {
            game.floor.get_fuel(100) == 0
        });
        assert_in_range("the empty radius", game.floor.get_light_radius(), 1..full_radius * 2 / 3);
        tick_count
    });
    assert_in_range("the burn time on floor 11", deep_ticks, 5 * TICKS_PER_SECOND..shallow_ticks);
}

#[test]
fn ember_gives_fuel_and_more_experience_to_fuller_lantern() {
    let [full, dim] = [0, NEARLY_EMPTY].map(|fuel_burned| {
        let mut game = Harness::in_open_area();
        game.floor.fuel_burned = fuel_burned;
        game.spawn_entity(Kind::Ember, 0, 0);
        game.run_ticks(1);
        (game.progress.run.experience, fuel_burned - game.floor.fuel_burned)
    });
    assert_in_range("the fuel gained", dim.1, 1..);
    assert_in_range("the experience with a dim lantern", dim.0, 1..=full.0 / 2);
}

#[test]
fn full_lantern_wakes_monster_that_dim_one_does_not() {
    for (fuel_burned, expected) in [(0, false), (NEARLY_EMPTY, true)] {
        let mut game = Harness::in_open_area();
        let distance = game.floor.get_light_radius() / PIXEL - 4;
        game.floor.fuel_burned = fuel_burned;
        game.spawn_dummy(distance, 0).is_asleep = true;
        game.run_ticks(2);
        assert_eq!(game.find_first(DUMMY).is_asleep, expected, "with {fuel_burned} fuel burned");
    }
}

#[test]
fn light_does_not_wake_monster_behind_wall() {
    let mut game = Harness::on_cleared_floor(7, 0);
    game.floor.omen = Kind::Nothing;
    assert!(game.floor.tiles.is_wall(game.get_position(32, 32)), "expected a pillar, found ground");
    for (x, y) in [(44, 44), (-63, 0)] {
        game.spawn_dummy(x, y).is_asleep = true;
    }
    game.run_ticks(1);
    let found: Vec<_> = game.iter_monsters().map(|monster| monster.is_asleep).collect();
    assert_eq!(found, [true, false], "is_asleep behind the pillar and in the open");
}

#[test]
fn empty_lantern_spawns_ever_stronger_hunters() {
    let mut game = Harness::on_cleared_floor(1, 0);
    let mut previous_health = 0;
    for _ in 0..4 {
        game.wait_until("a hunter", 120 * TICKS_PER_SECOND, |game| game.has_entity(Kind::Hunter));
        assert_eq!(game.floor.get_fuel(100), 0, "the fuel when a hunter spawns");
        let health = game.find_first(Kind::Hunter).health;
        assert_in_range("the hunter's health", health, previous_health + 1..);
        previous_health = health;
        game.remove_monsters();
    }
}
