//! The tokenizer and the error type of every asset file: songs, sprites and the palette.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{io, iter};

/// An error in an asset file. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", .file.display(), .line.map_or(String::new(), |line| format!(":{line}")))]
pub struct Error {
    pub file: PathBuf,
    /// Counted from 1. `None` if the error concerns the whole file.
    pub line: Option<usize>,
    pub cause: String,
}

impl Error {
    /// The error for a `file` that could not be read.
    pub fn from_io(file: impl Into<PathBuf>, error: &io::Error) -> Self {
        Self { file: file.into(), line: None, cause: error.to_string() }
    }
}

/// The contents of a file, and the name that errors report for it.
#[derive(Clone, Copy, Debug)]
pub struct TextFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl<'a> TextFile<'a> {
    /// The tokens of each line that has any. A token that starts with `#` begins a comment.
    ///
    /// Whitespace and `|` separate tokens, and a comma that ends a token is dropped. A byte-order
    /// mark is ignored, and a line may end with LF, CRLF or CR.
    pub fn tokenize(self) -> impl Iterator<Item = Vec<Token<'a>>> {
        self.tokenize_with(|_, _| false)
    }

    /// Like [`Self::tokenize`], except that a token that starts with `#` is kept if
    /// `is_data(line, index)` returns true for it.
    pub fn tokenize_with(
        self,
        is_data: impl Fn(&[Token], usize) -> bool,
    ) -> impl Iterator<Item = Vec<Token<'a>>> {
        let lines = self.text.trim_start_matches('\u{feff}').lines();
        let lines = lines.flat_map(|line| line.split('\r')).zip(1..).map(move |(text, line)| {
            let mut tokens = self.split_line(text, line);
            let comment_index = (0..tokens.len())
                .find(|&index| tokens[index].text.starts_with('#') && !is_data(&tokens, index));
            tokens.truncate(comment_index.unwrap_or(tokens.len()));
            tokens
        });
        lines.filter(|tokens| !tokens.is_empty())
    }

    fn split_line(self, text: &'a str, line: usize) -> Vec<Token<'a>> {
        let words = (text.split('|').enumerate())
            .flat_map(|(group, text)| text.split_whitespace().zip(iter::repeat(group)));
        words
            .map(|(text, group)| (text.trim_end_matches(','), group))
            .filter(|(text, _)| !text.is_empty())
            .map(|(text, group)| Token { text, file_name: self.name, line, group })
            .collect()
    }

    /// An error that concerns the whole file.
    pub fn make_error(self, cause: impl Into<String>) -> Error {
        Error { file: self.name.into(), line: None, cause: cause.into() }
    }
}

/// A word of a file, with its location.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// In its original letter case.
    pub text: &'a str,
    file_name: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// The number of `|` separators before this token on its line.
    pub group: usize,
}

impl<'a> Token<'a> {
    /// Whether the token equals `keyword`, ignoring ASCII case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// The index of the token in `keywords`, ignoring ASCII case.
    pub fn find_in(&self, keywords: &[&str]) -> Option<usize> {
        keywords.iter().position(|keyword| self.is(keyword))
    }

    /// Whether the token is a valid Rust identifier in any letter case, without underscores.
    pub fn is_identifier(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic())
            && self.text.chars().all(|character| character.is_ascii_alphanumeric())
            && !self.is("self")
    }

    /// The tokens before and after the first `separator`.
    pub fn split_once(&self, separator: char) -> Option<(Self, Self)> {
        let (left, right) = self.text.split_once(separator)?;
        Some((Self { text: left, ..*self }, Self { text: right, ..*self }))
    }

    /// An error at this token's line.
    pub fn make_error(&self, cause: impl Into<String>) -> Error {
        Error { file: self.file_name.into(), line: Some(self.line), cause: cause.into() }
    }

    /// An error that reports this token in place of `expected`.
    pub fn make_mismatch_error(&self, expected: impl Display) -> Error {
        self.make_error(format!("expected {expected}, found `{}`", self.text))
    }

    /// Parses a number within `range`, with an optional `unit` suffix such as the `ms` of `570ms`.
    ///
    /// # Errors
    /// Names the `description`, the `range` and the `unit` that were expected.
    pub fn parse_number(
        &self,
        description: &str,
        range: RangeInclusive<f64>,
        unit: &str,
    ) -> Result<f64, Error> {
        let text = self.text.to_ascii_lowercase().replace(['−', '–'], "-");
        let number = text.strip_suffix(&unit.to_ascii_lowercase()).unwrap_or(&text).parse().ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let expected =
                format!("{description} from {} to {} {unit}", range.start(), range.end());
            self.make_mismatch_error(expected.trim_end())
        })
    }

    /// Like [`Self::parse_number`], for a whole number.
    ///
    /// # Errors
    /// Also if the number has a fractional part.
    pub fn parse_integer(
        &self,
        description: &str,
        range: RangeInclusive<i32>,
        unit: &str,
    ) -> Result<i32, Error> {
        let range = f64::from(*range.start())..=f64::from(*range.end());
        let number = self.parse_number(description, range, unit)?;
        if number.fract() != 0.0 {
            return Err(self.make_mismatch_error(format!("{description} without a fraction")));
        }
        Ok(number as i32)
    }
}

/// Converts the first character of an ASCII `name` to upper case, to name an enum variant.
pub fn capitalize(name: &str) -> String {
    name[..1].to_ascii_uppercase() + &name[1..]
}

/// Lists `choices` for an error message.
pub fn format_choices(choices: &[&str]) -> String {
    format!("one of {}", choices.join(", "))
}
