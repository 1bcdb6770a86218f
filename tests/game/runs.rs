//! The start and the end of a run.

use crate::harness::*;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::sim::{Button, Group, Kind, LAST_FLOOR, Screen, TICKS_PER_SECOND};

#[test]
fn going_home_banks_all_gold_and_death_banks_half() {
    let mut game = Harness::on_floor(1, 0);
    game.progress.run.gold = 40;
    game.take_exit(Kind::Home);
    let progress = game.progress;
    assert_eq!(
        (progress.save.banked_gold, progress.run.depth, progress.run.gold),
        (40, 0, 0),
        "the bank, the floor and the gold at home"
    );
    game.take_exit(Kind::Stair);
    game.steer_hero(RIGHT, 2);
    game.progress.run.gold = 40;
    game.kill_hero();
    game.confirm_screen();
    let progress = game.progress;
    assert_eq!(
        (progress.save.banked_gold, progress.run.depth, progress.run.health),
        (60, 0, progress.get_max_health()),
        "the bank, the floor and the health after death"
    );
}

#[test]
fn walking_over_home_does_not_end_run() {
    let mut game = Harness::on_cleared_floor(2, 0);
    game.floor.remaining_objectives = 0;
    game.move_hero_to(Kind::Home);
    for _ in 0..Kind::Home.get_dwell_ticks() {
        game.steer_hero(RIGHT, 3);
        game.steer_hero(LEFT, 3);
    }
    assert_eq!(
        (game.progress.run.depth, game.floor.notification.kind),
        (2, Kind::Home),
        "the floor and the notification"
    );
}

#[test]
fn thirteen_floors_with_four_bosses_lead_to_ending_and_endless_descent() {
    let mut game = Harness::on_floor(1, 9);
    let mut bosses = Vec::new();
    for depth in 1..=LAST_FLOOR {
        assert_eq!(game.progress.run.depth, depth, "the floor");
        let kinds = game.iter_monsters().map(|monster| monster.kind);
        bosses.extend(kinds.filter(|kind| kind.is_in(Group::Boss)).map(|boss| (depth, boss)));
        game.progress.run.gold = 10;
        game.take_exit(Kind::Stair);
    }
    let expected = [(3, Kind::Pumpkin), (6, Kind::Spider), (9, Kind::Kraken), (13, Kind::Dragon)];
    assert_eq!(bosses, expected, "the bosses by floor");
    assert_eq!(
        (game.screen, game.progress.save.banked_gold),
        (Screen::Won, 10),
        "the screen and the bank"
    );
    game.confirm_screen();
    let run = game.progress.run;
    assert_eq!(
        (run.depth, run.gold, run.levels.get(Kind::Lute)),
        (LAST_FLOOR + 1, 0, 1),
        "the floor, the gold and the lute"
    );
    game.enter_floor(LAST_FLOOR + 3);
    let first_health = Harness::on_floor(3, 0).find_first(Kind::Pumpkin).health;
    assert_in_range("the boss's health", game.find_first(Kind::Pumpkin).health, 2 * first_health..);
}

#[test]
fn going_home_from_last_floor_also_shows_ending() {
    let mut game = Harness::on_floor(LAST_FLOOR, 0);
    game.take_exit(Kind::Home);
    assert_eq!(game.screen, Screen::Won, "the screen at the last house");
    game.confirm_screen();
    assert_eq!(
        (game.screen, game.progress.run.depth),
        (Screen::Play, 0),
        "the screen and the floor"
    );
}

#[test]
fn first_game_has_kill_within_ten_seconds() {
    for seed in 0..20 {
        let (mut game, mut bot) = (Harness::at_title(seed), Bot::default());
        game.press_button(Button::Confirm);
        for _ in 0..10 * TICKS_PER_SECOND {
            let input = bot.next_input(&game);
            game.update(input);
        }
        assert_in_range(&format!("the kills with seed {seed}"), game.progress.run.kill_count, 1..);
    }
}
