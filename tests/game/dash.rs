//! The dash, its timing window and the streak.

use crate::harness::*;
use thirteen_below::audio::{Effect, PART_COUNT, Song};
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{
    BIOMES, Button, DASH_TICKS, Input, Kind, MAX_LEVEL, MAX_STREAK, STREAK_DAMAGE_PERCENT,
    STREAK_STEP_TICKS, Screen, TICKS_PER_SECOND, TILE,
};

/// An open area in which the hero faces right.
fn create_game() -> Harness {
    let mut game = Harness::in_open_area();
    game.steer_hero(RIGHT, 1);
    game
}

fn wait_for_offbeat(game: &mut Harness) {
    game.wait_until("an offbeat", TWO_BAR_TIMEOUT, |game| {
        game.floor.rhythm.is_step_start && game.floor.rhythm.step % 4 == 2
    });
}

fn has_effect_since(game: &Harness, start_count: u32, effect: Effect) -> bool {
    game.get_notes_since(start_count).iter().any(|note| note.timbre == PART_COUNT + effect as i32)
}

/// The ticks, relative to the one that emits a beat, on which a press dashes.
fn measure_window(game: &mut Harness, song: Song, latency_ticks: i32) -> Vec<i32> {
    let idle_input = Input { latency_ticks, ..Input::default() };
    game.restart_song(song);
    let beat_tick = (0..).find(|_| {
        game.update(idle_input);
        game.floor.rhythm.get_starting_beat() == Some(2)
    });
    let hero = game.floor.hero;
    let dashing_offsets = (latency_ticks - 9..=latency_ticks + 9).filter(|offset| {
        game.restart_song(song);
        game.floor.hero = hero;
        (0..beat_tick.unwrap() + offset).for_each(|_| game.update(idle_input));
        game.update(Input { action_mask: Input::HERO_DASH_BIT, ..idle_input });
        game.floor.hero.dash_ticks > 0
    });
    let offsets = dashing_offsets.collect();
    game.floor.hero = hero;
    offsets
}

#[test]
fn window_is_200_ms_centered_on_heard_beat_at_every_tempo_and_latency() {
    let mut game = create_game();
    for song in Song::ALL {
        for (tempo_level, latency_ticks) in
            [(0, 0), (0, 5), (0, 15), (MAX_LEVEL, 0), (MAX_LEVEL, 11)]
        {
            game.set_effective_level(Kind::Tempo, tempo_level);
            let offsets = measure_window(&mut game, song, latency_ticks);
            let context = format!("{song:?} at tempo level {tempo_level}, latency {latency_ticks}");
            let duration_ms = offsets.len() as i32 * 1000 / TICKS_PER_SECOND;
            assert_in_range(&format!("the window in ms of {context}"), duration_ms, 180..=220);
            let center = f64::from(offsets.iter().sum::<i32>()) / offsets.len() as f64;
            let error = center - f64::from(latency_ticks);
            assert_in_range(
                &format!("the center's error in ticks of {context}"),
                error,
                -1.0..=1.0,
            );
        }
    }
}

#[test]
fn dash_starts_on_tick_of_press_and_covers_about_two_tiles() {
    for steer in [Point::ZERO, RIGHT, RIGHT + DOWN] {
        let mut game = create_game();
        game.wait_for_beat();
        let start = game.floor.hero.position;
        game.update(Input { steer, action_mask: Input::HERO_DASH_BIT, ..Input::default() });
        let first_step = (game.floor.hero.position - start).get_length();
        assert_in_range("the first step", first_step, 2 * game.progress.get_hero_speed()..);
        game.steer_hero(steer, DASH_TICKS - 1);
        let tile_count = f64::from(game.get_distance(start) * PIXEL) / f64::from(TILE);
        assert_in_range(&format!("the tiles covered with steer {steer:?}"), tile_count, 1.4..=2.6);
    }
}

#[test]
fn dash_passes_through_monster_and_projectile_without_damage() {
    for kind in [DUMMY, Kind::Spore] {
        for is_dashing in [false, true] {
            let mut game = create_game();
            game.wait_for_beat();
            game.spawn_entity(kind, 14, 0);
            game.update(Input { steer: RIGHT, action_mask: is_dashing.into(), ..Input::default() });
            game.steer_hero(RIGHT, 2 * DASH_TICKS);
            let lost_health = game.progress.get_max_health() - game.progress.run.health;
            assert_eq!(lost_health, i32::from(!is_dashing), "{kind:?}, is_dashing {is_dashing}");
        }
    }
}

