//! The replay file of `--record`.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use thirteen_below::devtools::replay::{InitialState, Recorder};
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

/// Creates its file on the first tick, so that a launch that fails leaves none behind.
pub struct Recording {
    path: PathBuf,
    initial_state: InitialState,
    recorder: Option<Recorder<File>>,
}

impl Recording {
    pub fn new(path: &Path, initial_state: InitialState) -> Result<Self> {
        Self::check_path(path)?;
        Ok(Self { path: path.to_owned(), initial_state, recorder: None })
    }

    /// Fails if `path` exists or cannot be created.
    pub fn check_path(path: &Path) -> Result<()> {
        File::create_new(path)
            .map(drop)
            .and_then(|()| fs::remove_file(path))
            .with_context(|| format!("cannot record to {}", path.display()))
    }

    /// Appends the tick that `game` has just run with `input`.
    pub fn record_tick(&mut self, input: Input, game: &Game) -> Result<()> {
        let recorder = match &mut self.recorder {
            Some(recorder) => recorder,
            None => self.recorder.insert(
                Recorder::create(&self.path, &self.initial_state)
                    .with_context(|| format!("cannot record to {}", self.path.display()))?,
            ),
        };
        recorder.record_tick(input, game).with_context(|| describe_truncation(&self.path))
    }

    pub fn finish(self, game: &Game) -> Result<()> {
        if let Some(recorder) = self.recorder {
            recorder.finish(game).with_context(|| describe_truncation(&self.path))?;
        }
        Ok(())
    }
}

fn describe_truncation(path: &Path) -> String {
    format!("{} ends at its last complete second", path.display())
}
