//! Which notes the tracker emits, and when.

use crate::harness::*;
use thirteen_below::audio::{
    EVOLVED_LEVEL, Effect, MAX_LEVEL, MAX_NOTES, PART_COUNT, STEP_SHIFT, Song,
    TIME_UNITS_PER_SECOND, Tracker, has_note,
};
use thirteen_below_music::{Role, TIE};

/// One bit for each step of the bar on which `part` plays at `level`.
fn get_rhythm(part: i32, level: i32) -> i32 {
    (0..16).fold(0, |bits, step| bits * 2 + i32::from(has_note(part, level, step)))
}

#[cfg(feature = "hot-reload")]
#[test]
fn tables_baked_at_run_time_equal_the_compiled_tables() {
    let table_set = &thirteen_below::audio::TABLE_SET;
    let compiled: Vec<_> = table_set.tables.iter().map(|table| table.get_bytes()).collect();
    assert_eq!(SCORE.encode_tables(), compiled, "table contents");
    assert_eq!(SCORE.get_schema(), table_set.schema, "table schema");
}

#[test]
fn each_level_keeps_earlier_notes_and_rhythms_are_distinct() {
    for level in 1..=MAX_LEVEL {
        for part in 0..PART_COUNT {
            let rhythm = get_rhythm(part, level);
            assert_eq!(get_rhythm(part, level - 1) & !rhythm, 0, "part {part}, level {level}");
            let duplicate = (0..part).find(|&other| get_rhythm(other, level) == rhythm);
            assert_eq!(duplicate, None, "part {part}, level {level}");
        }
    }
}

#[test]
fn evolved_instrument_plays_exactly_its_whole_part() {
    for (part, written) in (0..).zip(&SCORE.band.parts) {
        let expected =
            written.cells.iter().fold(0, |bits, cell| bits * 2 + i32::from(cell.is_some()));
        assert_eq!(get_rhythm(part, EVOLVED_LEVEL), expected, "{}", written.name);
    }
}

#[test]
fn part_emits_its_timbre_exactly_when_it_has_a_note() {
    let mut tracker = create_tracker(Song::Caves);
    for _ in 0..64 {
        let step = Playback::default().advance_step(&mut tracker);
        for part in 0..PART_COUNT {
            for level in 0..=EVOLVED_LEVEL {
                let expected = has_note(part, level, step);
                let notes = capture_notes(&mut tracker, |tracker| {
                    assert_eq!(
                        tracker.play_part(part, level),
                        expected,
                        "part {part}, level {level}"
                    );
                });
                let timbre = if level == EVOLVED_LEVEL { find_evolved_timbre(part) } else { part };
                assert_eq!(
                    notes.first().map(|note| note.timbre),
                    expected.then_some(timbre),
                    "timbre of part {part}, level {level}"
                );
            }
        }
    }
}

#[test]
fn lute_plays_on_every_beat_from_level_one() {
    assert_eq!(get_rhythm(LUTE, 1) & 0x8888, 0x8888, "beats on which the lute plays");
}

#[test]
fn tune_follows_the_order_list_with_its_ties() {
    for (song, written) in Song::ALL.into_iter().zip(&SCORE.songs) {
        let track = written.find_track(Role::Tune).unwrap();
        let steps = (0..written.get_step_count()).step_by(1 << track.division);
        let cells: Vec<_> = steps.map(|step| (step, written.get_cell(Role::Tune, step))).collect();
        let expected: Vec<_> = (cells.chunk_by(|_, &(_, next)| next == TIE))
            .filter(|run| run[0].1 > TIE)
            .map(|run| (run[0].0, i32::from(run[0].1), run.len() - 1))
            .collect();
        let notes = Playback::with_all_tracks([], 0).collect_notes(song);
        let found: Vec<_> = (notes.into_iter())
            .filter(|(_, note)| note.timbre == track.timbre as i32)
            .map(|(step, note)| (step, note.pitch, note.tie_count as usize))
            .collect();
        assert_eq!(found, expected, "{song:?}");
    }
}

#[test]
fn tempo_is_as_written_plus_six_percent_per_level() {
    for song in Song::ALL {
        for tempo_level in 0..=5 {
            let playback = Playback { tempo_level, ..Playback::default() };
            let mut tracker = create_tracker(song);
            let step_count = (0..36_000).filter(|_| playback.advance_tick(&mut tracker)).count();
            let expected = get_tempo(song) * (1.0 + 0.06 * f64::from(tempo_level));
            let found = step_count as f64 / 40.0;
            assert!(
                (found / expected - 1.0).abs() < 0.002,
                "{song:?}: expected {expected} beats per minute, found {found}"
            );
        }
    }
}

