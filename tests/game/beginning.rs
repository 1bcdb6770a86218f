//! The first five minutes: the prelude, the first biome and the first death.

use crate::harness::*;
use thirteen_below::sim::{Button, GRACE_TICKS, Kind, MAX_UPGRADE_LEVEL, Screen, TICKS_PER_SECOND};

#[test]
fn nothing_hurts_until_eight_seconds_after_first_step() {
    let mut game = Harness::at_floor_start(1, 0);
    game.remove_monsters();
    game.run_ticks(1);
    game.press_dash();
    game.run_ticks(20 * TICKS_PER_SECOND);
    game.steer_hero(RIGHT, 1);
    // A card's shorter invulnerability does not replace it.
    game.trigger_level_up();
    game.confirm_screen();
    let tick_count = game.wait_until("a hit", 2 * GRACE_TICKS, |game| {
        game.spawn_entity(Kind::Spore, 0, 0);
        game.progress.run.health < game.progress.get_max_health()
    });
    assert_in_range("the ticks to the first hit", tick_count, GRACE_TICKS - 2..=GRACE_TICKS);
}

#[test]
fn prelude_burns_no_fuel_and_sends_no_pack_until_first_brazier() {
    let mut game = Harness::on_floor(1, 0);
    let monster_count = game.iter_monsters().count();
    game.run_ticks(60 * TICKS_PER_SECOND);
    let found = (game.floor.get_fuel(100), game.iter_monsters().count());
    assert_eq!(found, (100, monster_count), "the fuel and the monsters after a minute");
    game.remove_monsters();
    game.move_hero_to(Kind::Brazier);
    game.wait_for_screen(Screen::Cards);
    game.confirm_screen();
    game.run_ticks(TICKS_PER_SECOND);
    assert_in_range("the fuel", game.floor.get_fuel(100), ..100);
    assert_in_range("the number of monsters", game.iter_monsters().count(), 1..);
}

#[test]
fn each_brazier_gives_one_card() {
    for depth in [1, 2, 7] {
        let mut game = Harness::on_cleared_floor(depth, 0);
        for expected_level in 1..=game.floor.remaining_objectives {
            game.move_hero_to(Kind::Brazier);
            game.wait_for_screen(Screen::Cards);
            game.confirm_screen();
            game.remove_monsters();
            assert_eq!(game.progress.run.level, expected_level, "the cards on floor {depth}");
        }
    }
}

#[test]
fn only_stairs_of_first_biome_heal() {
    for (depth, is_healed) in [(1, true), (2, true), (4, false)] {
        let mut game = Harness::on_cleared_floor(depth, 0);
        game.progress.run.health = 1;
        game.take_exit(Kind::Stair);
        let expected = if is_healed { game.progress.get_max_health() } else { 1 };
        assert_eq!(game.progress.run.health, expected, "the health after floor {depth}");
    }
}

#[test]
fn every_death_buys_upgrade_until_stall_is_empty() {
    let mut game = Harness::on_floor(1, 0);
    for charm in Kind::iter_all().filter(|kind| kind.is_upgradable()) {
        for level in 1..=MAX_UPGRADE_LEVEL {
            game.kill_hero();
            game.confirm_screen();
            game.select_row(charm);
            assert_eq!(game.progress.save.upgrades.get(charm), level, "the level of {charm:?}");
            game.select_row(Kind::NewRun);
            game.steer_hero(RIGHT, 2);
        }
    }
}

#[test]
fn two_presses_after_death_start_run_on_new_floor() {
    let mut game = Harness::on_floor(1, 0);
    let seed = game.progress.save.seed;
    game.kill_hero();
    for _ in 0..2 {
        game.run_ticks(TICKS_PER_SECOND);
        game.press_button(Button::Confirm);
    }
    assert_eq!(
        (game.screen, game.progress.run.depth),
        (Screen::Play, 1),
        "the screen and the floor"
    );
    assert_ne!(game.progress.save.seed, seed, "the seed of the second run");
}

#[test]
fn monster_is_harmless_until_it_has_emerged_from_rock() {
    let mut game = Harness::at_camp();
    game.floor.entities.clear();
    game.steer_hero(RIGHT, 2 * TICKS_PER_SECOND);
    game.spawn_entity(DUMMY, 8, 0);
    let health = game.progress.run.health;
    game.wait_until("its emergence", TICKS_PER_SECOND, |game| {
        assert_eq!(game.progress.run.health, health, "the health while it emerges");
        game.find_first(DUMMY).emerge_ticks == 0
    });
    game.wait_until("a hit", 2, |game| game.progress.run.health < health);
}
