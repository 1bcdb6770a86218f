//! Level-up offers, band slots and card audition.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::audio::has_note;
use thirteen_below::sim::{
    Button, Group, Kind, MAX_BAND_SIZE, MAX_LEVEL, Screen, TICKS_PER_SECOND,
};

/// Takes the first card until only gold and health are offered.
fn take_every_card(game: &mut Harness) {
    for _ in 0..200 {
        game.trigger_level_up();
        let rows = game.get_rows();
        if rows == [Kind::Purse, Kind::Heal] {
            return;
        }
        assert_eq!(BTreeSet::from_iter(&rows).len(), 3, "distinct cards among {rows:?}");
        game.select_row(rows[0]);
    }
    panic!("expected the cards to run out, found {:?} after 200 levels", game.get_rows());
}

/// The steps of one bar on which the band plays a note of `instrument`.
fn record_heard_steps(game: &mut Harness, instrument: Kind) -> BTreeSet<i32> {
    let mut steps = BTreeSet::new();
    for _ in 0..TWO_BAR_TIMEOUT {
        if game.run_tick_and_get_timbres().contains(&instrument.get_part()) {
            steps.insert(game.tracker.get_step() % 16);
        }
    }
    steps
}

fn get_written_steps(instrument: Kind, level: i32) -> BTreeSet<i32> {
    (0..16).filter(|&step| has_note(instrument.get_part(), level, step)).collect()
}

#[test]
fn band_has_two_slots_and_gains_one_from_each_of_first_two_bosses() {
    for (depth, expected_size) in [(1, 2), (3, 2), (4, 3), (6, 3), (7, 4), (13, 4), (20, 4)] {
        let mut game = Harness::on_cleared_floor(depth, 3);
        take_every_card(&mut game);
        let found = (game.get_band().len() as i32, game.get_band_capacity());
        assert_eq!(found, (expected_size, expected_size), "band size and slots on floor {depth}");
    }
}

#[test]
fn card_for_defeating_boss_offers_instrument_for_new_slot() {
    let mut game = Harness::on_floor(3, 0);
    game.set_effective_level(Kind::Lute, MAX_LEVEL);
    game.set_effective_level(Kind::Drum, MAX_LEVEL);
    game.kill_monster(game.progress.run.get_biome().boss);
    let first_card = game.menu.get_highlighted_row();
    assert!(
        first_card.is_in(Group::Instrument) && game.progress.get_effective_level(first_card) == 0,
        "expected a new instrument, found {first_card:?} on {:?}",
        game.screen
    );
}

#[test]
fn evolution_that_is_due_is_always_first_card_and_is_announced() {
    let mut game = Harness::on_cleared_floor(1, 0);
    game.set_effective_level(Kind::Lute, MAX_LEVEL);
    game.set_effective_level(Kind::Power, 1);
    for _ in 0..200 {
        game.screen = Screen::Play;
        game.trigger_level_up();
        assert_eq!(game.get_rows()[0], Kind::Ballad, "the first card");
    }
    game.confirm_screen();
    assert_eq!(game.floor.notification.kind, Kind::Ballad, "the notification");
}

#[test]
fn every_card_is_instrument_only_while_band_has_free_slot() {
    let mut game = Harness::on_cleared_floor(1, 0);
    for (drum_level, expected) in [(0, true), (1, false)] {
        game.set_effective_level(Kind::Drum, drum_level);
        for _ in 0..50 {
            game.screen = Screen::Play;
            game.trigger_level_up();
            let rows = game.get_rows();
            let found = rows.iter().all(|row| row.is_in(Group::Instrument));
            assert_eq!(found, expected, "all instruments in {rows:?}, with Drum {drum_level}");
        }
    }
}

#[test]
fn cards_give_gold_or_health_once_everything_is_at_maximum() {
    let mut game = Harness::on_cleared_floor(7, 3);
    take_every_card(&mut game);
    let get_levels = |group: Group| -> Vec<_> {
        group
            .iter_kinds()
            .map(|kind| game.progress.get_effective_level(kind))
            .filter(|&level| level > 0)
            .collect()
    };
    assert_eq!(
        get_levels(Group::Instrument),
        [EVOLVED_LEVEL; MAX_BAND_SIZE as usize],
        "the levels of the instruments"
    );
    assert_eq!(
        get_levels(Group::Charm),
        [MAX_LEVEL; Group::Charm.get_size() as usize],
        "the levels of the charms"
    );
    game.progress.run.health = 1;
    game.select_row(Kind::Purse);
    game.trigger_level_up();
    game.select_row(Kind::Heal);
    let run = game.progress.run;
    assert_eq!(
        (run.gold, run.health),
        (Kind::Purse.get_value(), 1 + Kind::Heal.get_value()),
        "the gold and health"
    );
}

#[test]
fn cards_freeze_floor_and_resume_with_invulnerability() {
    let mut game = Harness::on_cleared_floor(2, 0);
    game.trigger_level_up();
    let (tick_count, start_count) = (game.floor.tick_count, game.tracker.note_count);
    game.run_ticks(10 * TICKS_PER_SECOND);
    assert_eq!(game.floor.tick_count, tick_count, "the floor's ticks while the cards are open");
    assert_in_range("the number of notes", game.tracker.note_count - start_count, 20..);
    game.press_button(Button::Confirm);
    assert_eq!(game.screen, Screen::Play, "the screen after a card");
    let expected = tick_count + TICKS_PER_SECOND / 2..;
    assert_in_range("invulnerable_until", game.floor.invulnerable_until, expected);
}

#[test]
fn highlighted_card_is_heard_at_its_next_level_and_only_while_highlighted() {
    for instrument in Group::Instrument.iter_kinds() {
        let mut game = Harness::on_cleared_floor(1, 0);
        game.wait_until(&format!("an offer of {instrument:?}"), 500, |game| {
            game.screen = Screen::Play;
            game.trigger_level_up();
            game.get_rows().contains(&instrument)
        });
        let level = game.progress.get_effective_level(instrument);
        game.highlight_row(instrument);
        let heard_steps = record_heard_steps(&mut game, instrument);
        assert_eq!(heard_steps, get_written_steps(instrument, level + 1), "{instrument:?}");

        let other_card = game.get_rows().into_iter().find(|&row| row != instrument).unwrap();
        game.highlight_row(other_card);
        let expected = get_written_steps(instrument, level);
        assert_eq!(record_heard_steps(&mut game, instrument), expected, "{instrument:?}");
        game.press_button(Button::Confirm);
        assert_eq!(record_heard_steps(&mut game, instrument), expected, "{instrument:?} in play");
    }
}
