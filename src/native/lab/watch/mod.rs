//! `--watch`: applies saved changes of the checkout in the working directory to the running game.
//!
//! Each [`Source`] has its own thread, so a sprite is live even while cargo is building.

mod assets;
mod code;

pub use code::{print_content_tables, relaunch};

use crate::overlay::Overlay;
use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{iter, thread};
use thirteen_below::glyphs::Color;
use thirteen_below::table::TableSet;

/// An editor saves a file in several steps. They count as one change if their gaps are shorter.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(30);
/// Other files, such as an editor's swap files, are ignored.
const SOURCE_EXTENSIONS: [&str; 3] = ["txt", "rs", "glsl"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Glyphs,
    Music,
    Code,
}

impl Source {
    fn get_directory(self) -> &'static str {
        match self {
            Self::Glyphs => "glyphs",
            Self::Music => "music",
            Self::Code => "src",
        }
    }
}

enum Update {
    Building,
    Tables(&'static TableSet, Vec<Vec<u8>>),
    /// The change is more than new table contents, so it needs a new binary.
    SchemaChanged,
    /// A new binary is built, and this process cannot take its changes.
    RelaunchNeeded,
    Failed(String),
}

pub struct LiveReload {
    _watchers: Vec<RecommendedWatcher>,
    updates: Receiver<(Source, Update)>,
    code_changes: Sender<PathBuf>,
    /// The color and text to show for each source that is not up to date.
    messages: BTreeMap<Source, (Color, String)>,
    pub needs_relaunch: bool,
}

impl LiveReload {
    pub fn start() -> Result<Self> {
        let (sender, updates) = mpsc::channel();
        let mut builder = code::Builder::new()?;
        let (glyphs, _) = spawn_worker(Source::Glyphs, &sender, |_| assets::bake_glyphs())?;
        let (music, _) = spawn_worker(Source::Music, &sender, |_| assets::bake_music())?;
        let (code, code_changes) =
            spawn_worker(Source::Code, &sender, move |paths| builder.rebuild(paths))?;
        Ok(Self {
            _watchers: vec![glyphs, music, code],
            updates,
            code_changes,
            messages: BTreeMap::new(),
            needs_relaunch: false,
        })
    }

    /// Applies the updates that are ready. Returns whether there were any.
    pub fn apply_updates(&mut self) -> bool {
        let mut has_updates = false;
        while let Ok((source, update)) = self.updates.try_recv() {
            has_updates = true;
            self.messages.remove(&source);
            match update {
                Update::Building => {
                    self.messages.insert(source, (Color::YELLOW, "building".into()));
                }
                Update::Tables(table_set, contents) => {
                    for (table, bytes) in iter::zip(table_set.tables, contents) {
                        table.replace_bytes(&bytes);
                    }
                    eprintln!("reloaded {}", source.get_directory());
                }
                Update::SchemaChanged => {
                    let path = source.get_directory().into();
                    self.code_changes.send(path).expect("the worker runs as long as its watcher");
                }
                Update::RelaunchNeeded => self.needs_relaunch = true,
                Update::Failed(message) => {
                    eprintln!("{message}");
                    let summary = message.lines().next().unwrap_or_default().into();
                    self.messages.insert(source, (Color::HURT, summary));
                }
            }
        }
        has_updates
    }

    /// Asset errors come first, because they also make the build fail.
    pub fn draw_status(&self, overlay: &mut Overlay) {
        if let Some((color, text)) = self.messages.values().next() {
            overlay.draw_message(*color, text);
        }
    }
}

/// Calls `reload` on a new thread with the paths of each change in the directory of `source`.
/// The returned sender reports a change as the watcher does.
fn spawn_worker(
    source: Source,
    updates: &Sender<(Source, Update)>,
    mut reload: impl FnMut(&[PathBuf]) -> Result<Update> + Send + 'static,
) -> Result<(RecommendedWatcher, Sender<PathBuf>)> {
    let (change_sender, changes) = mpsc::channel();
    let directory = source.get_directory();
    let watcher = watch_directory(directory, change_sender.clone()).with_context(|| {
        format!("cannot watch {directory}/; --watch runs in the root of the game's checkout")
    })?;
    let updates = updates.clone();
    thread::spawn(move || -> Option<()> {
        loop {
            let mut paths = vec![changes.recv().ok()?];
            paths.extend(iter::from_fn(|| changes.recv_timeout(DEBOUNCE_INTERVAL).ok()));
            if source == Source::Code {
                updates.send((source, Update::Building)).ok()?;
            }
            let update =
                reload(&paths).unwrap_or_else(|error| Update::Failed(format!("{error:#}")));
            updates.send((source, update)).ok()?;
        }
    });
    Ok((watcher, change_sender))
}

fn watch_directory(directory: &str, changes: Sender<PathBuf>) -> Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Baking and building open the files, which must not count as a change.
        let paths = event.into_iter().filter(|event| !event.kind.is_access());
        for path in paths.flat_map(|event| event.paths).filter(|path| is_source_file(path)) {
            // The receiver is gone only while the process exits.
            let _ = changes.send(path);
        }
    })?;
    watcher.watch(Path::new(directory), RecursiveMode::Recursive)?;
    Ok(watcher)
}

fn is_source_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().and_then(|extension| extension.to_str());
    !is_hidden && extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}
