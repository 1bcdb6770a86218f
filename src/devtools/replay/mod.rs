//! Recording and playback of games. `docs/lab.md` specifies the file format.

mod format;
mod parser;
mod playback;
mod recorder;

pub use parser::{MAX_FILE_BYTES, ParseError, ParseErrorKind};
pub use playback::{Mismatch, Playback};
pub use recorder::Recorder;

use super::bot::Bot;
use super::scene::{self, CrowdShape};
use crate::input::Input;
use crate::sim::{Game, Kind, LAST_FLOOR, Random, Role, Save, TICKS_PER_SECOND, hash_word};
use std::prelude::rust_2024::*;
use std::sync::LazyLock;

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

/// Identifies this build's rules: its version, and a hash of a short fight against every monster
/// on each floor. Builds that differ only in rendering, audio or platform have the same ID.
pub static BUILD_ID: LazyLock<String> = LazyLock::new(|| {
    let monsters: Vec<_> =
        Kind::iter_all().filter(|kind| kind.get_role() == Role::Monster).collect();
    let mut game: Box<Game> = bytemuck::zeroed_box();
    let (mut bot, mut hash) = (Bot::default(), 0);
    game.start(0, false);
    for depth in 0..=LAST_FLOOR {
        scene::enter_floor(&mut game, depth, Kind::iter_items().map(|item| (item, 1)));
        for &monster in &monsters {
            let random = &mut Random(monster.get_bit());
            scene::spawn_crowd(&mut game, &[monster], 1, CrowdShape::Packed, random);
        }
        for _ in 0..2 * TICKS_PER_SECOND {
            let input = bot.next_input(&game);
            game.update(input);
        }
        hash = hash_word(hash ^ game.get_checksum() as i32);
    }
    std::format!("{}+{hash:08x}", env!("CARGO_PKG_VERSION"))
});

/// Formats `tick_count` as `minutes:seconds`.
pub fn format_duration(tick_count: usize) -> String {
    let seconds = tick_count / TICKS_PER_SECOND as usize;
    std::format!("{}:{:02}", seconds / 60, seconds % 60)
}
