//! Runs the tracker and the synth as the game does, and collects their notes and samples.

use thirteen_below::audio::{Effect, MAX_NOTES, Note, STEP_SHIFT, Song, Synth, Tracker};
use thirteen_below::devtools::mix::{Playback, create_tracker};

/// Ticks after the last bar, in which its notes decay.
const TAIL_TICKS: i32 = 120;

pub struct Settings {
    pub song: usize,
    pub playback: Playback,
    pub effects: Vec<usize>,
    pub bar_count: i32,
    pub sample_rate: i32,
}

#[derive(Default)]
pub struct Recording {
    pub samples: Vec<f32>,
    /// Every audible note, with the step on which it starts.
    pub notes: Vec<(i32, Note)>,
}

impl Recording {
    pub fn render(settings: &Settings) -> Self {
        let mut recording = Self::default();
        let mut tracker = create_tracker(Song::ALL[settings.song]);
        let mut synth = bytemuck::zeroed_box::<Synth>();
        let mut effects = settings.effects.iter().cycle();
        loop {
            let previous = tracker;
            let step_started = settings.playback.advance_tick(&mut tracker);
            if tracker.position > (settings.bar_count * 16) << STEP_SHIFT {
                tracker = previous;
                break;
            }
            if step_started
                && tracker.get_step() % 16 == 2
                && let Some(&effect) = effects.next()
            {
                tracker.play_effect(Effect::ALL[effect]);
            }
            let new_notes = (previous.note_count..tracker.note_count)
                .map(|index| tracker.notes[index as usize % MAX_NOTES]);
            recording.notes.extend(
                new_notes.filter(|note| note.gain > 0).map(|note| (tracker.get_step(), note)),
            );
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
}
