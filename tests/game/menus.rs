//! The title, the pause menu, the stall, the codex and ready-made bands.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::devtools::scene;
use thirteen_below::sim::{
    Button, Group, Input, Kind, MAX_UPGRADE_LEVEL, Screen, TICKS_PER_SECOND,
};

#[test]
fn one_press_takes_new_player_from_title_to_first_floor() {
    let mut game = Harness::at_title(0);
    game.press_button(Button::Confirm);
    assert_eq!(
        (game.screen, game.progress.run.depth),
        (Screen::Play, 1),
        "the screen and the floor"
    );
}

#[test]
fn input_just_after_level_up_does_not_select_card() {
    let mut game = Harness::on_floor(1, 0);
    game.trigger_level_up();
    for _ in 0..TICKS_PER_SECOND / 4 {
        game.update(Input { steer: DOWN, button: Button::Confirm, ..Input::default() });
    }
    assert_eq!(
        (game.screen, game.menu.cursor),
        (Screen::Cards, 0),
        "the screen and the cursor in the guard"
    );
    game.steer_hero(DOWN, 5 * TICKS_PER_SECOND);
    game.press_button(Button::Pause);
    assert_eq!(
        (game.screen, game.menu.cursor),
        (Screen::Cards, 2),
        "the screen and the cursor after it"
    );
}

#[test]
fn tap_selects_row_under_it() {
    for row_index in 0..3 {
        let mut game = Harness::on_floor(1, 0);
        game.trigger_level_up();
        game.run_ticks(TICKS_PER_SECOND);
        let card = game.menu.get_row(row_index);
        let (level, tap_y) =
            (game.progress.get_effective_level(card), game.menu.get_row_top(row_index) + 5);
        game.update(Input { button: Button::Tap, tap_y, ..Input::default() });
        assert_eq!(game.progress.get_effective_level(card), level + 1, "the level of {card:?}");
    }
}

#[test]
fn pause_freezes_state_and_focus_loss_never_resumes() {
    let mut game = Harness::on_floor(1, 0);
    game.run_ticks(10);
    game.press_button(Button::Suspend);
    let checksum = game.get_checksum();
    game.steer_hero(RIGHT, TICKS_PER_SECOND);
    game.press_button(Button::Suspend);
    assert_eq!(
        (game.screen, game.get_checksum()),
        (Screen::Pause, checksum),
        "the screen and the checksum"
    );
    game.press_button(Button::Pause);
    assert_eq!(game.screen, Screen::Play, "the screen after a second pause");
}

#[test]
fn each_setting_toggles_its_own_field() {
    let settings = [Kind::Sound, Kind::Crt, Kind::Shake, Kind::Duet];
    for setting in settings {
        let mut game = Harness::on_floor(1, 0);
        game.press_button(Button::Pause);
        let was_enabled = game.progress.save.is_switch_on(setting);
        game.select_row(setting);
        let save = game.progress.save;
        assert_eq!(
            [save.sound_disabled, save.crt_disabled, save.shake_disabled, save.duet_enabled],
            settings.map(|kind| i32::from(kind == setting)),
            "the save's switches"
        );
        assert_eq!(game.progress.save.is_switch_on(setting), !was_enabled, "{setting:?}");
    }
}

