//! Keeps the game's save and the save file synchronized.
//!
//! Several windows may share the file. Its history stays linear: a window writes only over the
//! save that it last read or wrote, and otherwise restarts from the file.

mod file;

use crate::driver::Driver;
use crate::overlay::Status;
use crate::report_error;
use anyhow::{Context, Result};
use file::Contents;
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::glyphs::Color;
use thirteen_below::sim::{Game, Save};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const NOTICE_DURATION: Duration = Duration::from_secs(4);

/// Returns the newer save of another process, if that prevented the write.
type WriteThread = JoinHandle<io::Result<Option<Save>>>;

pub fn get_default_path() -> Result<PathBuf> {
    let data_directory = dirs::data_dir().context("the user has no data directory for the save")?;
    Ok(data_directory.join("thirteen-below").join("save"))
}

/// Returns the save at `path` if it is valid. Unlike a [`SaveStore`], this never changes a file.
pub fn peek_save(path: &Path) -> Option<Save> {
    match file::read_contents(path) {
        Ok(Contents::Valid(save)) => Some(*save),
        _ => None,
    }
}

#[derive(Default)]
pub struct SaveStore {
    path: PathBuf,
    /// The seed for a save that holds no run.
    seed: u32,
    /// The file's contents as this process last read or wrote them.
    stored: Option<Save>,
    /// The game's save needs no write while it equals this. None if the file needs one anyway.
    clean: Option<Save>,
    /// The save that is being written. A disk can take several frames, so the write has a thread.
    pending_write: Option<(Save, WriteThread)>,
    /// Set while the last write has failed.
    retry_time: Option<Instant>,
    /// When the game last restarted from the save of another process.
    restart_time: Option<Instant>,
}

impl SaveStore {
    /// A file that cannot be read counts as missing. It is never overwritten while that lasts.
    pub fn open(path: PathBuf, seed: u32) -> Self {
        let stored = file::load_save(&path).unwrap_or_else(|error| {
            report_error(format!("cannot load the save: {error}"));
            None
        });
        Self { path, seed, stored, ..Self::default() }
    }

    pub fn get_initial_state(&self) -> InitialState {
        InitialState { seed: self.seed, save: self.stored.unwrap_or_else(bytemuck::zeroed) }
    }

    /// Declares that `save` holds no progress beyond the file's. Starting a game picks a new seed,
    /// and writing only that would make every other window restart.
    pub fn mark_clean(&mut self, save: Save) {
        self.clean = Some(save);
    }

    /// Starts to write the save of `driver` if it has changed, without blocking, or restarts
    /// `driver` if another process has written one. Returns whether a paused game needs a redraw.
    pub fn synchronize(&mut self, driver: &mut dyn Driver, game: &mut Game) -> bool {
        if self.pending_write.as_ref().is_some_and(|(_, thread)| !thread.is_finished()) {
            return false;
        }
        let (save, was_failing) = (driver.get_save(game), self.is_failing());
        if self.join_write_or_schedule_retry(&save) {
            self.restart_driver(driver, game);
        } else if Some(save) == self.clean {
            self.retry_time = None;
        } else if self.retry_time.is_none_or(|time| time <= Instant::now()) {
            self.start_write(save);
        }
        self.is_failing() != was_failing || self.is_notice_visible()
    }

    /// Reads the file, and restarts `driver` if another process has written it.
    pub fn reload(&mut self, driver: &mut dyn Driver, game: &mut Game) {
        let save = driver.get_save(game);
        let has_newer_save = self.join_write_or_schedule_retry(&save)
            || match file::read_contents(&self.path) {
                Ok(Contents::Valid(stored)) if Some(*stored) != self.stored => {
                    // If the backup fails, the game keeps its progress, and the next retry gets here.
                    self.accept_newer_save(*stored, &save).is_ok()
                }
                _ => false,
            };
        if has_newer_save {
            self.restart_driver(driver, game);
        }
        self.detect_lost_file();
    }

    pub fn get_status(&self) -> Option<Status> {
        if self.is_failing() {
            return Some((Color::HURT, "cannot write the save. retrying".into()));
        }
        self.is_notice_visible()
            .then(|| (Color::YELLOW, "loaded the save of another window".into()))
    }

    /// Writes `save` if it has changed, and waits for the result.
    pub fn close(mut self, save: &Save) -> Result<()> {
        let has_newer_save = self.join_write_or_schedule_retry(save);
        self.detect_lost_file();
        if !has_newer_save && Some(*save) != self.clean {
            self.start_write(*save);
            self.join_write(save).with_context(|| {
                format!("the latest progress is lost: cannot write {}", self.path.display())
            })?;
        }
        Ok(())
    }

    /// Forces a write if the file has been deleted or corrupted, because the game has the only copy.
    fn detect_lost_file(&mut self) {
        let contents = file::read_contents(&self.path);
        if self.stored.is_some() && matches!(contents, Ok(Contents::Missing | Contents::Invalid(_)))
        {
            self.clean = None;
        }
    }

    fn is_failing(&self) -> bool {
        self.retry_time.is_some()
    }

    fn is_notice_visible(&self) -> bool {
        self.restart_time.is_some_and(|time| time.elapsed() < NOTICE_DURATION)
    }

    fn restart_driver(&mut self, driver: &mut dyn Driver, game: &mut Game) {
        driver.restart_from(game, self.get_initial_state());
        (self.clean, self.restart_time) = (Some(driver.get_save(game)), Some(Instant::now()));
    }

    fn start_write(&mut self, save: Save) {
        let (path, expected) = (self.path.clone(), self.stored);
        let thread = thread::spawn(move || file::compare_and_swap(&path, expected, &save));
        self.pending_write = Some((save, thread));
    }

    /// Waits for the pending write, if any. Returns whether a newer save prevented it.
    fn join_write(&mut self, save: &Save) -> io::Result<bool> {
        let Some((written, thread)) = self.pending_write.take() else { return Ok(false) };
        if let Some(newer_save) = thread.join().expect("a write does not panic")? {
            return self.accept_newer_save(newer_save, save).map(|()| true);
        }
        (self.stored, self.clean, self.retry_time) = (Some(written), Some(written), None);
        Ok(false)
    }

    fn join_write_or_schedule_retry(&mut self, save: &Save) -> bool {
        self.join_write(save).unwrap_or_else(|error| {
            if self.retry_time.replace(Instant::now() + RETRY_INTERVAL).is_none() {
                report_error(format!("cannot write {}, retrying: {error}", self.path.display()));
            }
            false
        })
    }

    /// After failed writes `own_save` holds progress that the file never had, so it is backed up.
    fn accept_newer_save(&mut self, newer_save: Save, own_save: &Save) -> io::Result<()> {
        if self.is_failing() {
            let backup_path = file::write_backup(&self.path, own_save)?;
            let (path, backup_path) = (self.path.display(), backup_path.display());
            report_error(format!("{path} has changed; this window's is kept as {backup_path}"));
        }
        (self.stored, self.retry_time) = (Some(newer_save), None);
        Ok(())
    }
}
