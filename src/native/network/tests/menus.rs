//! Menus that both players control, across a delay.

use super::harness::*;
use super::simulated_network::Conditions;
use thirteen_below::input::Input;
use thirteen_below::sim::{Kind, Screen, TICKS_PER_SECOND};

/// Ticks between two presses, up to the one-way delay: neither player has seen the other's.
const RACE_OFFSETS: [i32; 5] = [-4, -1, 0, 1, 4];

/// The guest presses `offset` ticks after the host, and then the game settles.
fn run_race(duet: &mut Duet, offset: i32, host_input: Input, guest_input: Input) {
    for tick in -5..SETTLE_TICKS {
        let select = |press_tick, input| if tick == press_tick { input } else { IDLE };
        duet.run_tick(select(0, host_input), select(offset, guest_input));
    }
}

#[test]
fn either_player_pauses_and_the_other_resumes() {
    let mut duet = Duet::start(Conditions::SLOW);
    for (first, second) in [(PAUSE, IDLE), (IDLE, PAUSE)] {
        run_race(&mut duet, 0, first, second);
        duet.assert_screen(Screen::Pause);
        run_race(&mut duet, 0, second, first);
        duet.assert_screen(Screen::Play);
    }
}

#[test]
fn concurrent_pauses_toggle_once() {
    let mut duet = Duet::start(Conditions::SLOW);
    for offset in RACE_OFFSETS {
        for expected in [Screen::Pause, Screen::Play] {
            run_race(&mut duet, offset, PAUSE, PAUSE);
            duet.assert_screen(expected);
        }
    }
}

#[test]
fn dash_does_not_select_in_a_menu_that_the_player_has_not_seen() {
    let mut duet = Duet::start(Conditions::SLOW);
    run_race(&mut duet, 3, PAUSE, CONFIRM);
    duet.assert_screen(Screen::Pause);
}

/// Lets the bots play until the cards are on both screens and accept presses.
fn wait_for_cards() -> Duet {
    let mut duet = Duet::start_with_bots(Conditions::SLOW);
    duet.wait_until("cards", |duet| duet.get_game().screen == Screen::Cards);
    (duet.host.driver.peer.bot, duet.guest.driver.peer.bot) = (None, None);
    duet.run_idle_ticks(TICKS_PER_SECOND);
    duet
}

#[test]
fn concurrent_confirmations_take_one_card_and_cause_no_dash() {
    for offset in RACE_OFFSETS {
        let mut duet = wait_for_cards();
        let card = duet.get_game().menu.get_highlighted_row();
        let level = duet.get_game().progress.run.levels.get(card);
        run_race(&mut duet, offset, CONFIRM, CONFIRM);
        assert_eq!(duet.get_game().progress.run.levels.get(card), level + 1, "{card:?}");
        let inputs = duet.close_and_compare_recordings("").inputs;
        let race_inputs = &inputs[inputs.len() - 2 * SETTLE_TICKS as usize - 10..];
        let press_count = race_inputs.iter().filter(|input| input.button == CONFIRM.button).count();
        assert_eq!(press_count, 1, "at offset {offset}");
    }
}

#[test]
fn player_never_takes_a_card_that_they_did_not_see_highlighted() {
    for offset in RACE_OFFSETS {
        let mut duet = wait_for_cards();
        let game = duet.get_game();
        assert!(game.menu.cursor + 1 < game.menu.row_count, "expected a row below the cursor");
        let (card, mut levels) = (game.menu.get_highlighted_row(), game.progress.run.levels);
        run_race(&mut duet, offset, DOWN, CONFIRM);
        // A press after the cursor has moved is dropped.
        if offset <= 0 {
            levels.increment(card);
        }
        assert_eq!(duet.get_game().progress.run.levels, levels, "at offset {offset}");
    }
}

/// The guest moves the pause menu's cursor down to `setting`.
fn highlight_setting(duet: &mut Duet, setting: Kind) {
    while duet.get_game().menu.get_highlighted_row() != setting {
        run_race(duet, 0, IDLE, DOWN);
    }
}

#[test]
fn settings_are_per_player_and_the_duet_stays_on() {
    let mut duet = Duet::start(Conditions::SLOW);
    run_race(&mut duet, 0, PAUSE, IDLE);
    duet.run_idle_ticks(TICKS_PER_SECOND);
    for (setting, host_input, guest_input, expected) in [
        (Kind::Sound, IDLE, CONFIRM, [true, false]),
        (Kind::Crt, CONFIRM, IDLE, [false, true]),
        (Kind::Duet, CONFIRM, CONFIRM, [true, true]),
    ] {
        highlight_setting(&mut duet, setting);
        run_race(&mut duet, 2, host_input, guest_input);
        let views = [&duet.host.view, &duet.guest.view];
        let actual = views.map(|view| view.progress.save.is_switch_on(setting));
        assert_eq!(actual, expected, "{setting:?} on the host and on the guest");
        assert!(duet.get_game().progress.save.is_switch_on(setting), "expected {setting:?} on");
    }
    duet.close_and_compare_recordings("");
    let save = duet.read_save();
    assert_eq!((save.sound_disabled, save.crt_disabled, save.duet_enabled), (0, 1, 0), "the save");
}
