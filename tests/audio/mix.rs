//! Properties of the samples: pitch, level, timbre and continuity.

use crate::harness::*;
use bytemuck::Zeroable;
use thirteen_below::audio::{EVOLVED_LEVEL, Effect, MAX_LEVEL, PART_COUNT, Song, Tracker};

/// Three seconds of one note, without the silence before it.
fn render_note(timbre: i32, pitch: i32) -> Vec<f32> {
    let samples = render_pending_notes(&create_single_note(timbre, pitch), SAMPLE_RATE, 3, 800);
    samples.into_iter().skip_while(|&sample| sample == 0.0).collect()
}

/// The timbres of the instruments, plain and evolved.
fn get_instrument_timbres() -> Vec<i32> {
    (0..PART_COUNT).flat_map(|part| [part, find_evolved_timbre(part)]).collect()
}

/// Whether the spectrum of `samples` peaks within three cents of `pitch`.
fn has_pitch(samples: &[f32], sample_rate: usize, pitch: i32) -> bool {
    let [flat, exact, sharp] = [-0.06, 0.0, 0.06].map(|semitones| {
        let hertz = convert_to_hertz(pitch as f32 + semitones);
        measure_amplitude(&samples[..sample_rate / 3], sample_rate, hertz)
    });
    // The peak is symmetric, so it is nearer to 0 than to ±6 cents only if it is within ±3.
    exact > flat.max(sharp).max(0.01)
}

#[test]
fn zeroed_tracker_is_silent() {
    assert_eq!(
        measure_peak(&render_pending_notes(&Tracker::zeroed(), SAMPLE_RATE, 1, 800)),
        0.0,
        "peak of a zeroed tracker"
    );
}

#[test]
fn pitch_is_within_three_cents_at_any_sample_rate() {
    for rate in [22_050, 44_100, 48_000, 96_000] {
        for pitch in [45, 60, 69, 83, 96] {
            let samples = render_pending_notes(&create_single_note(LUTE, pitch), rate, 1, 512);
            assert!(has_pitch(&samples, rate, pitch), "expected a peak at {pitch} at {rate} Hz");
        }
    }
}

#[test]
fn each_boss_stage_raises_the_key_by_a_semitone() {
    for boss_stage in 1..=3 {
        let mut tracker = create_single_note(LUTE, 69);
        Playback { boss_stage, ..Playback::default() }.advance_tick(&mut tracker);
        let samples = render_pending_notes(&tracker, SAMPLE_RATE, 1, 512);
        let pitch = 69 + boss_stage;
        assert!(has_pitch(&samples, SAMPLE_RATE, pitch), "expected a peak at {pitch}");
    }
}

#[test]
fn each_tie_adds_the_length_of_the_timbre() {
    let measure_length = |tie_count| {
        // The echo's filter removes a note this low.
        let mut tracker = create_single_note(get_effect_timbre(Effect::Ember), 36);
        tracker.notes[0].tie_count = tie_count;
        let samples = render_pending_notes(&tracker, SAMPLE_RATE, 3, 800);
        let threshold = measure_peak(&samples) / 5.0;
        samples.iter().rposition(|sample| sample.abs() > threshold).unwrap() as f32
    };
    for tie_count in [1, 2, 5] {
        let (expected, found) =
            ((tie_count + 1) as f32, measure_length(tie_count) / measure_length(0));
        assert!((found / expected - 1.0).abs() < 0.15, "expected ratio {expected}, found {found}");
    }
}

#[test]
fn output_is_independent_of_block_size() {
    let tracker = create_single_note(LUTE, 69);
    let expected = render_pending_notes(&tracker, SAMPLE_RATE, 2, 16_384);
    assert!(measure_peak(&expected) > 0.1, "expected an audible note");
    for block_size in [1, 128, 735] {
        let found = render_pending_notes(&tracker, SAMPLE_RATE, 2, block_size);
        assert!(found == expected, "expected the same samples in blocks of {block_size}");
    }
}

