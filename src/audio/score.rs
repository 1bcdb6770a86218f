//! The tables that `build.rs` bakes from `music/*.txt`.
//!
//! - `TEMPOS`: each song's quarter notes per minute.
//! - `TRACKS` and `CELLS`: the tracks of all songs, and their concatenated cells.
//! - `PARTS`: 16 cells for each instrument: semitones above its register times 8, plus the number
//!   of levels that play the note.
//! - `TIMBRES`: the instruments, the effects, the backing, then the evolved instruments.
//! - `REGISTERS`: each instrument's lowest note while the tune is on C5, then each effect's note.

use crate::table::{Table, new_table};

/// The number of `part` lines in `music/band.txt`.
pub const PART_COUNT: i32 = Part::ALL.len() as i32;
/// The level at which an instrument plays its whole part.
pub const MAX_LEVEL: i32 = 5;
/// The level at which an instrument plays its whole part in its evolved timbre.
pub const EVOLVED_LEVEL: i32 = MAX_LEVEL + 1;
/// The cell that lengthens the note before it. The only lower value is a rest.
pub const TIE: i32 = 1;

/// The synth's parameters. Like [`Tracks`], it is stored by column, because similar values pack
/// smaller when adjacent.
#[repr(C)]
pub struct Timbres {
    /// A note without ties lasts `4 / decay` seconds.
    pub decay: Table<u8, TIMBRE_COUNT>,
    /// The attack lasts `2^attack / 2,048` seconds. The depth of the vibrato is proportional to it.
    pub attack: Table<u8, TIMBRE_COUNT>,
    pub volume: Table<u8, TIMBRE_COUNT>,
    /// The modulator's frequency, in halves of the carrier's.
    pub ratio: Table<u8, TIMBRE_COUNT>,
    /// The depth of the phase modulation, in sixteenths of a cycle.
    pub depth: Table<u8, TIMBRE_COUNT>,
    /// Extra quarter cycles at the start, which make a falling pitch sweep.
    pub sweep: Table<u8, TIMBRE_COUNT>,
    /// The amplitude of the phase noise, in sixteenths of a cycle.
    pub noise: Table<u8, TIMBRE_COUNT>,
    /// The notes per trigger. More than one make a chord or an arpeggio.
    pub note_count: Table<u8, TIMBRE_COUNT>,
    /// Signed semitones from each of those notes to the next, before it is raised to the chord.
    pub leap: Table<u8, TIMBRE_COUNT>,
    /// The time between those notes, in 64ths of a second.
    pub gap: Table<u8, TIMBRE_COUNT>,
}

/// The values of [`Tracks::role`]. A track of any other role is played as written.
pub mod role {
    /// A cell is the index of the two-bar phrase that the other tracks play, plus 128.
    pub const ORDER: i32 = 0;
    /// A cell is the root's semitones above C, plus 64 for major or 80 for minor.
    pub const CHORDS: i32 = 1;
    /// The melody that the instruments follow.
    pub const TUNE: i32 = 2;
    /// Written over a C chord, and transposed up to the root of the current chord.
    pub const ROOT: i32 = 3;
    /// Played as written, and louder as the band grows.
    pub const PULSE: i32 = 5;
    pub const COUNT: usize = 6;
}

/// Loops of cells, sorted by role. A cell is a rest, a [`TIE`], or a MIDI note unless its [`role`]
/// says otherwise.
#[repr(C)]
pub struct Tracks {
    /// One bit for each song that has this track.
    pub song_mask: Table<u8, TRACK_COUNT>,
    pub role: Table<u8, TRACK_COUNT>,
    pub timbre: Table<u8, TRACK_COUNT>,
    /// From the lowest bit: the two sections, boss stages 1 to 3, and streaks 1 to 3. The track
    /// sounds while any of them is active.
    pub conditions: Table<u8, TRACK_COUNT>,
    /// A cell lasts `1 << division` steps.
    pub division: Table<u8, TRACK_COUNT>,
    /// The number of cells, which is a power of two, minus one.
    pub index_mask: Table<u8, TRACK_COUNT>,
}

pub fn read_table<const LENGTH: usize>(table: &Table<u8, LENGTH>, index: i32) -> i32 {
    // A note that is sounding may refer to a row that a reload has removed.
    if cfg!(feature = "hot-reload") && index as usize >= table.len() {
        return 0;
    }
    table[index as usize].into()
}

/// Whether `part` has a note on `step` at `level`, from 0 to [`EVOLVED_LEVEL`]. A part is one bar
/// long, and the same in every song.
pub fn has_note(part: i32, level: i32, step: i32) -> bool {
    get_part_cell(part, step) % 8 + level > EVOLVED_LEVEL
}

pub fn get_part_cell(part: i32, step: i32) -> i32 {
    read_table(&PARTS, part * 16 + (step & 15))
}

impl Effect {
    pub fn iter_all() -> impl Iterator<Item = Self> {
        (0..Self::ALL.len()).filter_map(|index| bytemuck::Contiguous::from_integer(index as _))
    }
}

include!(concat!(env!("OUT_DIR"), "/music.rs"));
