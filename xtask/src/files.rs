//! Reads text and JSON, and replaces files that another process may be reading.

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use regex::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::Write;
use std::path::Path;

/// Returns the text without any byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(fs_err::read_to_string(path)?.trim_start_matches('\u{feff}').into())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).with_context(|| path.display().to_string())
}

/// Also creates the file's directory.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    fs_err::create_dir_all(path.parent().unwrap_or(path))?;
    AtomicWriteFile::open(path)
        .and_then(|mut file| file.write_all(contents).and_then(|()| file.commit()))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes indented JSON, with each list of numbers on one line.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value)? + "\n";
    let join_lines = |list: &Captures| list[0].split_whitespace().collect::<String>();
    write_atomically(path, Regex::new(r"\[\n[\d\s,]*\]")?.replace_all(&json, join_lines).as_bytes())
}