#[test]
fn no_timbre_clicks_at_its_start_or_end() {
    for timbre in 0..SCORE.timbres.len() as i32 {
        let (name, samples) = (get_timbre_name(timbre), render_note(timbre, 60));
        let assert_below = |description, found: f32, fraction: f32| {
            let limit = measure_peak(&samples) * fraction;
            assert!(found < limit, "{name}: expected {description} below {limit}, found {found}");
        };
        assert_below("the first samples", measure_peak(&samples[..4]), 0.1);
        let peaks: Vec<_> = samples.chunks(SAMPLE_RATE / 1000).map(measure_peak).collect();
        let silence = measure_peak(&samples) / 1000.0;
        let before_silence =
            peaks.windows(26).filter(|window| measure_peak(&window[1..]) < silence);
        let last_peak = before_silence.map(|window| window[0]).fold(0.0, f32::max);
        assert_below("the millisecond before a silence", last_peak, 0.01);
        assert_below("the tail after 2.8 s", measure_peak(&peaks[2800..]), 0.1);
    }
}

#[test]
fn low_sine_has_no_discontinuity() {
    // A sine at 131 Hz changes by 1.7% of its peak per sample.
    let samples = render_note(get_effect_timbre(Effect::Ember), 48);
    let max_change = samples.array_windows().map(|[a, b]| (b - a).abs()).fold(0.0, f32::max);
    let share = max_change / measure_peak(&samples);
    assert!(share < 0.06, "expected changes under 0.06 of the peak, found {share}");
}

#[test]
fn echo_repeats_after_three_steps_and_decays() {
    let samples = render_note(get_effect_timbre(Effect::Blip), 81);
    let delay = (SAMPLE_RATE as f64 * 45.0 / get_tempo(Song::Graves)) as usize;
    let measure_level = |start: usize| measure_rms_db(&samples[start..start + SAMPLE_RATE / 50]);
    let gap = measure_level(0) - measure_level(delay - SAMPLE_RATE / 40);
    assert!(gap > 50.0, "expected a drop of over 50 dB before the echo, found {gap}");
    for repeat in 1..4 {
        let drop = measure_level((repeat - 1) * delay) - measure_level(repeat * delay);
        assert!((6.0..15.0).contains(&drop), "repeat {repeat}: expected 6..15 dB, found {drop}");
    }
}

#[test]
fn all_instruments_and_effects_together_do_not_clip() {
    for (song, level) in Song::ALL.into_iter().zip([MAX_LEVEL, EVOLVED_LEVEL].into_iter().cycle()) {
        let playback = Playback::with_all_tracks(0..PART_COUNT, level);
        let peak = measure_peak(&render_ticks(song, 4, |tracker| {
            playback.advance_tick(tracker);
            Effect::ALL.into_iter().for_each(|effect| tracker.play_effect(effect));
        }));
        assert!((0.5..0.95).contains(&peak), "{song:?}: expected peak 0.5..0.95, found {peak}");
    }
}

#[test]
fn song_levels_are_within_three_decibels_and_have_no_gap() {
    for playback in [Playback::with_parts([LUTE], 1), Playback::with_parts(0..4, MAX_LEVEL)] {
        let levels = Song::ALL.map(|song| {
            let samples = playback.render_song(song, 33);
            let quietest = samples.chunks(SAMPLE_RATE / 4).map(measure_rms_db).fold(0.0, f32::min);
            assert!(quietest > -40.0, "{song:?}: expected over -40 dB, found {quietest}");
            measure_rms_db(&samples)
        });
        let range =
            levels.into_iter().fold(f32::MIN, f32::max) - levels.into_iter().fold(0.0, f32::min);
        assert!(range < 3.0, "expected levels within 3 dB, found {levels:?}");
    }
}

#[test]
fn instruments_are_louder_than_a_kill_and_quieter_than_damage() {
    let measure_loudness = |timbre| {
        let samples = render_note(timbre, 60);
        samples.chunks(SAMPLE_RATE / 10).map(measure_rms_db).fold(f32::MIN, f32::max)
    };
    let [kill, hurt] = [Effect::Kill, Effect::Hurt].map(get_effect_timbre).map(measure_loudness);
    let expected = kill..hurt - 3.0;
    for timbre in get_instrument_timbres() {
        let (name, found) = (get_timbre_name(timbre), measure_loudness(timbre));
        assert!(expected.contains(&found), "{name}: expected {expected:?} dB, found {found}");
    }
}