#[test]
fn dash_never_enters_wall() {
    let mut game = Harness::at_camp();
    game.floor.entities.clear();
    game.set_effective_level(Kind::Boots, 2 * MAX_LEVEL + 1);
    for angle in (0..256).step_by(7) {
        let steer = RIGHT.rotate_by(angle * 5);
        for _ in 0..2 * TICKS_PER_SECOND {
            let action_mask = game.floor.rhythm.get_starting_beat().is_some().into();
            game.update(Input { steer, action_mask, ..Input::default() });
            let position = game.floor.hero.position;
            assert!(
                !game.floor.tiles.is_wall(position),
                "expected ground, found a wall at {position:?}"
            );
        }
    }
}

#[test]
fn press_off_beat_hops_without_safety_and_keeps_streak() {
    let mut game = create_game();
    game.dash_on_beat();
    game.run_ticks(DASH_TICKS);
    wait_for_offbeat(&mut game);
    let start = game.floor.hero.position;
    game.press_dash();
    game.run_ticks(DASH_TICKS);
    assert_in_range("the pixels of a hop", game.get_distance(start), 8..16);
    assert_eq!(game.floor.get_streak(), 1, "the streak after a miss");
    wait_for_offbeat(&mut game);
    game.press_dash();
    game.hit_hero();
    assert_eq!(game.progress.run.health, game.progress.get_max_health() - 1, "health after a hop");
}

#[test]
fn dash_strikes_with_whole_band_and_hop_does_not() {
    let band = [Kind::Bell, Kind::Violin];
    for is_on_beat in [true, false] {
        let mut game = create_game();
        band.into_iter().for_each(|instrument| game.set_effective_level(instrument, 1));
        if is_on_beat {
            game.wait_for_beat()
        } else {
            wait_for_offbeat(&mut game)
        }
        game.floor.entities.clear();
        game.press_dash();
        assert_eq!(band.map(|kind| game.has_entity(kind)), [is_on_beat; 2], "strikes of {band:?}");
    }
}

#[test]
fn mashing_covers_less_ground_than_dashing_on_each_beat() {
    let measure_distance = |is_pressed: &dyn Fn(&Harness, i32) -> bool| {
        let mut game = create_game();
        game.restart_song(Song::Graves);
        let steps = (0..10 * TICKS_PER_SECOND).map(|tick| {
            let (start, action_mask) = (game.floor.hero.position, is_pressed(&game, tick).into());
            game.update(Input { action_mask, ..Input::default() });
            (std::mem::replace(&mut game.floor.hero.position, start) - start).x()
        });
        steps.sum::<i32>()
    };
    let timed = measure_distance(&|game, _| game.floor.rhythm.get_starting_beat().is_some());
    for interval_ticks in 1..18 {
        let mashed = measure_distance(&|_, tick| tick > 9 && (tick - 10) % interval_ticks == 0);
        assert_in_range(
            &format!("the distance at {interval_ticks} ticks a press"),
            mashed,
            ..timed,
        );
    }
}

#[test]
fn dash_and_miss_each_play_own_effect() {
    let mut game = create_game();
    for is_on_beat in [true, false] {
        game.run_ticks(DASH_TICKS);
        if is_on_beat {
            game.wait_for_beat()
        } else {
            wait_for_offbeat(&mut game)
        }
        let start_count = game.tracker.note_count;
        game.press_dash();
        let found =
            [Effect::Dash, Effect::Miss].map(|kind| has_effect_since(&game, start_count, kind));
        assert_eq!(found, [is_on_beat, !is_on_beat], "whether Dash and Miss played");
    }
}

#[test]
fn mashing_never_dashes() {
    for interval_ticks in 1..DASH_TICKS {
        let mut game = create_game();
        wait_for_offbeat(&mut game);
        for tick in 0..20 * TICKS_PER_SECOND {
            game.update(Input {
                action_mask: (tick % interval_ticks == 0).into(),
                ..Input::default()
            });
            let found = (game.floor.hero.dash_ticks, game.floor.get_streak());
            assert_eq!(found, (0, 0), "dash and streak with a press every {interval_ticks} ticks");
        }
    }
}

