//! Hashes the sources of the rules and the protocol, for `BUILD_ID`. `build.rs` compiles this file.

use hmac_sha256::Hash;
use std::io;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// The tracker and its songs are rules, because instruments strike on their notes.
pub const INCLUDED_PATHS: [&str; 6] =
    ["src/sim", "src/point.rs", "src/audio", "music", "src/devtools/replay", "src/native/network"];
const EXCLUDED_PATHS: [&str; 4] =
    ["src/audio/synth.rs", "music/timbres.txt", "music/baker", "src/native/network/tests"];

/// Hashes the package at `root`. The result is the same on every platform, for any line endings,
/// and for the package as `cargo package` creates it.
pub fn hash_sources(root: &Path) -> io::Result<u32> {
    let is_included = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && !EXCLUDED_PATHS.iter().any(|path| entry.path() == root.join(path))
    };
    let mut hash = Hash::new();
    for path in INCLUDED_PATHS {
        let entries = WalkDir::new(root.join(path)).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_included) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs" || extension == "txt") {
                let bytes = fs_err::read(&path)?;
                let text = String::from_utf8_lossy(&bytes);
                let lines = text.trim_start_matches('\u{feff}').lines();
                hash.update(path.file_name().unwrap_or_default().as_encoded_bytes());
                lines.for_each(|line| hash.update(format!("\n{line}")));
            }
        }
    }
    Ok(u32::from_be_bytes(*hash.finalize().first_chunk().expect("a digest has 32 bytes")))
}
