//! Advances a song tick by tick, and emits its notes with timestamps.

use bytemuck::Zeroable;

use super::TIME_UNITS_PER_SECOND;
use super::score::{
    CELLS, EVOLVED_LEVEL, Effect, PART_COUNT, REGISTERS, Song, TEMPOS, TIE, TIMBRES, TRACKS,
    get_part_cell, has_note, read_table, role,
};

/// `position >> STEP_SHIFT` counts steps, which are sixteenth notes.
pub const STEP_SHIFT: i32 = 14;
/// The capacity of the ring buffer of notes. The busiest fight takes over two seconds to fill it.
pub const MAX_NOTES: usize = 512;
/// The [`Note::gain`] that plays a timbre at its own volume.
pub const UNITY_GAIN: i32 = 8;

const STEP: i32 = 1 << STEP_SHIFT;
const BEAT: i32 = 4 * STEP;
const STEPS_PER_PHRASE: i32 = 32;
const TICK: i32 = TIME_UNITS_PER_SECOND / 60;
/// The note that stands for the tune in an instrument's part.
const C5: i32 = 72;
/// The widest interval between adjacent tones of a triad, in semitones.
const CHORD_TONE_INTERVAL: i32 = 5;
/// Requests for one effect within this time emit one sound.
const MIN_EFFECT_INTERVAL: i32 = TIME_UNITS_PER_SECOND / 16;
/// The sum of the band's levels at which the backing's gain is halved.
const HALF_GAIN_BAND_LEVEL: i32 = 32;
/// The gain of the pulse while the backing is muted.
const MIN_PULSE_GAIN: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub struct Note {
    /// When it was triggered, on the tracker's clock.
    pub time: i32,
    /// An index into the baked rows of `music/timbres.txt`: instruments first, then effects.
    pub timbre: i32,
    /// A MIDI note number.
    pub pitch: i32,
    /// From the trigger to this note of its arpeggio, in 64ths of a second.
    pub delay: i32,
    /// Each tie lengthens the note by its timbre's length.
    pub tie_count: i32,
    /// Scales the timbre's volume; see [`UNITY_GAIN`].
    pub gain: i32,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Tracker {
    /// The playback position in the song; see [`STEP_SHIFT`].
    pub position: i32,
    song: i32,
    /// The amount that a tick adds to `position`.
    pub speed: i32,
    /// The time of the latest tick; see [`TIME_UNITS_PER_SECOND`].
    pub clock: i32,
    /// The time from the start of the latest step to the end of its tick.
    step_elapsed_time: i32,
    pub(super) boss_stage: i32,
    streak: i32,
    /// Mutes every track of the song except its pulse, which is softer.
    pub is_prelude: bool,
    /// The sum of the levels that [`Self::play_part`] was given on the latest step.
    band_level: i32,
    /// The latest note, chord or phrase of each [`role`].
    held_cells: [i32; role::COUNT],
    last_effect_times: [i32; Effect::ALL.len()],
    /// The number of notes emitted. The next goes to `notes[note_count % MAX_NOTES]`.
    pub note_count: u32,
    pub notes: [Note; MAX_NOTES],
}

impl Tracker {
    /// Starts `song` within its first beat, at the current phase, so that the pulse does not skip.
    /// Notes that are sounding decay normally.
    pub fn start_song(&mut self, song: Song) {
        self.song = song as i32;
        self.position &= BEAT - 1;
    }

    /// The index of the current sixteenth note.
    pub fn get_step(&self) -> i32 {
        self.position >> STEP_SHIFT
    }

    /// Advances by one tick, plays the song's own tracks, and returns whether a step started.
    ///
    /// - Each `tempo_level` adds 6% to the tempo.
    /// - `boss_stage`, 0 without a boss or 1 to 3, enables tracks and raises the key by as many
    ///   semitones.
    /// - `streak`, 0 to 3, enables tracks and raises the pitch of [`Effect::Dash`].
    // This and `play_part` pack smaller as functions of their own.
    #[inline(never)]
    pub fn advance_tick(&mut self, tempo_level: i32, boss_stage: i32, streak: i32) -> bool {
        // One beat per minute is STEP / 900 per tick, or 4,660 / 256.
        let speed = (read_table(&TEMPOS, self.song) * (4660 + 280 * tempo_level)) >> 8;
        let distance_to_step = self.position.wrapping_neg() & (STEP - 1);
        (self.speed, self.boss_stage, self.streak) = (speed, boss_stage, streak);
        self.clock = self.clock.wrapping_add(TICK);
        self.position = self.position.wrapping_add(speed);
        let step_started = distance_to_step < speed;
        if step_started {
            self.step_elapsed_time = TICK / speed * (speed - distance_to_step);
            self.play_tracks();
        }
        step_started
    }

    /// Plays the note that `part` has on the current step at `level`, and returns whether it has
    /// one. Call it for each instrument of the band, and only on a tick that started a step.
    #[inline(never)]
    pub fn play_part(&mut self, part: i32, level: i32) -> bool {
        self.band_level += level;
        let is_triggered = has_note(part, level, self.get_step());
        if is_triggered {
            let cell = get_part_cell(part, self.get_step());
            let pitch = read_table(&REGISTERS, part) + cell / 8;
            // Each level's notes are softer than the last's, so a dense part keeps its accents.
            let gain = cell % 8 + (UNITY_GAIN - EVOLVED_LEVEL);
            let first_evolved_timbre = TIMBRES.decay.len() as i32 - PART_COUNT;
            let timbre = part + level / EVOLVED_LEVEL * first_evolved_timbre;
            self.emit_notes(timbre, pitch - C5 + self.get_held_cell(role::TUNE), 0, gain);
        }
        is_triggered
    }

    /// Plays `effect`, unless it played within the last sixteenth of a second.
    pub fn play_effect(&mut self, effect: Effect) {
        let last_time = &mut self.last_effect_times[effect as usize];
        if self.clock.wrapping_sub(*last_time) as u32 >= MIN_EFFECT_INTERVAL as u32 {
            *last_time = self.clock;
            let timbre = PART_COUNT + effect as i32;
            let rise = match effect {
                // A stream of embers ascends the chord through each beat.
                Effect::Ember => self.get_step() & 3,
                Effect::Dash => self.streak,
                _ => 0,
            };
            let pitch = read_table(&REGISTERS, timbre) + rise * CHORD_TONE_INTERVAL;
            self.emit_notes(timbre, pitch, 0, UNITY_GAIN);
        }
    }

    fn get_held_cell(&self, role: i32) -> i32 {
        self.held_cells[role as usize]
    }

    fn play_tracks(&mut self) {
        // The backing makes room for a growing band, while the pulse rises to stay above it.
        let band_level = core::mem::take(&mut self.band_level);
        let backing_gain = if self.is_prelude {
            0
        } else {
            UNITY_GAIN * HALF_GAIN_BAND_LEVEL / (HALF_GAIN_BAND_LEVEL + band_level)
        };
        let pulse_gain = backing_gain + MIN_PULSE_GAIN + band_level / 2;
        let (mut step, mut track_offset) = (self.get_step(), 0);
        for track in 0..TRACKS.role.len() as i32 {
            let division = read_table(&TRACKS.division, track);
            let index_mask = read_table(&TRACKS.index_mask, track);
            let index = track_offset + (step >> division & index_mask);
            track_offset += index_mask + 1;
            let mut cell = read_table(&CELLS, index);
            if cell <= TIE || read_table(&TRACKS.song_mask, track) >> self.song & 1 == 0 {
                continue;
            }
            let role = read_table(&TRACKS.role, track);
            self.held_cells[role as usize] = cell;
            if role == role::ORDER {
                step = (step & (STEPS_PER_PHRASE - 1)) + cell * STEPS_PER_PHRASE;
            }
            if role == role::ROOT {
                cell += self.get_held_cell(role::CHORDS) & 15;
            }
            // The two sections alternate every eight bars, and each stage or streak implies those
            // below it.
            let conditions =
                (step >> 7 & 1) + 1 + ((4 << self.boss_stage) - 4) + ((32 << self.streak) - 32);
            if step & ((1 << division) - 1) == 0
                && read_table(&TRACKS.conditions, track) & conditions != 0
            {
                let mut tie_count = 0;
                while read_table(&CELLS, index + 1 + tie_count) == TIE {
                    tie_count += 1;
                }
                let gain = if role == role::PULSE { pulse_gain } else { backing_gain };
                self.emit_notes(read_table(&TRACKS.timbre, track), cell, tie_count, gain);
            }
        }
    }

    /// Emits the notes of `timbre` from `pitch`, each raised until it is in the chord or doubles the
    /// tune. That one rule keeps every instrument and effect in harmony with every song.
    fn emit_notes(&mut self, timbre: i32, mut pitch: i32, tie_count: i32, gain: i32) {
        let (chord, tune) = (self.get_held_cell(role::CHORDS), self.get_held_cell(role::TUNE));
        // One bit for each semitone above C: the root, the fifth and either third, then the tune.
        let chord_mask = (0b1000_0001 | 0b1_0000_0000 >> (chord >> 4)) << (chord & 15);
        let pitch_mask = chord_mask | chord_mask >> 12 | 1 << (tune % 12);
        let mut index = 0;
        while index < read_table(&TIMBRES.note_count, timbre) {
            if pitch_mask >> (pitch as u32 % 12) & 1 == 0 {
                pitch += 1;
                continue;
            }
            self.notes[self.note_count as usize % MAX_NOTES] = Note {
                time: self.clock.wrapping_sub(self.step_elapsed_time),
                timbre,
                pitch,
                delay: index * read_table(&TIMBRES.gap, timbre),
                tie_count,
                gain,
            };
            self.note_count = self.note_count.wrapping_add(1);
            pitch += i32::from(read_table(&TIMBRES.leap, timbre) as i8);
            index += 1;
        }
    }
}
