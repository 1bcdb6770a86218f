//! Drives a tracker and a synth, and measures their output.

use bytemuck::Zeroable;
use std::f32::consts::TAU;
use std::sync::LazyLock;
use thirteen_below::audio::{
    Effect, MAX_NOTES, Note, PART_COUNT, Part, Song, Synth, Tracker, UNITY_GAIN,
};
pub use thirteen_below::devtools::mix::*;
use thirteen_below_music::Score;

pub const LUTE: i32 = Part::Lute as i32;

/// The text that the game's tables were baked from.
pub static SCORE: LazyLock<Score> = LazyLock::new(|| Score::read("music").unwrap());

pub trait PlaybackExt {
    fn with_parts(parts: impl IntoIterator<Item = i32>, level: i32) -> Self;
    /// Every track enabled at the highest tempo, with `parts` at `level`.
    fn with_all_tracks(parts: impl IntoIterator<Item = i32>, level: i32) -> Self;
    /// Runs up to the next tick that starts a step, and returns that step.
    fn advance_step(&self, tracker: &mut Tracker) -> i32;
    /// Each note of one pass through `song`, with its step.
    fn collect_notes(&self, song: Song) -> Vec<(usize, Note)>;
}

impl PlaybackExt for Playback {
    fn with_parts(parts: impl IntoIterator<Item = i32>, level: i32) -> Self {
        Self { parts: parts.into_iter().map(|part| (part, level)).collect(), ..Self::default() }
    }

    fn with_all_tracks(parts: impl IntoIterator<Item = i32>, level: i32) -> Self {
        Self { tempo_level: 5, boss_stage: 3, streak: 3, ..Self::with_parts(parts, level) }
    }

    fn advance_step(&self, tracker: &mut Tracker) -> i32 {
        while !self.advance_tick(tracker) {}
        tracker.get_step()
    }

    fn collect_notes(&self, song: Song) -> Vec<(usize, Note)> {
        let mut tracker = create_tracker(song);
        let steps = 0..SCORE.songs[song as usize].get_step_count();
        let notes = steps.flat_map(|step| {
            let notes = capture_notes(&mut tracker, |tracker| _ = self.advance_step(tracker));
            notes.into_iter().map(move |note| (step, note))
        });
        notes.collect()
    }
}

/// The quarter notes per minute in `song`'s file.
pub fn get_tempo(song: Song) -> f64 {
    SCORE.songs[song as usize].tempo.into()
}

pub fn get_effect_timbre(effect: Effect) -> i32 {
    PART_COUNT + effect as i32
}

pub fn find_timbre(name: &str) -> i32 {
    let index = SCORE.timbres.iter().position(|timbre| timbre.name == name);
    index.unwrap_or_else(|| panic!("expected a timbre named {name}")) as i32
}

pub fn get_timbre_name(timbre: i32) -> &'static str {
    &SCORE.timbres[timbre as usize].name
}

pub fn find_evolved_timbre(part: i32) -> i32 {
    find_timbre(&format!("{}+", get_timbre_name(part)))
}

/// The notes that `action` emits.
pub fn capture_notes(tracker: &mut Tracker, action: impl FnOnce(&mut Tracker)) -> Vec<Note> {
    let first_index = tracker.note_count;
    action(tracker);
    (first_index..tracker.note_count)
        .map(|index| tracker.notes[index as usize % MAX_NOTES])
        .collect()
}

/// A tracker on the first tick of Graves whose only note is at index 0.
pub fn create_single_note(timbre: i32, pitch: i32) -> Tracker {
    let mut tracker = create_tracker(Song::Graves);
    Playback::default().advance_step(&mut tracker);
    let time = tracker.notes[0].time;
    tracker.notes = Zeroable::zeroed();
    tracker.notes[0] = Note { time, timbre, pitch, gain: UNITY_GAIN, ..Note::zeroed() };
    tracker
}

/// The output of a new synth for a `tracker` that does not advance.
pub fn render_pending_notes(
    tracker: &Tracker,
    sample_rate: usize,
    seconds: usize,
    block_size: usize,
) -> Vec<f32> {
    let mut synth = bytemuck::zeroed_box::<Synth>();
    let mut samples = vec![0.0; sample_rate * seconds];
    for block in samples.chunks_mut(block_size) {
        synth.render(tracker, block, sample_rate as i32);
    }
    samples
}

pub fn convert_to_hertz(pitch: f32) -> f32 {
    440.0 * ((pitch - 69.0) / 12.0).exp2()
}

/// The amplitude at the frequency `hertz`, under a Hann window.
pub fn measure_amplitude(samples: &[f32], sample_rate: usize, hertz: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, sample) in samples.iter().enumerate() {
        let windowed = sample * (1.0 - (TAU * index as f32 / samples.len() as f32).cos());
        let (sine, cosine) = (TAU * hertz * index as f32 / sample_rate as f32).sin_cos();
        real += windowed * cosine;
        imaginary += windowed * sine;
    }
    2.0 * f32::hypot(real, imaginary) / samples.len() as f32
}
