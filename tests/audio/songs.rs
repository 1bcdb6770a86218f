//! The rules of harmony and form that every song follows.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::audio::{EVOLVED_LEVEL, Effect, MAX_LEVEL, Note, PART_COUNT, Song};
use thirteen_below_music::{self as music, REST, Role, TIE, pitch};

fn iter_songs() -> impl Iterator<Item = (Song, &'static music::Song)> {
    Song::ALL.into_iter().zip(&SCORE.songs)
}

/// The sounding or latest cell of `role` on each step.
fn get_held_cells(song: &music::Song, role: Role) -> Vec<u8> {
    (0..song.get_step_count()).map(|step| song.get_held_cell(role, step)).collect()
}

/// The steps on which a song's own tracks trigger `timbre`, without a boss or a streak.
fn get_trigger_steps(song: Song, timbre: i32) -> BTreeSet<usize> {
    let notes = Playback::default().collect_notes(song).into_iter();
    notes.filter_map(|(step, note)| (note.timbre == timbre).then_some(step)).collect()
}

#[test]
fn every_note_is_in_the_chord_or_doubles_the_tune() {
    for (song, written) in iter_songs() {
        let [chords, tune] = [Role::Chords, Role::Tune].map(|role| get_held_cells(written, role));
        let mut playback = Playback::with_all_tracks(0..PART_COUNT, MAX_LEVEL);
        playback.parts.extend((0..PART_COUNT).map(|part| (part, EVOLVED_LEVEL)));
        let mut tracker = create_tracker(song);
        for (step, (&chord, &tune)) in chords.iter().zip(&tune).enumerate() {
            let notes = capture_notes(&mut tracker, |tracker| {
                playback.advance_step(tracker);
                Effect::ALL.into_iter().for_each(|effect| tracker.play_effect(effect));
            });
            let dissonance = notes.iter().find(|Note { pitch, .. }| {
                !pitch::is_in_chord(*pitch, chord) && (pitch - i32::from(tune)) % 12 != 0
            });
            assert_eq!(dissonance, None, "{song:?}, step {step}");
        }
    }
}

#[test]
fn non_chord_tones_are_short_stepwise_and_off_the_downbeat() {
    for (song, written) in iter_songs() {
        let [chords, tune] = [Role::Chords, Role::Tune].map(|role| get_held_cells(written, role));
        let get_pitch = |step: usize| i32::from(tune[step % tune.len()]);
        let is_outside =
            |step: usize| !pitch::is_in_chord(get_pitch(step), chords[step % chords.len()]);
        for step in (tune.len()..2 * tune.len()).filter(|&step| is_outside(step)) {
            let is_different = |&pitch: &i32| pitch != get_pitch(step);
            let neighbors = [
                (0..step).map(get_pitch).rfind(is_different),
                (step..).map(get_pitch).find(is_different),
            ];
            let is_stepwise =
                neighbors.into_iter().flatten().any(|pitch| pitch.abs_diff(get_pitch(step)) <= 2);
            let is_short = !(step..=step + 4).all(|later| {
                tune[later % tune.len()] == tune[step % tune.len()] && is_outside(later)
            });
            assert!(
                step % 16 != 0 && is_stepwise && is_short,
                "{song:?}, bar {}: expected a chord tone or a passing note, found {}",
                step % tune.len() / 16 + 1,
                pitch::format_note(get_pitch(step))
            );
        }
    }
}

#[test]
fn tunes_are_audible_and_have_rests_ties_and_syncopation() {
    for (song, written) in iter_songs() {
        let onsets = get_trigger_steps(song, written.find_track(Role::Tune).unwrap().timbre as i32);
        let get_cell = |step| written.get_cell(Role::Tune, step);
        let count_cells =
            |cell| (0..written.get_step_count()).filter(|&step| get_cell(step) == cell).count();
        let is_syncopated =
            |&&step: &&usize| step % 4 != 0 && get_cell(step.next_multiple_of(4)) <= TIE;
        let bar_count = written.get_step_count() / 16;
        for (feature, count) in [
            ("notes", onsets.len()),
            ("steps of rest", count_cells(REST)),
            ("tied steps", count_cells(TIE)),
            ("syncopated notes", onsets.iter().filter(is_syncopated).count()),
        ] {
            let minimum = bar_count / 4;
            assert!(count >= minimum, "{song:?}: expected {minimum} {feature}, found {count}");
        }
    }
}

#[test]
fn tunes_last_a_minute_and_return_to_their_hook() {
    for (song, written) in iter_songs() {
        let tune = get_held_cells(written, Role::Tune);
        let is_period = |&period: &usize| tune[period..] == tune[..tune.len() - period];
        let period = (16..=tune.len()).step_by(16).find(is_period).unwrap();
        let seconds = period as f64 * 15.0 / get_tempo(song);
        assert!(seconds >= 60.0, "{song:?}: expected a period of 60 s, found {seconds}");
        let hook_count = tune.chunks(32).filter(|&phrase| phrase == &tune[..32]).count();
        assert!(hook_count >= 3, "{song:?}: expected the hook 3 times, found {hook_count}");
    }
}

#[test]
fn each_instrument_line_varies_between_bars() {
    for song in Song::ALL {
        for part in 0..PART_COUNT {
            let mut notes = Playback::with_parts([part], 3).collect_notes(song);
            notes.retain(|(_, note)| note.timbre == part);
            let bars: BTreeSet<Vec<_>> = (notes.chunk_by(|(a, _), (b, _)| a / 16 == b / 16))
                .map(|bar| bar.iter().map(|(_, note)| note.pitch).collect())
                .collect();
            let count = bars.len();
            assert!(count >= 7, "{song:?}, part {part}: expected 7 distinct bars, found {count}");
        }
    }
}

#[test]
fn kick_marks_every_beat_and_bass_plays_in_every_bar() {
    for (song, written) in iter_songs() {
        let [kick, bass] = ["kick", "bass"].map(|name| get_trigger_steps(song, find_timbre(name)));
        let steps = 0..written.get_step_count();
        assert_eq!(kick, steps.clone().step_by(4).collect(), "{song:?}");
        let empty_bar = steps.step_by(16).find(|&step| bass.range(step..step + 16).count() == 0);
        assert_eq!(empty_bar, None, "{song:?}");
    }
}

#[test]
fn each_streak_and_boss_stage_adds_notes() {
    for song in Song::ALL {
        let count_notes = |boss_stage, streak| {
            Playback { boss_stage, streak, ..Playback::default() }.collect_notes(song).len()
        };
        // Camp has no boss.
        let max_stage = if song == Song::Camp { 0 } else { 3 };
        for (stage, streak) in (0..=max_stage).flat_map(|stage| (0..=3).map(move |s| (stage, s))) {
            let count = count_notes(stage, streak);
            let next_states = [(stage + 1, streak), (stage, streak + 1)];
            for next in next_states.into_iter().filter(|next| next.0 <= max_stage && next.1 <= 3) {
                let found = count_notes(next.0, next.1);
                assert!(
                    found > count,
                    "{song:?} at {next:?}: expected over {count}, found {found}"
                );
            }
        }
    }
}
