//! `--watch`: applies saved changes of the checkout in the working directory to the running game.

mod assets;
mod code;

pub use code::print_content_tables;

use super::Lab;
use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::overlay::{Overlay, Status};
use crate::report_error;
use anyhow::{Context, Result};
use code::Builder;
use miniquad::KeyCode;
use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{iter, ptr};
use thirteen_below::glyphs::Color;
use thirteen_below::input::{Button, Input};
use thirteen_below::sim::Game;
use thirteen_below::sim::content::columns;
use thirteen_below::table::TableSet;

/// An editor saves a file in several steps. They count as one change if their gaps are shorter.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(30);
/// Other files, such as an editor's swap files, are ignored.
const SOURCE_EXTENSIONS: [&str; 3] = ["txt", "rs", "glsl"];
/// Each directory has its own thread, so a sprite is live even while cargo is building.
const SOURCES: [(&str, Bake); 3] =
    [("glyphs", assets::bake_glyphs), ("music", assets::bake_music), ("src", |_| Ok(None))];

/// Returns the tables for a directory, or None if its change needs a build.
type Bake = fn(&str) -> Result<Option<Update>>;

enum Update {
    Building,
    Tables(&'static TableSet, Vec<Vec<u8>>),
    /// A new binary is built, and this process cannot take its changes.
    RelaunchNeeded,
    Failed(String),
}

pub struct WatchedLab {
    lab: Lab,
    _debouncers: Vec<Debouncer<RecommendedWatcher>>,
    updates: Receiver<(&'static str, Update)>,
    /// The message to show for each directory that is not up to date.
    messages: BTreeMap<&'static str, Status>,
}

impl WatchedLab {
    pub fn start(lab: Lab) -> Result<Self> {
        let (sender, updates) = mpsc::channel();
        let builder = Arc::new(Mutex::new(Builder::new()?));
        let debouncers = SOURCES.into_iter().map(|(directory, bake)| {
            watch_directory(directory, bake, builder.clone(), sender.clone())
                .with_context(|| format!("cannot watch {directory}/"))
        });
        let _debouncers = debouncers.collect::<Result<_>>()?;
        Ok(Self { lab, _debouncers, updates, messages: BTreeMap::new() })
    }

    /// Starts the rebuilt binary in the current scene. Returns only if that fails.
    fn relaunch(&mut self, game: &mut Game) {
        self.lab.effect_editor.flush_edits();
        self.lab.effect_editor.close(game);
        let mut arguments = self.lab.scene_panel.format_arguments(game);
        arguments.extend(self.lab.player.bot.is_some().then(|| "--bot".into()));
        report_error(code::relaunch(arguments));
    }
}

impl Driver for WatchedLab {
    fn run_tick(&mut self, game: &mut Game, mut input: Input, inspector: &mut Inspector) {
        if input.button == Button::Suspend {
            input.button = Button::None;
        }
        self.lab.run_tick(game, input, inspector);
    }

    /// Applies one update, if any is ready.
    fn poll(&mut self, game: &mut Game) -> bool {
        let Ok((directory, update)) = self.updates.try_recv() else { return false };
        self.messages.remove(directory);
        match update {
            Update::Building => {
                self.messages.insert(directory, (Color::YELLOW, "building".into()));
            }
            Update::Tables(table_set, contents) => {
                if ptr::eq(table_set, &columns::TABLE_SET) {
                    self.lab.effect_editor.flush_edits();
                }
                for (table, bytes) in iter::zip(table_set.tables, contents) {
                    table.replace_bytes(&bytes);
                }
                eprintln!("reloaded {directory}");
            }
            Update::RelaunchNeeded => self.relaunch(game),
            Update::Failed(message) => {
                eprintln!("{message}");
                let summary = message.lines().next().unwrap_or_default().into();
                self.messages.insert(directory, (Color::HURT, summary));
            }
        }
        true
    }

    fn draw_overlay(&self, game: &Game, overlay: &mut Overlay) {
        self.lab.draw_overlay(game, overlay);
    }

    /// Errors in assets sort first, and they also make the build fail.
    fn get_status(&self) -> Option<Status> {
        self.messages.values().next().cloned()
    }

    fn handle_key(&mut self, game: &mut Game, key: KeyCode, is_repeat: bool) -> bool {
        self.lab.handle_key(game, key, is_repeat)
    }

    /// The text editor has the focus.
    fn runs_unfocused(&self) -> bool {
        true
    }

    fn close(&mut self, game: &Game) -> Result<()> {
        self.lab.close(game)
    }
}

fn watch_directory(
    directory: &'static str,
    bake: Bake,
    builder: Arc<Mutex<Builder>>,
    updates: Sender<(&'static str, Update)>,
) -> Result<Debouncer<RecommendedWatcher>> {
    let mut debouncer = new_debouncer(DEBOUNCE_INTERVAL, move |batch| {
        let paths: Vec<PathBuf> = match batch {
            Ok(DebouncedEventBatch::Events(events)) => (events.into_iter())
                .filter(|event| {
                    event.kind == DebouncedEventKind::Any && is_source_file(&event.path)
                })
                .map(|event| event.path)
                .collect(),
            // Events were lost, so any file may have changed.
            _ => vec![directory.into()],
        };
        // The receiver is gone only while the process exits.
        let send_update = |update| _ = updates.send((directory, update));
        let rebuild = || {
            send_update(Update::Building);
            builder.lock().expect("a build does not panic").rebuild(&paths)
        };
        if !paths.is_empty() {
            let update = bake(directory).transpose().unwrap_or_else(rebuild);
            send_update(update.unwrap_or_else(|error| Update::Failed(format!("{error:#}"))));
        }
    })?;
    debouncer.watcher().watch(Path::new(directory), RecursiveMode::Recursive)?;
    Ok(debouncer)
}

fn is_source_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().and_then(|extension| extension.to_str());
    !is_hidden && extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}
