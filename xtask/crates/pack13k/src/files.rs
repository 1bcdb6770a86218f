//! Reads and writes files, with errors that name the path.

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{self, Component, Path, PathBuf};

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_bounded(path, usize::MAX - 1)
}

/// Reads a file, and refuses one of more than `max_length` bytes without reading all of it.
pub fn read_bounded(path: &Path, max_length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_length as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let limit = indicatif::BinaryBytes(max_length as u64).to_string().replace(".00", "");
    ensure!(bytes.len() <= max_length, "{}: the file is over the limit of {limit}", path.display());
    Ok(bytes)
}

/// Decodes the `bytes` of the file at `path` as UTF-8, without any byte order mark.
pub fn decode_text(path: &Path, bytes: &[u8]) -> Result<String> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        anyhow::anyhow!("{}:{line}: the text is not UTF-8", path.display())
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into())
}

pub fn read_text(path: &Path) -> Result<String> {
    decode_text(path, &read_bytes(path)?)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).with_context(|| path.display().to_string())
}

#[cfg(feature = "command")]
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Returns the absolute path, without links, that `path` has once its directories are created.
pub fn resolve_path(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(component),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

/// Returns whether two paths name one file, which need not exist. Letter case does not count, as on
/// Windows and macOS.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    resolve_path(left).as_os_str().eq_ignore_ascii_case(resolve_path(right))
}

/// Refuses an `output` that is one of `inputs`.
pub fn check_output(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let is_input = inputs.iter().any(|input| is_same_file(input.as_ref(), output));
    ensure!(!is_input, "{} is both an input and the output", output.display());
    Ok(())
}

/// Writes a file atomically, and creates its directory.
pub fn write_bytes(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let try_write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    try_write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes indented JSON, with each list of numbers on one line.
#[cfg(feature = "command")]
pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    use regex::{Captures, Regex};
    let json = serde_json::to_string_pretty(value)? + "\n";
    let join_lines = |list: &Captures| list[0].split_whitespace().collect::<String>();
    write_bytes(path, &*Regex::new(r"\[\n[\d\s,]*\]")?.replace_all(&json, join_lines))
}
