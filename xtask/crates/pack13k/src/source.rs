//! The user's text files, and text that is assembled from them.

use crate::files;
use anyhow::Result;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// This leaves room for comments and an inline source map, which are not packed.
const MAX_SOURCE_LENGTH: usize = 4 << 20;

pub struct Source {
    pub path: PathBuf,
    /// Its name in a report, which does not depend on the working directory.
    pub name: String,
    pub text: String,
}

/// A byte of one of several sources.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub source_index: usize,
    pub offset: usize,
}

/// Text, with the location that each of its bytes stems from.
#[derive(Default)]
pub struct MappedText {
    pub text: String,
    pub locations: Vec<Location>,
}

impl Source {
    pub fn read(path: &Path, name: &str) -> Result<Self> {
        let text = files::decode_text(path, &files::read_bounded(path, MAX_SOURCE_LENGTH)?)?;
        Ok(Self { path: path.into(), name: name.into(), text })
    }

    /// Returns `file:line:column` for a byte offset.
    pub fn format_location(&self, offset: usize) -> String {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        format!("{}:{}:{column}", self.path.display(), before.split('\n').count())
    }
}

impl MappedText {
    /// Appends `range` of the source at `source_index`.
    pub fn copy_range(&mut self, sources: &[Source], source_index: usize, range: Range<usize>) {
        self.text += &sources[source_index].text[range.clone()];
        self.locations.extend(range.map(|offset| Location { source_index, offset }));
    }

    /// Appends `text`, all of which stands for what is at `location`.
    pub fn insert_text(&mut self, text: &str, location: Location) {
        self.text += text;
        self.locations.resize(self.text.len(), location);
    }

    /// Returns this text with `insertion` before each character that stems from one of `offsets`.
    pub fn insert_before(self, offsets: &[usize], insertion: &str) -> Self {
        let mut result = Self::default();
        for (index, character) in self.text.char_indices() {
            let location = self.locations[index];
            if offsets.contains(&location.offset) {
                result.insert_text(insertion, location);
            }
            result.insert_text(character.encode_utf8(&mut [0; 4]), location);
        }
        result
    }

    pub fn append(&mut self, other: Self) {
        self.text += &other.text;
        self.locations.extend(other.locations);
    }
}
