//! Reads a script's source map, with its lines and columns as byte offsets.

use crate::files;
use crate::source::Source;
use anyhow::{Context, Result};
use percent_encoding::percent_decode_str;
use std::ops::Range;
use std::path::PathBuf;

#[derive(Default)]
pub struct SourceMap {
    /// The original files. The text of one that the map does not include is empty.
    pub sources: Vec<Source>,
    /// Sorted by `offset`.
    segments: Vec<Segment>,
}

/// The generated code from `offset` up to the next segment.
pub struct Segment {
    pub offset: usize,
    pub source_index: Option<usize>,
    pub source_offset: Option<usize>,
    pub name: Option<String>,
}

/// For each line of a text, the byte offset of each UTF-16 code unit.
struct OffsetTable(Vec<Vec<usize>>);

/// Returns the URL in the last `sourceMappingURL` comment of `code`.
fn find_url(code: &str) -> Option<&str> {
    let (_, rest) = code.rsplit_once("//# sourceMappingURL=")?;
    rest.lines().next().map(str::trim).filter(|url| !url.contains(['"', '\'', '`']))
}

/// Returns where the map of the script at `range` of `source` is, unless it is inline.
pub fn get_map_path(source: &Source, range: Range<usize>) -> PathBuf {
    match find_url(&source.text[range]).filter(|url| !url.contains(':')) {
        Some(url) => source.path.with_file_name(&*percent_decode_str(url).decode_utf8_lossy()),
        None => source.path.with_added_extension("map"),
    }
}

impl SourceMap {
    /// Reads the map of the script at `range` of `source`. It is empty if there is none.
    pub fn read(source: &Source, range: Range<usize>) -> Result<Self> {
        let (code, path) = (&source.text[range.clone()], get_map_path(source, range.clone()));
        let (path, json) = match find_url(code).and_then(|url| url.split_once(";base64,")) {
            Some((_, digits)) => {
                let bytes = base64_simd::forgiving_decode_to_vec(digits.as_bytes());
                let context = || format!("{}: the source map is not Base64", source.path.display());
                (&source.path, files::decode_text(&source.path, &bytes.with_context(context)?)?)
            }
            None if path.is_file() => (&path, files::read_text(&path)?),
            None => return Ok(Self::default()),
        };
        let map = oxc_sourcemap::SourceMap::from_json_string(&json)
            .with_context(|| format!("{}: the source map is invalid", path.display()))?;

        let sources = (0..).zip(map.get_sources()).map(|(index, name)| {
            let name = name.unwrap_or("(unnamed)");
            let name = name.split_once("://").map_or(name, |(_, path)| path);
            let name = name.trim_start_matches("../").trim_start_matches("./");
            let text = map.get_source_content(index).unwrap_or_default().into();
            Source { path: name.into(), name: name.into(), text }
        });
        let sources: Vec<_> = sources.collect();
        let tables: Vec<_> = sources.iter().map(|source| OffsetTable::new(&source.text)).collect();
        let generated = OffsetTable::new(code);
        let segments = map.get_tokens().filter_map(|token| {
            let offset = generated.get_offset(token.get_dst_line(), token.get_dst_col())?;
            let source_index = token.get_source_id().map(|index| index as usize);
            let source_index = source_index.filter(|&index| index < sources.len());
            let source_offset = source_index.and_then(|index| {
                tables[index].get_offset(token.get_src_line(), token.get_src_col())
            });
            let name = token.get_name_id().and_then(|id| map.get_name(id)).map(String::from);
            Some(Segment { offset: range.start + offset, source_index, source_offset, name })
        });
        let mut segments: Vec<_> = segments.collect();
        segments.sort_by_key(|segment| segment.offset);
        Ok(Self { sources, segments })
    }

    pub fn find_segment(&self, offset: usize) -> Option<&Segment> {
        self.segments[..self.segments.partition_point(|segment| segment.offset <= offset)].last()
    }
}

impl OffsetTable {
    fn new(text: &str) -> Self {
        let mut lines = vec![Vec::new()];
        for (offset, character) in text.char_indices() {
            let line = lines.last_mut().expect("there is a first line");
            line.resize(line.len() + character.len_utf16(), offset);
            if character == '\n' {
                lines.push(Vec::new());
            }
        }
        Self(lines)
    }

    fn get_offset(&self, line: u32, column: u32) -> Option<usize> {
        self.0.get(line as usize)?.get(column as usize).copied()
    }
}
