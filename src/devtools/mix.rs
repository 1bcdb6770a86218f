//! Plays a song without a game, and measures the balance of its mix.

use crate::audio::{MAX_NOTES, Song, Synth, Tracker};
use bytemuck::Zeroable;
use std::f64::consts::TAU;
use std::prelude::rust_2024::*;
use std::vec;

pub const SAMPLE_RATE: usize = 48_000;
/// Energy above this frequency, in hertz, counts as brightness.
pub const BRIGHTNESS_CUTOFF: f64 = 2000.0;
/// The samples at the start of a step that count as its onset: 50 ms.
const ONSET_LENGTH: usize = SAMPLE_RATE / 20;

/// The index of a part, or `None` for the song's own tracks.
type Source = Option<i32>;

/// The inputs of the [`Tracker`], and the parts to play with their levels.
#[derive(Clone, Debug, Default)]
pub struct Playback {
    pub tempo_level: i32,
    pub boss_stage: i32,
    pub streak: i32,
    pub is_prelude: bool,
    pub parts: Vec<(i32, i32)>,
}

impl Playback {
    /// Runs one tick, and returns whether it started a step.
    pub fn advance_tick(&self, tracker: &mut Tracker) -> bool {
        self.advance_sources(tracker, |_| true)
    }

    pub fn render_song(&self, song: Song, seconds: usize) -> Vec<f32> {
        self.render_sources(song, seconds, |_| true)
    }

    /// The energy of the mix minus the mix without `part`, relative to that of the mix, in decibels.
    pub fn measure_contribution_db(&self, song: Song, seconds: usize, part: i32) -> f32 {
        let mix = self.render_song(song, seconds);
        let remainder = self.render_sources(song, seconds, |source| source != Some(part));
        let difference: Vec<_> = mix.iter().zip(remainder).map(|(a, b)| a - b).collect();
        measure_rms_db(&difference) - measure_rms_db(&mix)
    }

    /// The level of the parts alone over that of the song's own tracks alone, in decibels.
    pub fn measure_band_over_backing_db(&self, song: Song, seconds: usize) -> f32 {
        measure_rms_db(&self.render_sources(song, seconds, |source| source.is_some()))
            - measure_rms_db(&self.render_sources(song, seconds, |source| source.is_none()))
    }

    /// The level of the onsets of beats over that of the loudest other sixteenth note of the beat,
    /// in decibels.
    pub fn measure_beat_contrast_db(&self, song: Song, seconds: usize) -> f32 {
        let (mut step_starts, mut tick_count) = (Vec::new(), 0);
        let samples = render_ticks(song, seconds, |tracker| {
            if self.advance_tick(tracker) {
                step_starts.push(tick_count * SAMPLE_RATE / 60);
            }
            tick_count += 1;
        });
        let [beat, others @ ..] = [0, 1, 2, 3].map(|phase| {
            let starts = step_starts.iter().skip(phase).step_by(4);
            let onsets = starts.map_while(|&start| samples.get(start..start + ONSET_LENGTH));
            measure_rms_db(&onsets.collect::<Vec<_>>().concat())
        });
        beat - others.into_iter().fold(f32::MIN, f32::max)
    }

    /// Renders the sources for which `is_audible` returns true. The others are muted and not left
    /// out, because every note affects the synth's clock, and every part the backing's gain.
    fn render_sources(
        &self,
        song: Song,
        seconds: usize,
        is_audible: impl Fn(Source) -> bool,
    ) -> Vec<f32> {
        render_ticks(song, seconds, |tracker| _ = self.advance_sources(tracker, &is_audible))
    }

    fn advance_sources(&self, tracker: &mut Tracker, is_audible: impl Fn(Source) -> bool) -> bool {
        let mut first_index = tracker.note_count;
        let mut finish_source = |tracker: &mut Tracker, source| {
            for index in (first_index..tracker.note_count).filter(|_| !is_audible(source)) {
                tracker.notes[index as usize % MAX_NOTES].gain = 0;
            }
            first_index = tracker.note_count;
        };
        tracker.is_prelude = self.is_prelude;
        let step_started = tracker.advance_tick(self.tempo_level, self.boss_stage, self.streak);
        finish_source(tracker, None);
        for &(part, level) in self.parts.iter().filter(|_| step_started) {
            tracker.play_part(part, level);
            finish_source(tracker, Some(part));
        }
        step_started
    }
}

pub fn create_tracker(song: Song) -> Tracker {
    let mut tracker = Tracker::zeroed();
    tracker.start_song(song);
    tracker
}

/// Calls `run_tick` 60 times per second, and returns the synth's output.
pub fn render_ticks(
    song: Song,
    seconds: usize,
    mut run_tick: impl FnMut(&mut Tracker),
) -> Vec<f32> {
    let (mut tracker, mut synth) = (create_tracker(song), bytemuck::zeroed_box::<Synth>());
    let mut samples = vec![0.0; seconds * SAMPLE_RATE];
    for block in samples.chunks_mut(SAMPLE_RATE / 60) {
        run_tick(&mut tracker);
        synth.render(&tracker, block, SAMPLE_RATE as i32);
    }
    samples
}

pub fn measure_peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub fn measure_rms_db(samples: &[f32]) -> f32 {
    let energy: f64 = samples.iter().map(|&sample| f64::from(sample * sample)).sum();
    10.0 * (energy / samples.len() as f64).log10() as f32
}

/// The percentage of the energy that passes a fourth-order Butterworth high-pass filter at
/// [`BRIGHTNESS_CUTOFF`].
pub fn measure_brightness_percent(samples: &[f32]) -> f32 {
    let (sine, cosine) = (TAU * BRIGHTNESS_CUTOFF / SAMPLE_RATE as f64).sin_cos();
    let mut filtered = samples.to_vec();
    // One biquad for each pair of poles.
    for pole_angle in [TAU / 16.0, TAU * 3.0 / 16.0] {
        let alpha = sine * pole_angle.cos();
        let (mut previous, mut before_previous) = (0.0, 0.0);
        for sample in &mut filtered {
            let feedback = 2.0 * cosine * previous - (1.0 - alpha) * before_previous;
            let state = (f64::from(*sample) + feedback) / (1.0 + alpha);
            *sample = ((1.0 + cosine) / 2.0 * (state - 2.0 * previous + before_previous)) as f32;
            (previous, before_previous) = (state, previous);
        }
    }
    100.0 * 10_f32.powf((measure_rms_db(&filtered) - measure_rms_db(samples)) / 10.0)
}
