//! Recording and playback of games. `docs/lab.md` specifies the file format.

mod format;
mod parser;
mod playback;
mod recorder;

pub use parser::{MAX_FILE_BYTES, ParseError, ParseErrorKind};
pub use playback::{Mismatch, Playback};
pub use recorder::Recorder;

use crate::input::Input;
use crate::sim::{Game, Save, TICKS_PER_SECOND};
use std::prelude::rust_2024::*;

/// Ticks between recorded checksums.
pub const CHECKSUM_INTERVAL: usize = TICKS_PER_SECOND as usize;
/// Twelve hours.
pub const MAX_TICKS: usize = 12 * 60 * 60 * TICKS_PER_SECOND as usize;

/// Everything that a game depends on besides its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InitialState {
    pub seed: u32,
    /// The stored save, or zeroes if there was none.
    pub save: Save,
}

impl InitialState {
    /// Resets `game` to the title screen of this state.
    pub fn apply_to(&self, game: &mut Game) {
        bytemuck::write_zeroes(game);
        game.progress.save = self.save;
        game.start(self.seed, false);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub initial_state: InitialState,
    pub inputs: Vec<Input>,
    /// The game's checksum after every [`CHECKSUM_INTERVAL`] inputs, and after the last input.
    pub checksums: Vec<u32>,
    /// False if the recording process exited without closing the file.
    pub finished: bool,
}

/// Identifies this build's rules and protocol: its version, and a hash of their sources, which
/// `src/source_hash.rs` lists. Builds that differ only in art, timbres or platform have the same ID.
pub const BUILD_ID: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_HASH"));

/// Formats `tick_count` as `minutes:seconds`.
pub fn format_duration(tick_count: usize) -> String {
    let seconds = tick_count / TICKS_PER_SECOND as usize;
    std::format!("{}:{:02}", seconds / 60, seconds % 60)
}