/// Compares `sounds` by the share of each half harmonic of C4 and of each 50 ms of the envelope.
#[track_caller]
fn assert_distinct(sounds: impl IntoIterator<Item = (&'static str, Vec<f32>)>) {
    let get_fingerprint = |(name, samples): (_, Vec<f32>)| {
        let partials = (1..=20).map(|half| {
            let hertz = convert_to_hertz(60.0) * half as f32 / 2.0;
            measure_amplitude(&samples[..SAMPLE_RATE / 10], SAMPLE_RATE, hertz)
        });
        let envelope = samples.chunks(SAMPLE_RATE / 20).take(7).map(measure_peak);
        let shares = [partials.collect::<Vec<_>>(), envelope.collect()].map(|values| {
            let total: f32 = values.iter().sum();
            values.iter().map(|value| value / total).collect::<Vec<_>>()
        });
        (name, shares.concat())
    };
    let fingerprints: Vec<_> = sounds.into_iter().map(get_fingerprint).collect();
    for (index, (name, shares)) in fingerprints.iter().enumerate() {
        for (other_name, other_shares) in &fingerprints[..index] {
            let distance: f32 = shares.iter().zip(other_shares).map(|(a, b)| (a - b).abs()).sum();
            assert!(distance > 0.5, "{name}, {other_name}: expected over 0.5, found {distance}");
        }
    }
}

/// Three seconds of `effect` alone, without the silence before it.
fn render_effect(effect: Effect) -> Vec<f32> {
    let mut tracker = create_tracker(Song::Graves);
    // The rate limit suppresses effects during the first step.
    while Playback::default().advance_step(&mut tracker) == 0 {}
    tracker.notes = Zeroable::zeroed();
    tracker.play_effect(effect);
    let samples = render_pending_notes(&tracker, SAMPLE_RATE, 3, 800);
    samples.into_iter().skip_while(|&sample| sample == 0.0).collect()
}

#[test]
fn plain_and_evolved_instruments_all_have_distinct_timbres() {
    let timbres = get_instrument_timbres().into_iter();
    assert_distinct(timbres.map(|timbre| (get_timbre_name(timbre), render_note(timbre, 60))));
}

#[test]
fn effects_are_distinct() {
    assert_distinct(
        Effect::ALL
            .map(|effect| (get_timbre_name(get_effect_timbre(effect)), render_effect(effect))),
    );
}

#[test]
fn hop_is_softer_than_a_dash_which_is_softer_than_damage() {
    let levels = [Effect::Miss, Effect::Dash, Effect::Hurt]
        .map(|effect| measure_rms_db(&render_effect(effect)));
    assert!(
        levels.is_sorted_by(|a, b| a + 3.0 < *b),
        "expected steps of over 3 dB, found {levels:?}"
    );
}

#[test]
fn instruments_have_distinct_registers() {
    let get_mean_pitch = |part| {
        let notes = Playback::with_parts([part], MAX_LEVEL).collect_notes(Song::Forge);
        // The song's own tracks may use an instrument's timbre too.
        let backing = Playback::default().collect_notes(Song::Forge);
        let sum_pitches = |notes: &[(usize, thirteen_below::audio::Note)]| -> i32 {
            notes.iter().map(|(_, note)| note.pitch).sum()
        };
        (sum_pitches(&notes) - sum_pitches(&backing)) as f32 / (notes.len() - backing.len()) as f32
    };
    let mut pitches: Vec<_> = (0..PART_COUNT).map(get_mean_pitch).collect();
    pitches.sort_by(f32::total_cmp);
    assert!(
        pitches.array_windows().all(|[low, high]| high - low > 2.0),
        "expected mean pitches over 2 semitones apart, found {pitches:?}"
    );
}