#[test]
fn dash_on_every_beat_succeeds_at_fastest_tempo() {
    let mut game = create_game();
    game.restart_song(Song::Forge);
    game.set_effective_level(Kind::Tempo, MAX_LEVEL + 1);
    for dash_count in 1..=6 {
        game.dash_on_beat();
        let found = (game.floor.hero.dash_ticks, game.floor.get_streak());
        assert_eq!(found, (DASH_TICKS, dash_count.min(MAX_STREAK)), "after {dash_count} dashes");
    }
}

#[test]
fn one_dash_per_bar_builds_full_streak_in_every_biome() {
    for song in BIOMES.iter().map(|biome| biome.song) {
        let mut game = create_game();
        game.restart_song(song);
        for _ in 0..MAX_STREAK {
            (0..3).for_each(|_| game.wait_for_beat());
            game.dash_on_beat();
        }
        assert_eq!(game.floor.get_streak(), MAX_STREAK, "the streak in {song:?}");
    }
}

#[test]
fn each_streak_step_adds_damage_and_light() {
    let mut game = create_game();
    game.set_effective_level(Kind::Drum, 1);
    let mut previous_radius = 0;
    for streak in 0..=MAX_STREAK {
        game.floor.entities.clear();
        game.wait_until("a strike", TWO_BAR_TIMEOUT, |game| {
            game.floor.streak_ticks = streak * STREAK_STEP_TICKS;
            game.has_entity(Kind::Drum)
        });
        let expected = Kind::Drum.get_magnitude() * (100 + streak * STREAK_DAMAGE_PERCENT) / 100;
        assert_eq!(game.find_first(Kind::Drum).damage, expected, "damage at streak {streak}");
        assert_in_range("the light radius", game.floor.get_light_radius(), previous_radius + 1..);
        previous_radius = game.floor.get_light_radius();
    }
}

#[test]
fn streak_adds_notes_to_song() {
    let [without, with] = [0, MAX_STREAK].map(|streak| {
        let mut game = Harness::on_cleared_floor(2, 0);
        for _ in 0..TWO_BAR_TIMEOUT {
            game.floor.streak_ticks = streak * STREAK_STEP_TICKS;
            game.run_ticks(1);
        }
        game.tracker.note_count
    });
    assert_in_range("the number of notes with a streak", with, without + 1..);
}

#[test]
fn unused_streak_loses_one_step_at_a_time() {
    let mut game = create_game();
    (0..MAX_STREAK).for_each(|_| game.dash_on_beat());
    for streak in (0..MAX_STREAK).rev() {
        let tick_count = game.wait_until("the next lower step", 2 * STREAK_STEP_TICKS, |game| {
            game.floor.get_streak() == streak
        });
        assert_eq!(tick_count, STREAK_STEP_TICKS, "ticks until the streak is {streak}");
    }
}

#[test]
fn hit_ends_streak() {
    let mut game = create_game();
    (0..MAX_STREAK).for_each(|_| game.dash_on_beat());
    game.run_ticks(DASH_TICKS);
    game.hit_hero();
    assert_eq!(game.floor.get_streak(), 0, "the streak after a hit");
}

#[test]
fn taking_card_with_dash_button_keeps_streak() {
    let mut game = create_game();
    game.dash_on_beat();
    game.trigger_level_up();
    game.run_ticks(2 * STREAK_STEP_TICKS);
    game.update(Input {
        button: Button::Confirm,
        action_mask: Input::HERO_DASH_BIT,
        ..Input::default()
    });
    assert_eq!(
        (game.screen, game.floor.get_streak()),
        (Screen::Play, 1),
        "the screen and the streak"
    );
}

#[test]
fn each_hero_of_duet_dashes_on_own_button() {
    for action_mask in 1..=3 {
        let mut game = Harness::in_open_area();
        game.progress.save.duet_enabled = 1;
        game.update(Input { steer: RIGHT, partner_steer: DOWN, ..Input::default() });
        game.wait_for_beat();
        let starts = [game.floor.hero.position, game.floor.partner.position];
        game.update(Input { action_mask, ..Input::default() });
        game.run_ticks(DASH_TICKS);
        let found = [
            (game.floor.hero.position - starts[0]).x() > TILE,
            (game.floor.partner.position - starts[1]).y() > TILE,
        ];
        assert_eq!(
            found,
            [action_mask & 1 != 0, action_mask & 2 != 0],
            "action_mask {action_mask}"
        );
    }
}