#[test]
fn stall_sells_each_level_at_rising_price_and_upgrades_persist() {
    let mut game = Harness::at_camp();
    let base_health = game.progress.get_max_health();
    game.move_hero_to(Kind::Shop);
    game.wait_for_screen(Screen::Shop);
    let charms: Vec<_> = Group::Charm.iter_kinds().filter(|kind| kind.is_upgradable()).collect();
    assert_eq!(game.get_rows()[1..=charms.len()], charms, "the rows of the stall");
    let mut previous_price = 0;
    for charm in charms {
        for level in 0..=MAX_UPGRADE_LEVEL {
            let price = game.progress.get_upgrade_price();
            assert_in_range("the price", price, previous_price + 1..=previous_price + 20);
            previous_price = price - i32::from(level == MAX_UPGRADE_LEVEL);
            for gold in [price - 1, price] {
                game.progress.save.banked_gold = gold;
                game.select_row(charm);
                let is_sold = gold == price && level < MAX_UPGRADE_LEVEL;
                let expected = if is_sold { (0, level + 1) } else { (gold, level) };
                let save = game.progress.save;
                assert_eq!((save.banked_gold, save.upgrades.get(charm)), expected, "{charm:?}");
            }
        }
    }
    game.select_row(Kind::Back);
    game.run_ticks(TICKS_PER_SECOND);
    assert_eq!(game.screen, Screen::Play, "the screen while the hero is still at the stall");
    game.take_exit(Kind::Stair);
    let expected = base_health + MAX_UPGRADE_LEVEL * Kind::Heart.get_bonus_per_level();
    assert_eq!(game.progress.run.health, expected, "the health with upgrades");
}

#[test]
fn codex_lists_only_discovered_kinds_and_evolutions_of_played_instruments() {
    let mut game = Harness::on_cleared_floor(1, 0);
    game.spawn_entity(Kind::Crab, 40, 0).health = DUMMY_HEALTH;
    game.spawn_entity(Kind::Imp, 150, 0).is_asleep = true;
    game.wait_until("a note", TWO_BAR_TIMEOUT, |game| game.is_note_start(Kind::Lute));
    game.open_chest();
    let relic = game.get_rows()[1];
    game.select_row(relic);
    game.take_exit(Kind::Home);
    game.steer_hero(RIGHT, 2);
    game.move_hero_to(Kind::Codex);
    game.wait_for_screen(Screen::Codex);
    assert_eq!(
        game.get_rows(),
        [Kind::Back, Kind::Lute, Kind::Ballad, relic, Kind::Crab],
        "the rows of the codex"
    );
}

#[test]
fn unlocked_stair_offers_distinct_bands_that_fill_every_slot() {
    for stair_index in 1..=3 {
        let mut bands = BTreeSet::new();
        for band in Group::Band.iter_kinds() {
            let mut game = Harness::at_title(0);
            game.progress.save.unlocked_stair_count = 3;
            scene::enter_floor(&mut game, 0, []);
            let stairs = game.find_all(Kind::Stair);
            let depths: Vec<_> = stairs.iter().map(|stair| stair.destination_depth).collect();
            assert_eq!(depths, [1, 4, 7, 10], "the floors of the stairs");
            game.floor.hero.position = stairs[stair_index].position;
            game.wait_for_screen(Screen::Bands);
            game.select_row(band);
            assert_eq!(
                (game.screen, game.progress.run.depth),
                (Screen::Play, depths[stair_index]),
                "the screen and the floor"
            );
            let members = (0..game.get_band_capacity()).map(|index| band.get_band_member(index));
            assert_eq!(BTreeSet::from_iter(game.get_band()), members.collect(), "{band:?}");
            bands.insert(game.get_band());
        }
        assert_eq!(bands.len() as i32, Group::Band.get_size(), "distinct bands among {bands:?}");
    }
}

#[test]
fn dashes_that_continue_through_level_up_select_nothing() {
    let mut game = Harness::on_cleared_floor(1, 0);
    let press =
        Input { button: Button::Confirm, action_mask: Input::HERO_DASH_BIT, ..Input::default() };
    game.wait_for_beat();
    game.update(press);
    game.trigger_level_up();
    for beat in 0..12 {
        game.run_ticks(TICKS_PER_SECOND / 2);
        game.update(press);
        assert_eq!(game.screen, Screen::Cards, "the screen after press {beat}");
    }
    game.run_ticks(TICKS_PER_SECOND);
    game.update(press);
    assert_eq!(game.screen, Screen::Play, "the screen after a gap and a press");
}

#[test]
fn descriptions_of_monsters_show_no_number_that_depends_on_depth() {
    for kind in Group::Monster.iter_kinds().chain(Group::Boss.iter_kinds()) {
        let description = kind.get_description().as_str();
        assert!(!description.contains('#'), "expected no number, found {description:?}");
    }
}
