//! Music and sound effects.
//!
//! The [`Tracker`] is part of the simulation: on each tick it emits notes with timestamps. The
//! [`Synth`] renders those notes on the audio device's clock. Drums, backing, instruments and
//! effects are all the same type of note, and differ only by their row of `music/timbres.txt`.

mod score;
mod synth;
mod tracker;

#[cfg(feature = "hot-reload")]
pub use score::TABLE_SET;
pub use score::{EVOLVED_LEVEL, Effect, MAX_LEVEL, PART_COUNT, Part, Song, has_note};
pub use synth::Synth;
pub use tracker::{MAX_NOTES, Note, STEP_SHIFT, Tracker, UNITY_GAIN};

/// The resolution of timestamps. Clocks wrap every 64 seconds, and only their differences are used.
pub const TIME_UNITS_PER_SECOND: i32 = 1 << 26;
