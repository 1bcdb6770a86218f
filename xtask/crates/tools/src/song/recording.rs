//! Runs the tracker and the synth as the game does, and collects their notes and samples.

use bytemuck::Zeroable;
use thirteen_below::audio::{Effect, MAX_NOTES, Note, STEP_SHIFT, Song, Synth, Tracker};

/// Ticks after the last bar, in which its notes decay.
const TAIL_TICKS: i32 = 120;

pub struct Settings {
    pub song: usize,
    /// Each instrument's level, 0 if it is not in the band.
    pub levels: Vec<i32>,
    pub effects: Vec<usize>,
    pub boss_stage: i32,
    pub streak: i32,
    pub tempo_level: i32,
    pub bar_count: i32,
    pub sample_rate: i32,
}

#[derive(Default)]
pub struct Recording {
    pub samples: Vec<f32>,
    /// Every note, with the step on which it starts.
    pub notes: Vec<(i32, Note)>,
}

impl Recording {
    pub fn render(settings: &Settings) -> Self {
        let mut recording = Self::default();
        let mut tracker = Tracker::zeroed();
        let mut synth = bytemuck::zeroed_box::<Synth>();
        let mut effects = settings.effects.iter().cycle();
        tracker.start_song(Song::ALL[settings.song]);
        loop {
            let previous = tracker;
            let step_started =
                tracker.advance_tick(settings.tempo_level, settings.boss_stage, settings.streak);
            if tracker.position > (settings.bar_count * 16) << STEP_SHIFT {
                tracker = previous;
                break;
            }
            if step_started {
                for (instrument, &level) in (0..).zip(&settings.levels) {
                    tracker.play_part(instrument, level);
                }
                if tracker.get_step() % 16 == 2
                    && let Some(&effect) = effects.next()
                {
                    tracker.play_effect(Effect::ALL[effect]);
                }
            }
            let new_notes = (previous.note_count..tracker.note_count)
                .map(|index| tracker.notes[index as usize % MAX_NOTES]);
            recording.notes.extend(new_notes.map(|note| (tracker.get_step(), note)));
            recording.render_tick(&mut synth, &tracker, settings.sample_rate);
        }
        for _ in 0..TAIL_TICKS {
            recording.render_tick(&mut synth, &tracker, settings.sample_rate);
        }
        recording
    }

    /// Renders up to the end of the next tick.
    fn render_tick(&mut self, synth: &mut Synth, tracker: &Tracker, rate: i32) {
        let (start, samples_per_second) = (self.samples.len(), rate as usize);
        let tick = (start * 60).div_ceil(samples_per_second);
        self.samples.resize((tick + 1) * samples_per_second / 60, 0.0);
        synth.render(tracker, &mut self.samples[start..], rate);
    }

    pub fn get_peak_db(&self) -> f64 {
        20.0 * f64::from(self.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)))
            .log10()
    }

    pub fn get_rms_db(&self) -> f64 {
        let energy: f64 = self.samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
        10.0 * (energy / self.samples.len() as f64).log10()
    }
}
