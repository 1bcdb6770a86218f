//! Renders the tracker's notes as samples, with one formula for every timbre.

use bytemuck::Zeroable;

use super::TIME_UNITS_PER_SECOND;
use super::score::{TIMBRES, read_table};
use super::tracker::{MAX_NOTES, Tracker};

/// In samples: more than the largest block plus the longest echo delay.
const DELAY_BUFFER_LENGTH: usize = 1 << 16;
/// The longest that a note is delayed to keep the rhythm even when ticks are not.
const MAX_LATENCY: i32 = TIME_UNITS_PER_SECOND / 32 + TIME_UNITS_PER_SECOND / 128;
/// Time units that the clock gains on each sample, about 0.3%. That exceeds a device's drift, so
/// the latency cannot accumulate.
const CLOCK_BIAS: i32 = 4;
/// A note that is this old when the synth first reads it is dropped.
const MAX_NOTE_AGE: i32 = TIME_UNITS_PER_SECOND / 16 + TIME_UNITS_PER_SECOND / 64;
/// 1.0 in the fixed-point format of sines and envelopes.
const ONE: i32 = 1 << 15;
/// The amplitude that the limiter maps to half of full scale.
const LIMITER_KNEE: i32 = 1 << 23;

/// The state of the note in the same slot of the tracker's ring buffer.
#[derive(Clone, Copy, Zeroable)]
struct Voice {
    /// The note's timestamp, to detect a new note in the slot.
    time: i32,
    /// Negative until the note starts.
    age: i32,
    /// In 65,536ths of a hertz, or 0 while the voice is silent.
    frequency: i32,
    /// The note lasts `64 / decay` seconds.
    decay: i32,
}

#[derive(Zeroable)]
#[repr(C)]
pub struct Synth {
    /// The time of the next sample, on the tracker's clock.
    clock: i32,
    /// The index of the next sample in `delay_buffer`, before wrapping.
    cursor: usize,
    /// The state of the echo's state-variable filter.
    low_pass: i32,
    band_pass: i32,
    /// The limiter's envelope follower.
    peak: i32,
    voices: [Voice; MAX_NOTES],
    /// A ring buffer of future output. Voices add to it at the cursor, and the echo further ahead.
    delay_buffer: [i32; DELAY_BUFFER_LENGTH],
}

impl Synth {
    /// Fills `output` with the next mono samples, at most 16,384. They stay within ±1.
    pub fn render(&mut self, tracker: &Tracker, output: &mut [f32], sample_rate: i32) {
        let sample_period = TIME_UNITS_PER_SECOND / sample_rate;
        for slot in 0..MAX_NOTES {
            let (note, voice) = (&tracker.notes[slot], &mut self.voices[slot]);
            if voice.time != note.time {
                voice.time = note.time;
                voice.frequency = 0;
                if (tracker.clock.wrapping_sub(note.time) as u32) < MAX_NOTE_AGE as u32 {
                    // A note that is late or far ahead resets the clock, which resynchronizes it
                    // at the start and after a pause, a stall or drift.
                    if note.time.wrapping_sub(self.clock) as u32 >= MAX_LATENCY as u32 {
                        self.clock = note.time;
                    }
                    voice.age = self.clock.wrapping_sub(note.time)
                        - note.delay * (TIME_UNITS_PER_SECOND / 64);
                    voice.frequency = get_frequency(note.pitch + tracker.boss_stage);
                    voice.decay =
                        read_table(&TIMBRES.decay, note.timbre) * 16 / (note.tie_count + 1);
                }
            }
            let mut index = 0;
            while index < output.len() && voice.frequency != 0 {
                self.delay_buffer[self.cursor.wrapping_add(index) % DELAY_BUFFER_LENGTH] +=
                    voice.render_sample(note.timbre) * note.gain;
                voice.age += sample_period;
                index += 1;
            }
        }

        // Three steps, a dotted eighth note, so that echoes fall between the notes.
        let echo_delay = sample_rate as usize * 819 / (tracker.speed as usize | 1);
        for sample in output {
            let mix = core::mem::take(&mut self.delay_buffer[self.cursor % DELAY_BUFFER_LENGTH]);
            self.low_pass += self.band_pass >> 4;
            self.band_pass += (mix - self.low_pass - self.band_pass) >> 2;
            self.delay_buffer[self.cursor.wrapping_add(echo_delay) % DELAY_BUFFER_LENGTH] +=
                self.band_pass / 3;
            self.peak = (self.peak - (self.peak >> 14)).max(mix.abs());
            *sample = mix as f32 / (self.peak + LIMITER_KNEE) as f32;
            self.cursor = self.cursor.wrapping_add(1);
            self.clock = self.clock.wrapping_add(sample_period + CLOCK_BIAS);
        }
    }
}

impl Voice {
    /// A sine whose phase is modulated by a second sine, a falling sweep and noise.
    fn render_sample(&mut self, timbre: i32) -> i32 {
        let age = self.age.max(0);
        let remaining = ONE - (((age >> 9) * self.decay) >> 8);
        if remaining <= 0 {
            self.frequency = 0;
        }
        let release = (remaining * remaining) >> 15;
        let envelope = release.min(age >> read_table(&TIMBRES.attack, timbre));

        // Time multiplied by 64ths of a hertz is phase, which wraps once per cycle.
        let pitch = self.frequency >> 11;
        let vibrato = (get_sine(age.wrapping_mul(352)) << read_table(&TIMBRES.attack, timbre)) >> 9;
        let half_phase = (age + vibrato).wrapping_mul(pitch);
        let modulator_phase = half_phase.wrapping_mul(read_table(&TIMBRES.ratio, timbre));
        let modulator = (get_sine(modulator_phase) * envelope) >> 2;
        // The cube of a count of half cycles is pitched noise.
        let seed = (age >> 10).wrapping_mul(pitch) >> 20;
        let noise = seed.wrapping_mul(seed).wrapping_mul(seed).wrapping_mul(0x2545_f491) >> 4;
        let phase = (half_phase << 1)
            .wrapping_add(modulator.wrapping_mul(read_table(&TIMBRES.depth, timbre)))
            .wrapping_add(noise.wrapping_mul(read_table(&TIMBRES.noise, timbre)))
            .wrapping_sub((release * release).wrapping_mul(read_table(&TIMBRES.sweep, timbre)));
        ((get_sine(phase) * envelope) >> 15) * read_table(&TIMBRES.volume, timbre)
    }
}

/// The frequency of the MIDI note `pitch`, in 65,536ths of a hertz.
fn get_frequency(mut pitch: i32) -> i32 {
    let mut frequency: i32 = 537_400;
    while pitch > 0 {
        pitch -= 1;
        // 196 / 185 is a semitone to within a hundredth of a cent.
        frequency = (frequency / 185).wrapping_mul(196);
    }
    frequency
}

/// Approximates a sine with two parabolas. `phase` wraps once per cycle.
fn get_sine(phase: i32) -> i32 {
    let phase = phase >> 16;
    (phase * (ONE - phase.abs())) >> 13
}
