//! The pulse that the dash follows never skips.

use crate::harness::*;
use thirteen_below::sim::{Button, Input, TICKS_PER_SECOND};

/// The tracker's position within a beat. It wraps once per beat.
fn get_phase(game: &Harness) -> u16 {
    game.tracker.position as u16
}

/// Asserts that `transition` leaves the phase `tick_count` ticks further on.
fn assert_phase_advances(
    game: &mut Harness,
    tick_count: i32,
    transition: impl FnOnce(&mut Harness),
) {
    let expected = get_phase(game).wrapping_add((tick_count * game.tracker.speed) as u16);
    transition(game);
    assert_eq!(get_phase(game), expected, "the phase on {:?}", game.screen);
}

#[test]
fn phase_continues_through_cards_pauses_and_stairs() {
    for delay_ticks in [1, 9, 17, 25] {
        let mut game = Harness::on_cleared_floor(1, 0);
        game.trigger_level_up();
        game.run_ticks(TICKS_PER_SECOND + delay_ticks);
        assert_phase_advances(&mut game, 1, |game| game.press_button(Button::Confirm));
        assert_phase_advances(&mut game, 1, |game| {
            game.press_button(Button::Pause);
            game.run_ticks(delay_ticks);
            game.press_button(Button::Pause);
        });
        assert_phase_advances(&mut game, 0, |game| game.enter_floor(2));
    }
}

#[test]
fn beat_offset_is_continuous_where_the_position_wraps() {
    let mut game = Harness::in_open_area();
    game.tracker.position = i32::MAX - 20 * game.tracker.speed;
    let offsets = Vec::from_iter((0..30).map(|_| {
        game.update(Input { latency_ticks: 5, ..Default::default() });
        game.floor.rhythm.beat_offset
    }));
    assert_eq!(offsets[6..], Vec::from_iter((-18..=0).chain(0..5)), "the offsets around the wrap");
}
