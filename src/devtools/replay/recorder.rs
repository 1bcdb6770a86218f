//! Writes a replay during play, one line for each second.

use super::format::{LineHash, SIGNATURE, UNFINISHED, format_input_run};
use super::{BUILD_ID, CHECKSUM_INTERVAL, InitialState, MAX_TICKS};
use crate::input::{Button, Input};
use crate::sim::Game;
use std::format;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::prelude::rust_2024::*;

/// Writes each second as it completes, so a crash loses less than one second.
pub struct Recorder<W> {
    writer: W,
    hash: LineHash,
    tick_count: usize,
    /// Inputs that have not been written yet.
    pending: Vec<Input>,
}

impl Recorder<File> {
    /// Records to a new file. Fails without modifying `path` if it exists.
    pub fn create(path: &Path, initial_state: &InitialState) -> io::Result<Self> {
        Self::new(File::create_new(path)?, initial_state)
    }
}

impl<W: Write + Seek> Recorder<W> {
    pub fn new(mut writer: W, initial_state: &InitialState) -> io::Result<Self> {
        writer.write_all(format!("{SIGNATURE}\nticks {UNFINISHED}\n").as_bytes())?;
        let mut recorder =
            Self { writer, hash: LineHash::default(), tick_count: 0, pending: Vec::new() };
        let save: &[i32] = bytemuck::cast_slice(bytemuck::bytes_of(&initial_state.save));
        recorder.write_line("build", [BUILD_ID.to_owned()])?;
        recorder.write_line("seed", [initial_state.seed.to_string()])?;
        recorder.write_line("save", save.iter().map(i32::to_string))?;
        Ok(recorder)
    }

    /// Records the tick that `game` has just run with `input`.
    pub fn record_tick(&mut self, input: Input, game: &Game) -> io::Result<()> {
        if self.tick_count == MAX_TICKS {
            return Err(io::Error::other("the replay has reached the limit of twelve hours"));
        }
        self.tick_count += 1;
        // `tap_y` is unused without a tap, and would only split runs of equal inputs.
        let tap_y = if input.button == Button::Tap { input.tap_y } else { 0 };
        self.pending.push(Input { tap_y, ..input });
        if self.pending.len() == CHECKSUM_INTERVAL { self.write_pending(game) } else { Ok(()) }
    }

    /// Writes the pending ticks, then the tick count in the header, which marks the file complete.
    pub fn finish(mut self, game: &Game) -> io::Result<W> {
        if !self.pending.is_empty() {
            self.write_pending(game)?;
        }
        self.writer.seek(SeekFrom::Start(0))?;
        let (tick_count, width) = (self.tick_count, UNFINISHED.len());
        self.writer.write_all(format!("{SIGNATURE}\nticks {tick_count:0width$}\n").as_bytes())?;
        Ok(self.writer)
    }

    fn write_pending(&mut self, game: &Game) -> io::Result<()> {
        let inputs = std::mem::take(&mut self.pending);
        let runs = inputs.chunk_by(PartialEq::eq).map(|run| format_input_run(run[0], run.len()));
        self.write_line("play", runs.chain([format!("={:08x}", game.get_checksum())]))
    }

    fn write_line(
        &mut self,
        key: &str,
        values: impl IntoIterator<Item = String>,
    ) -> io::Result<()> {
        let line = values.into_iter().fold(key.to_owned(), |line, value| line + " " + &value);
        let hash = self.hash.update(line.split(' '));
        self.writer.write_all(format!("{line} {hash}\n").as_bytes())
    }
}
