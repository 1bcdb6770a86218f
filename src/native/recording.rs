//! The replay file of `--record`.

use crate::report_error;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::mem;
use std::path::{Path, PathBuf};
use thirteen_below::devtools::replay::{InitialState, Recorder};
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

#[derive(Default)]
pub enum Recording {
    #[default]
    Off,
    /// The first tick creates the file, so that a launch that fails leaves none behind.
    Pending(PathBuf, Box<InitialState>),
    Active(PathBuf, Recorder<File>),
}

impl Recording {
    pub fn new(path: PathBuf, initial_state: InitialState) -> Result<Self> {
        Self::check_path(&path)?;
        Ok(Self::Pending(path, initial_state.into()))
    }

    /// Fails if `path` exists or cannot be created.
    pub fn check_path(path: &Path) -> Result<()> {
        File::create_new(path)
            .map(drop)
            .and_then(|()| fs::remove_file(path))
            .with_context(|| format!("cannot record to {}", path.display()))
    }

    /// Appends the tick that `game` has just run with `input`. An error is reported, and ends the
    /// recording.
    pub fn record_tick(&mut self, input: Input, game: &Game) {
        if let Err(error) = self.write_tick(input, game) {
            report_error(error);
            *self = Self::Off;
        }
    }

    fn write_tick(&mut self, input: Input, game: &Game) -> Result<()> {
        if let Self::Pending(path, initial_state) = self {
            let recorder = Recorder::create(path, initial_state)
                .with_context(|| format!("cannot record to {}", path.display()))?;
            *self = Self::Active(mem::take(path), recorder);
        }
        let Self::Active(path, recorder) = self else { return Ok(()) };
        recorder.record_tick(input, game).with_context(|| describe_truncation(path))
    }

    pub fn finish(&mut self, game: &Game) -> Result<()> {
        let Self::Active(path, recorder) = mem::take(self) else { return Ok(()) };
        recorder.finish(game).map(drop).with_context(|| describe_truncation(&path))
    }
}

fn describe_truncation(path: &Path) -> String {
    format!("{} ends at its last complete second", path.display())
}