#[test]
fn timestamps_are_finer_than_a_tick() {
    for song in Song::ALL {
        let mut times: Vec<_> = (Playback::with_parts([LUTE], 1).collect_notes(song).into_iter())
            .filter_map(|(step, note)| (step % 4 == 0).then_some(note.time))
            .collect();
        times.dedup();
        let expected = 60.0 / get_tempo(song);
        for [earlier, later] in times.array_windows() {
            let found = f64::from(later.wrapping_sub(*earlier)) / f64::from(TIME_UNITS_PER_SECOND);
            assert!((found - expected).abs() < 0.001, "expected {expected} s, found {found}");
        }
    }
}

#[test]
fn each_step_starts_once_while_the_tempo_changes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tracker = create_tracker(Song::Forge);
    for expected in 0..20_000 {
        while !tracker.advance_tick(rng.i32(0..=5), 0, 0) {}
        assert_eq!(tracker.get_step(), expected, "index of the started step");
    }
}

#[test]
fn new_song_starts_in_its_first_beat_on_the_next_step_of_the_pulse() {
    for last_step in 36..40 {
        let mut tracker = create_tracker(Song::Graves);
        while Playback::default().advance_step(&mut tracker) < last_step {}
        tracker.start_song(Song::Caves);
        let step = Playback::default().advance_step(&mut tracker);
        assert_eq!(step, last_step % 4 + 1, "the step after step {last_step} of the previous song");
    }
}

#[test]
fn position_overflow_keeps_the_beat() {
    let mut tracker = create_tracker(Song::Camp);
    tracker.position = i32::MAX - (16 << STEP_SHIFT) + 1;
    for count in 0..64 {
        assert_eq!(
            Playback::default().advance_step(&mut tracker) & 15,
            count % 16,
            "step within the bar"
        );
    }
}

#[test]
fn each_effect_is_rate_limited_separately() {
    let mut tracker = create_tracker(Song::Graves);
    let mut play_effects_after = |tick_count| {
        (0..tick_count).for_each(|_| _ = Playback::default().advance_tick(&mut tracker));
        let effects = [Effect::Kill; 30].into_iter().chain([Effect::Miss]);
        let play_all =
            |tracker: &mut Tracker| effects.for_each(|effect| tracker.play_effect(effect));
        capture_notes(&mut tracker, play_all).iter().map(|note| note.timbre).collect::<Vec<_>>()
    };
    let expected = [Effect::Kill, Effect::Miss].map(get_effect_timbre);
    assert_eq!(play_effects_after(60), expected, "timbres after 60 ticks");
    assert_eq!(play_effects_after(1), [0; 0], "timbres after 1 more tick");
    assert_eq!(play_effects_after(6), expected, "timbres after 6 more ticks");
}

#[test]
fn dash_pitch_rises_with_the_streak_over_every_chord() {
    for song in Song::ALL {
        let mut tracker = create_tracker(song);
        // The rate limit suppresses effects during the first ticks.
        Playback::default().advance_step(&mut tracker);
        for _ in 0..SCORE.songs[song as usize].get_step_count() {
            let pitches = [0, 1, 2, 3].map(|streak| {
                let mut tracker = tracker;
                Playback { streak, ..Playback::default() }.advance_step(&mut tracker);
                capture_notes(&mut tracker, |tracker| tracker.play_effect(Effect::Dash))[0].pitch
            });
            assert!(pitches.is_sorted_by(|a, b| a < b), "expected a rise, found {pitches:?}");
            Playback::default().advance_step(&mut tracker);
            tracker.play_effect(Effect::Dash);
        }
    }
}

#[test]
fn busiest_fight_takes_over_two_seconds_to_reuse_a_voice() {
    let count_notes =
        |part| Playback::with_parts([part], EVOLVED_LEVEL).collect_notes(Song::Camp).len();
    let mut parts: Vec<_> = (0..PART_COUNT).collect();
    parts.sort_by_cached_key(|&part| std::cmp::Reverse(count_notes(part)));
    let playback = Playback::with_all_tracks(parts.into_iter().take(4), EVOLVED_LEVEL);
    for song in Song::ALL {
        let mut tracker = create_tracker(song);
        let run_tick = |tick| {
            playback.advance_tick(&mut tracker);
            let frequent_effects = [Effect::Kill, Effect::Ember];
            let effects = if tick % 120 == 0 { &Effect::ALL[..] } else { &frequent_effects };
            effects.iter().for_each(|&effect| tracker.play_effect(effect));
            tracker.note_count as usize
        };
        let counts: Vec<_> = (0..1800).map(run_tick).collect();
        let found = counts.windows(121).map(|counts| counts[120] - counts[0]).max().unwrap();
        assert!(found < MAX_NOTES, "{song:?}: expected under {MAX_NOTES} notes, found {found}");
    }
}
