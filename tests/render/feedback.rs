//! The signs that a player acts on: the hero, a boss, the beat, the streak and levels.

use crate::frame::{Frame, assert_text_is_readable};
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use thirteen_below::glyphs::Color;
use thirteen_below::render::SIZE;
use thirteen_below::sim::{
    DASH_TICKS, Group, Kind, MAX_FUEL, MAX_LEVEL, MAX_STREAK, STREAK_STEP_TICKS,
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
        !Frame::render_game(&game).contains_line("MISS"),
        "expected no MISS, found it on a dash"
    );
    game.run_ticks(DASH_TICKS + 3);
    game.press_dash();
    assert_text_is_readable(&game, "MISS");
}

#[test]
fn each_streak_step_changes_hud() {
    let mut game = create_room(1);
    let mut previous_area = Vec::new();
    for streak in 0..=MAX_STREAK {
        // Without fuel the lantern does not reach the HUD.
        game.floor.fuel_burned = MAX_FUEL;
        game.floor.streak_ticks = streak * STREAK_STEP_TICKS;
        let hud_area = Frame::render_game(&game).0.pixels[..20 * SIZE as usize].to_vec();
        assert!(
            hud_area != previous_area,
            "expected streak {streak} to change the HUD, found no change"
        );
        previous_area = hud_area;
    }
}

#[test]
fn each_level_changes_picture_of_strike() {
    for instrument in Group::Instrument.iter_kinds() {
        let mut game = create_room(1);
        spawn_posed(&mut game, instrument, 40, 0);
        let areas = Vec::from_iter((1..=MAX_LEVEL).map(|level| {
            game.set_effective_level(instrument, level);
            Frame::render_game(&game).get_area(40, 0, 45)
        }));
        let unchanged_levels = (2..).zip(areas.windows(2)).filter(|(_, pair)| pair[0] == pair[1]);
        let unchanged_levels: Vec<i32> = unchanged_levels.map(|(level, _)| level).collect();
        assert_eq!(unchanged_levels, [], "levels of {instrument:?} that look like the one before");
    }
}
