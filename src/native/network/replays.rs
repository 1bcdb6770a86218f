//! Records the confirmed ticks of a game: to the file of `--record`, and to memory for a desync.

use super::session::Role;
use crate::recording::Recording;
use crate::{print_event, report_error};
use anyhow::{Context, Result};
use std::io::Cursor;
use std::iter;
use std::path::{Path, PathBuf};
use thirteen_below::devtools::replay::{InitialState, Recorder};
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

pub struct Replays {
    recording_path: Option<PathBuf>,
    desync_directory: PathBuf,
    pub recording: Recording,
    /// None before the first game, and after the length limit of a replay.
    in_memory: Option<Recorder<Cursor<Vec<u8>>>>,
}

impl Replays {
    pub fn new(recording_path: Option<PathBuf>, desync_directory: PathBuf) -> Self {
        Self { recording_path, desync_directory, recording: Recording::Off, in_memory: None }
    }

    /// A replay has one initial state, so a game after the first is recorded to a numbered file.
    pub fn start_recording(&mut self, initial_state: InitialState) {
        self.in_memory = Recorder::new(Cursor::default(), &initial_state).ok();
        if let Some(path) = self.recording_path.as_deref().map(find_unused_path) {
            print_event(&format!("recording to {}", path.display()));
            match Recording::new(path, initial_state) {
                Ok(recording) => self.recording = recording,
                Err(error) => report_error(error),
            }
        }
    }

    /// Appends the tick that `game` has just run with `input`.
    pub fn record_tick(&mut self, input: Input, game: &Game) {
        self.in_memory.take_if(|recorder| recorder.record_tick(input, game).is_err());
        self.recording.record_tick(input, game);
    }

    /// Writes the replay that ends in `game` to a new file, and returns its path.
    pub fn write_desync_replay(&mut self, game: &Game, role: Role, tick: u32) -> Result<PathBuf> {
        let recorder = self.in_memory.take().context("the game is too long for a replay")?;
        let name = format!("desync-{tick}-{role:?}.replay").to_lowercase();
        let path = find_unused_path(&self.desync_directory.join(name));
        fs_err::create_dir_all(&self.desync_directory)?;
        fs_err::write(&path, recorder.finish(game)?.into_inner())?;
        Ok(path)
    }
}

/// Returns the first of `game.replay`, `game-2.replay` and so on that does not exist.
fn find_unused_path(path: &Path) -> PathBuf {
    let numbered_paths = (2..).map(|number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    });
    iter::once(path.to_owned())
        .chain(numbered_paths)
        .find(|candidate| !candidate.exists())
        .expect("a directory has a finite number of entries")
}
