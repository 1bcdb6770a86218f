//! Parses a replay file, and reports the line and the cause of any error.

use super::format::{LineHash, SIGNATURE, UNFINISHED, parse_input_run};
use super::{BUILD_ID, CHECKSUM_INTERVAL, InitialState, MAX_TICKS, Replay};
use ParseErrorKind::{Corrupt, NotAReplay, OtherBuild, TooLong, Truncated};
use std::format;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::prelude::rust_2024::*;

/// Larger than any recording of [`MAX_TICKS`].
pub const MAX_FILE_BYTES: u64 = 128 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {kind}")]
pub struct ParseError {
    /// One-based.
    pub line: usize,
    pub kind: ParseErrorKind,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseErrorKind {
    #[error("not a replay: expected `{SIGNATURE}`")]
    NotAReplay,
    #[error("the replay is truncated")]
    Truncated,
    #[error("the replay is corrupt")]
    Corrupt,
    /// Holds the ID of the build that recorded the file.
    #[error("recorded by another build, {}, and this is {BUILD_ID}", .0.escape_debug())]
    OtherBuild(String),
    #[error("the replay exceeds the limit of twelve hours")]
    TooLong,
}

impl Replay {
    /// Reads and parses the file at `path`. An error message starts with `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let read_and_parse = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            // A device file reports no length, so the read is bounded too.
            if file.metadata()?.len() > MAX_FILE_BYTES
                || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
            {
                return Err(io::Error::other("the file exceeds the limit of 128 MiB"));
            }
            Self::parse(&bytes).map_err(io::Error::other)
        };
        read_and_parse()
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, ParseError> {
        let text = String::from_utf8_lossy(bytes).to_ascii_lowercase();
        let mut parser =
            Parser { remaining: text.trim_start_matches('\u{feff}'), ..Parser::default() };
        parser.parse_replay().map_err(|kind| ParseError { line: parser.line_number.max(1), kind })
    }
}

#[derive(Default)]
struct Parser<'a> {
    remaining: &'a str,
    /// The number of the line last read.
    line_number: usize,
    /// Whether that line ended with a line break.
    line_terminated: bool,
    hash: LineHash,
}

impl<'a> Parser<'a> {
    fn parse_replay(&mut self) -> Result<Replay, ParseErrorKind> {
        let signature = self.read_line().unwrap_or_default().join(" ");
        if signature != SIGNATURE {
            let is_prefix = !self.line_terminated && SIGNATURE.starts_with(&signature);
            return Err(if is_prefix { Truncated } else { NotAReplay });
        }
        let tick_count = match self.read_line()?[..] {
            ["ticks", UNFINISHED] => None,
            ["ticks", count] => Some(count.parse::<usize>().map_err(|_| self.classify_error())?),
            _ => return Err(self.classify_error()),
        };
        let build_id = self.read_hashed_line("build")?.join(" ");
        if build_id != BUILD_ID.to_ascii_lowercase() {
            return Err(OtherBuild(build_id));
        }
        let seed = self.read_hashed_line("seed")?.concat().parse().map_err(|_| Corrupt)?;
        let words = self.read_hashed_line("save")?.into_iter().map(str::parse::<i32>);
        let words: Vec<_> = words.collect::<Result<_, _>>().map_err(|_| Corrupt)?;
        let save = bytemuck::try_pod_read_unaligned(bytemuck::cast_slice(&words));
        let mut replay = Replay {
            initial_state: InitialState { seed, save: save.map_err(|_| Corrupt)? },
            inputs: Vec::new(),
            checksums: Vec::new(),
            finished: tick_count.is_some(),
        };
        loop {
            match self.read_hashed_line("play") {
                Ok(tokens) => append_play_line(&mut replay, &tokens)?,
                // A crash can interrupt the last line.
                Err(Truncated) => break,
                Err(kind) => return Err(kind),
            }
        }
        match tick_count {
            Some(count) if count > replay.inputs.len() => Err(Truncated),
            Some(count) if count < replay.inputs.len() => Err(Corrupt),
            _ => Ok(replay),
        }
    }

    /// Returns the tokens of the next non-blank line.
    fn read_line(&mut self) -> Result<Vec<&'a str>, ParseErrorKind> {
        while let Some(line) = self.remaining.split_inclusive('\n').next() {
            self.remaining = &self.remaining[line.len()..];
            self.line_number += 1;
            self.line_terminated = line.ends_with('\n');
            if !line.trim().is_empty() {
                return Ok(line.split_whitespace().collect());
            }
        }
        Err(Truncated)
    }

    /// Verifies the next line's `key` and hash, and returns the tokens between them.
    fn read_hashed_line(&mut self, key: &str) -> Result<Vec<&'a str>, ParseErrorKind> {
        let tokens = self.read_line()?;
        match tokens.split_last() {
            Some((&hash, line @ [first, values @ ..]))
                if *first == key && hash == self.hash.update(line.iter().copied()) =>
            {
                Ok(values.to_vec())
            }
            _ => Err(self.classify_error()),
        }
    }

    /// The error for a malformed last line.
    fn classify_error(&self) -> ParseErrorKind {
        if self.line_terminated { Corrupt } else { Truncated }
    }
}

fn append_play_line(replay: &mut Replay, tokens: &[&str]) -> Result<(), ParseErrorKind> {
    let [runs @ .., checksum] = tokens else { return Err(Corrupt) };
    let checksum = checksum.strip_prefix('=').and_then(|hex| u32::from_str_radix(hex, 16).ok());
    // Only the last line may hold fewer than `CHECKSUM_INTERVAL` ticks.
    let first_tick = replay.checksums.len() * CHECKSUM_INTERVAL;
    if replay.inputs.len() != first_tick || !(1..=CHECKSUM_INTERVAL).contains(&runs.len()) {
        return Err(Corrupt);
    }
    for run in runs {
        let (input, tick_count) = parse_input_run(run).ok_or(Corrupt)?;
        replay.inputs.extend(std::iter::repeat_n(input, tick_count));
    }
    replay.checksums.push(checksum.ok_or(Corrupt)?);
    match replay.inputs.len() {
        count if count > first_tick + CHECKSUM_INTERVAL => Err(Corrupt),
        count if count > MAX_TICKS => Err(TooLong),
        _ => Ok(()),
    }
}
