//! The files of a built game, and the URLs that refer to them.

use crate::files;
use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use walkdir::{DirEntry, WalkDir};

/// Far more than could fit, so a larger directory is not a built game.
const MAX_FILE_COUNT: usize = 1000;
const MAX_TOTAL_LENGTH: usize = 4 << 20;

pub struct Directory {
    pub root: PathBuf,
    /// The contents of each file, by its path from `root` with forward slashes.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Directory {
    /// Reads all but hidden files, `node_modules`, source maps, the file at `settings_path`, and
    /// zips that no file refers to.
    pub fn read(root: &Path, settings_path: &Path) -> Result<Self> {
        let is_visible = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        };
        let mut directory = Self { root: root.into(), files: BTreeMap::new() };
        let mut total_length = 0;
        let walker = WalkDir::new(root.join(".")).follow_links(true);
        for entry in walker.into_iter().filter_entry(is_visible) {
            let entry = entry?;
            let path = entry.path();
            if !entry.file_type().is_file() || files::is_same_file(path, settings_path) {
                continue;
            }
            let segments = path.iter().rev().take(entry.depth()).map(|name| name.to_str());
            let mut segments = (segments.collect::<Option<Vec<_>>>())
                .with_context(|| format!("{}: the file's name is not UTF-8", path.display()))?;
            segments.reverse();
            let name = segments.join("/");
            if [".js.map", ".mjs.map", ".css.map"].iter().any(|suffix| name.ends_with(suffix)) {
                continue;
            }
            let contents = files::read_bounded(&root.join(&name), MAX_TOTAL_LENGTH)?;
            total_length += contents.len();
            directory.files.insert(name, contents);
            ensure!(
                total_length <= MAX_TOTAL_LENGTH && directory.files.len() <= MAX_FILE_COUNT,
                "{}: the directory is over the limit of {MAX_FILE_COUNT} files or \
                 {MAX_TOTAL_LENGTH} bytes; it should hold only the built game",
                root.join(".").display()
            );
        }
        let is_stray = |name: &&String| {
            files::has_extension(name.as_ref(), "zip") && directory.count_references(name) == 0
        };
        for name in Vec::from_iter(directory.files.keys().filter(is_stray).cloned()) {
            directory.files.remove(&name);
        }
        Ok(directory)
    }

    /// Counts the strings and attribute values, in all text files, that could be a URL of `name`.
    pub fn count_references(&self, name: &str) -> usize {
        static URL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[\w./%@+~-]+\.[a-zA-Z]+").expect("a valid pattern"));
        let mut count = 0;
        for (referrer, contents) in &self.files {
            let Ok(text) = str::from_utf8(contents) else { continue };
            let urls = URL.find_iter(text).filter(|url| {
                text[..url.start()].ends_with(['"', '\'', '`', '=', '(', '}'])
                    && text[url.end()..]
                        .starts_with(['"', '\'', '`', ')', '>', '?', '#', ' ', '\\'])
            });
            let is_match = |url: &str| {
                let bases = ["", referrer, name];
                bases.iter().any(|base| resolve_url(base, url).is_some_and(|path| path == name))
            };
            count += urls.filter(|url| is_match(url.as_str())).count();
        }
        count
    }
}

/// Returns the name of the file that `url` refers to from the file `base`, or `None` if it has a
/// scheme or a host. The page's directory counts as the root of the site.
pub fn resolve_url(base: &str, url: &str) -> Option<String> {
    let path = url.trim().split(['?', '#']).next()?.replace('\\', "/");
    if path.starts_with("//") || path.split('/').next()?.contains(':') {
        return None;
    }
    let path = percent_decode_str(&path).decode_utf8_lossy();
    let path =
        if path.starts_with('/') { path.into() } else { get_parent(base).to_owned() + &path };
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

/// Returns `url` up to and including the last slash of its path.
pub fn get_parent(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    &url[..path.rfind('/').map_or(0, |index| index + 1)]
}
