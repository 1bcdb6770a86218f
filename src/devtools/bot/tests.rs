use super::*;
use crate::point::PIXEL;
use crate::sim::{Button, TICKS_PER_SECOND};
use std::prelude::rust_2024::*;

fn create_game(depth: i32) -> Box<Game> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    game.start(1, false);
    game.enter_floor(depth);
    game
}

fn create_bot(skill: Skill) -> Bot {
    Bot { skill, dash_policy: DashPolicy::Never, ..Bot::new(Strategy::Rush, 1) }
}

/// Returns the ticks from a projectile's appearance in the bot's path until its input changes.
fn measure_reaction_ticks(skill: Skill) -> Option<usize> {
    let mut game = create_game(0);
    game.update(Input::default());
    let collect_inputs = |next_game: &Game| {
        let mut bot = create_bot(skill);
        (0..TICKS_PER_SECOND - 1).for_each(|_| _ = bot.next_input(&game));
        (0..TICKS_PER_SECOND).map(|_| bot.next_input(next_game)).collect::<Vec<_>>()
    };
    let mut threatened_game: Box<Game> = bytemuck::zeroed_box();
    threatened_game.clone_from(&game);
    let position = game.floor.hero.position + Point::new(0, 10 * PIXEL);
    let projectile = threatened_game.floor.entities.allocate_entity();
    (projectile.kind, projectile.position) = (Kind::Shroom.get_attack(0), position);
    let (unthreatened, threatened) = (collect_inputs(&game), collect_inputs(&threatened_game));
    unthreatened.iter().zip(&threatened).position(|(left, right)| left != right)
}

#[test]
fn reaction_time_follows_skill() {
    let skills = [Skill::PRACTICED, Skill::NOVICE, Skill { threat_count: 0, ..Skill::NOVICE }];
    let actual = skills.map(measure_reaction_ticks);
    assert_eq!(actual, [Some(12), Some(24), None], "the reaction ticks of {skills:?}");
}

#[test]
fn menu_that_stays_open_gets_one_press_for_each_reading_time() {
    let (mut game, mut bot) = (create_game(0), create_bot(Skill::NOVICE));
    game.screen = Screen::Dead;
    let is_pressed = |&age: &i32| {
        game.screen_age = age;
        bot.next_input(&game).button == Button::Confirm
    };
    let press_ages: Vec<_> = (0..10 * TICKS_PER_SECOND).filter(is_pressed).collect();
    assert_eq!(
        press_ages,
        [4 * TICKS_PER_SECOND, 8 * TICKS_PER_SECOND],
        "the screen age at each press"
    );
}

#[test]
fn uniform_policy_takes_each_row_equally_often() {
    let mut game = create_game(1);
    game.progress.run.experience = game.progress.run.get_required_experience();
    game.update(Input::default());
    assert_eq!(game.screen, Screen::Cards, "the screen after a level-up");
    let (mut random, mut row_counts) = (Random(1), [0; 3]);
    for _ in 0..3000 {
        let score_card = |card| CardPolicy::Uniform.score_card(card, &game.progress);
        row_counts[menu::choose_card(&game, &mut random, score_card) as usize] += 1;
    }
    assert!(
        row_counts.iter().all(|count| (900..1100).contains(count)),
        "expected about 1000 choices of each row, got {row_counts:?}"
    );
}

#[test]
fn buyer_spends_its_gold_on_upgrades_and_starts_a_run() {
    let mut game = create_game(0);
    // The prices of the first three upgrades, and a remainder.
    game.progress.save.banked_gold = 20 + 30 + 40 + 1;
    let mut bot = Bot { buys_upgrades: true, ..create_bot(Skill::NOVICE) };
    for _ in 0..60 * TICKS_PER_SECOND {
        if game.progress.run.depth == 0 {
            game.update(bot.next_input(&game));
        }
    }
    let save = &game.progress.save;
    let upgrade_count: i32 = Kind::iter_items().map(|item| save.upgrades.get(item)).sum();
    let actual = (upgrade_count, save.banked_gold, game.progress.run.depth);
    assert_eq!(actual, (3, 1, 1), "the number of upgrades, the banked gold and the depth");
}
