//! The signs that a player acts on: the hero, a boss, the beat, the streak and levels.

use crate::frame::{Frame, assert_text_is_readable};
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use thirteen_below::glyphs::Color;
use thirteen_below::sim::{
    DASH_TICKS, Group, Kind, MAX_STREAK, STREAK_DAMAGE_PERCENT, STREAK_STEP_TICKS, TICKS_PER_SECOND,
};

/// Covers the square of 24 pixels around (`x`, `y`) with entities of `kinds`.
fn spawn_heap(game: &mut Harness, kinds: &[Kind], x: i32, y: i32) {
    for (index, &kind) in (0..64).zip(kinds.iter().cycle()) {
        let entity = spawn_posed(game, kind, x + index % 8 * 3 - 12, y + index / 8 * 3 - 12);
        entity.is_winding_up = index % 2 == 0;
    }
}

fn get_strikes() -> Vec<Kind> {
    Group::Instrument.iter_kinds().chain(Group::Evolution.iter_kinds()).collect()
}

#[test]
fn neither_monsters_nor_strikes_hide_hero() {
    for kinds in [vec![Kind::Skull], get_strikes()] {
        let mut game = create_room(1);
        let hero_area = Frame::render_game(&game).get_area(0, -2, 2);
        spawn_heap(&mut game, &kinds, 0, 0);
        assert_eq!(Frame::render_game(&game).get_area(0, -2, 2), hero_area, "under {kinds:?}");
    }
}

#[test]
fn strikes_do_not_hide_boss() {
    for boss in Group::Boss.iter_kinds() {
        let mut game = create_room(1);
        spawn_posed(&mut game, boss, 0, -30);
        let boss_area = Frame::render_game(&game).get_area(0, -34, 1);
        spawn_heap(&mut game, &get_strikes(), 0, -30);
        assert_eq!(Frame::render_game(&game).get_area(0, -34, 1), boss_area, "{boss:?}");
    }
}

#[test]
fn ring_is_white_exactly_while_press_would_dash() {
    let mut game = create_room(0);
    let count_white = |game: &Harness| Frame::render_game(game).count_color(Color::WHITE, 0, 0, 14);
    game.wait_for_beat();
    let samples: Vec<_> = (0..80)
        .map(|_| {
            let (hero, streak_ticks) = (game.floor.hero, game.floor.streak_ticks);
            game.press_dash();
            let has_dashed = game.floor.hero.dash_ticks > 0;
            (game.floor.hero, game.floor.streak_ticks) = (hero, streak_ticks);
            (has_dashed, count_white(&game))
        })
        .collect();
    let iter_counts = |is_in_window| samples.iter().filter(move |sample| sample.0 == is_in_window);
    let max_outside = iter_counts(false).map(|sample| sample.1).max().unwrap();
    let min_inside = iter_counts(true).map(|sample| sample.1).min().unwrap();
    assert_in_range("the fewest white pixels inside the window", min_inside, max_outside + 15..);
}

#[test]
fn miss_is_labeled_and_dash_leaves_trail() {
    let mut game = create_room(0);
    game.steer_hero(RIGHT, 1);
    let count_trail = |game: &Harness| Frame::render_game(game).count_color(Color::BLUE, -16, 0, 6);
    assert_eq!(count_trail(&game), 0, "trail pixels before the dash");
    game.dash_on_beat();
    assert_in_range("the trail pixels", count_trail(&game), 20..);
    assert!(
        !Frame::render_game(&game).contains_line("LATE"),
        "expected no label, found LATE on a dash"
    );
    game.run_ticks(DASH_TICKS + 3);
    game.press_dash();
    assert_text_is_readable(&game, "LATE");
    game.run_ticks(DASH_TICKS);
    game.press_dash();
    assert_text_is_readable(&game, "EARLY");
}

#[test]
fn streak_is_named_with_its_bonus() {
    let mut game = create_room(1);
    for streak in 1..=MAX_STREAK {
        game.floor.streak_ticks = streak * STREAK_STEP_TICKS;
        let percent = streak * STREAK_DAMAGE_PERCENT;
        let text = format!("STREAK +{percent}% DAMAGE\nFLOOR 1");
        assert_text_is_readable(&game, if streak == MAX_STREAK { "FULL STREAK!" } else { &text });
    }
}

#[test]
fn strikes_hide_neither_beat_ring_nor_projectiles() {
    let mut game = create_room(1);
    spawn_posed(&mut game, Kind::Spore, 12, 8);
    let count_signs = |game: &Harness| {
        let frame = Frame::render_game(game);
        [Color::WHITE, Color::HURT].map(|color| frame.count_color(color, 0, 0, 16))
    };
    let expected = count_signs(&game);
    spawn_heap(&mut game, &get_strikes(), 0, 0);
    assert_eq!(count_signs(&game), expected, "the white and the danger pixels under strikes");
}

#[test]
fn band_follows_hero_jumps_on_its_notes_and_hides_no_monster() {
    let mut game = create_room(0);
    game.set_effective_level(Kind::Drum, 1);
    game.steer_hero(RIGHT, 20);
    game.floor.entities.clear();
    let get_area = |game: &mut Harness, band_mask, note_mask| {
        (game.floor.rhythm.band_mask, game.floor.rhythm.note_mask) = (band_mask, note_mask);
        Frame::render_game(game).get_area(-16, -2, 2)
    };
    let bit = Kind::Drum.get_bit();
    let masks = [(0, 0), (bit, 0), (bit, bit)];
    let [absent, resting, playing] = masks.map(|(band, notes)| get_area(&mut game, band, notes));
    assert!(absent != resting && resting != playing, "expected three pictures, found two alike");
    spawn_heap(&mut game, &[Kind::Skull], -16, 0);
    let [absent, resting, _] = masks.map(|(band, notes)| get_area(&mut game, band, notes));
    assert_eq!(resting, absent, "the monsters over the band");
}

#[test]
fn hit_shows_danger_color_and_reward_does_not() {
    let count_danger = |cause: fn(&mut Harness)| {
        let mut game = create_room(0);
        cause(&mut game);
        game.run_ticks(4);
        Frame::render_game(&game).count_color(Color::HURT, 0, 0, 40)
    };
    assert_in_range("the danger pixels after a hit", count_danger(Harness::hit_hero), 200..);
    let take_card = |game: &mut Harness| {
        game.trigger_level_up();
        game.confirm_screen();
    };
    assert_eq!(count_danger(take_card), 0, "the danger pixels after a card");
}

#[test]
fn prelude_asks_for_one_thing_at_a_time_until_it_is_done() {
    let mut game = Harness::at_floor_start(1, 0);
    game.remove_monsters();
    let assert_line_stays = |game: &mut Harness, hint: Kind| {
        game.run_ticks(20 * TICKS_PER_SECOND);
        assert_text_is_readable(game, &format_description(hint, 0));
    };
    assert_line_stays(&mut game, Kind::KeyboardWalk);
    game.steer_hero(RIGHT, 1);
    assert_line_stays(&mut game, Kind::KeyboardDash);
    game.dash_on_beat();
    assert_line_stays(&mut game, Kind::Brazier);
}
