//! The balance of the mix: the band in the foreground, and the beat above both.

use crate::harness::*;
use thirteen_below::audio::{EVOLVED_LEVEL, MAX_LEVEL, PART_COUNT, Part, Song};

/// Eight bars of Graves.
const SECONDS: usize = 17;

/// The four parts that are quietest at `level`, and the four that are loudest.
fn split_parts_by_loudness(level: i32) -> [Vec<i32>; 2] {
    let mut parts: Vec<_> = (0..PART_COUNT).collect();
    parts.sort_by_cached_key(|&part| {
        let solo = Playback::with_parts([part], level);
        (100.0 * solo.measure_band_over_backing_db(Song::Graves, 4)) as i32
    });
    [parts[..4].to_vec(), parts[parts.len() - 4..].to_vec()]
}

/// The gain of the first note of the timbre `name` after the first step.
fn get_gain(playback: &Playback, name: &str) -> i32 {
    let mut notes = playback.collect_notes(Song::Graves).into_iter();
    notes.find(|&(step, note)| step > 0 && note.timbre == find_timbre(name)).unwrap().1.gain
}

#[test]
fn each_instrument_at_level_one_is_within_twelve_decibels_of_the_mix() {
    for part in (0..PART_COUNT).filter(|&part| part != LUTE) {
        for (is_prelude, streak) in [(true, 0), (false, 0), (false, 3)] {
            let playback = Playback { is_prelude, streak, ..Playback::with_parts([LUTE, part], 1) };
            let found = playback.measure_contribution_db(Song::Graves, SECONDS, part);
            assert!(found >= -12.0, "{playback:?}: expected at least -12 dB, found {found}");
        }
    }
}

#[test]
fn quietest_band_of_four_at_level_three_is_louder_than_its_backing() {
    let [quietest, _] = split_parts_by_loudness(3);
    let playback = Playback::with_parts(quietest, 3);
    for song in Song::ALL {
        let found = playback.measure_band_over_backing_db(song, SECONDS);
        assert!(found > 0.0, "{song:?}, {playback:?}: expected over 0 dB, found {found}");
    }
}

#[test]
fn backing_falls_and_pulse_rises_as_the_band_grows() {
    let bands = [1, 3, EVOLVED_LEVEL].map(|level| Playback::with_parts(0..4, level));
    let [bass, kick] =
        ["bass", "kick"].map(|name| bands.each_ref().map(|band| get_gain(band, name)));
    assert!(bass.is_sorted_by(|a, b| a > b && *b > 0), "expected a fall above 0, found {bass:?}");
    assert!(kick.is_sorted_by(|a, b| a < b), "expected a rise, found {kick:?}");
}

#[test]
fn prelude_is_a_soft_pulse_and_the_band() {
    let song = Playback { streak: 3, ..Playback::with_parts([LUTE], 1) };
    let prelude = Playback { is_prelude: true, ..song.clone() };
    let notes = prelude.collect_notes(Song::Graves).into_iter().filter(|(_, note)| note.gain > 0);
    let names: std::collections::BTreeSet<_> =
        notes.map(|(_, note)| get_timbre_name(note.timbre)).collect();
    assert_eq!(names, ["kick", "lute"].into(), "audible timbres");
    let [before, after] =
        [prelude, song].map(|playback| measure_rms_db(&playback.render_song(Song::Graves, 4)));
    assert!(before < after - 2.0, "expected a prelude 2 dB under {after} dB, found {before}");
}

#[test]
fn beat_is_the_loudest_step_by_one_and_a_half_decibels() {
    for level in [MAX_LEVEL, EVOLVED_LEVEL] {
        let [quietest, loudest] = split_parts_by_loudness(level);
        let off_beat = [Part::Lute, Part::Drum, Part::Guitar, Part::Keys].map(|part| part as i32);
        for parts in [quietest, loudest, off_beat.to_vec()] {
            let ordinary = Playback { streak: 3, ..Playback::with_parts(parts.clone(), level) };
            let last_stage = Playback::with_all_tracks(parts, level);
            let cases = Song::ALL.map(|song| (song, &ordinary));
            for (song, playback) in cases.into_iter().chain([(Song::Forge, &last_stage)]) {
                let found = playback.measure_beat_contrast_db(song, 6);
                assert!(found > 1.5, "{song:?}, {playback:?}: expected over 1.5 dB, found {found}");
            }
        }
    }
}

#[test]
fn six_to_twenty_percent_of_the_energy_is_above_two_kilohertz() {
    for playback in [Playback::with_parts([LUTE], 1), Playback::with_parts(0..4, MAX_LEVEL)] {
        for song in Song::ALL {
            let found = measure_brightness_percent(&playback.render_song(song, 8));
            assert!(
                (6.0..20.0).contains(&found),
                "{song:?}, {playback:?}: expected 6..20%, found {found}"
            );
        }
    }
}

#[test]
fn brightness_of_a_sine_depends_on_its_side_of_the_cutoff() {
    for (hertz, expected) in [(1000.0, 0.4), (2000.0, 50.0), (4000.0, 99.6)] {
        let step = std::f32::consts::TAU * hertz / SAMPLE_RATE as f32;
        let sine: Vec<_> = (0..SAMPLE_RATE).map(|index| (index as f32 * step).sin()).collect();
        let found = measure_brightness_percent(&sine);
        assert!((found - expected).abs() < 0.2, "{hertz} Hz: expected {expected}%, found {found}");
    }
}
