//! Parses a song: one tempo, its tracks and an optional order list.

use thirteen_below_tokenizer::{Error, TextFile, Token, format_choices};

use crate::timbre::Timbre;
use crate::track::{FIRST_PHRASE, PHRASE_DIVISION, REST, Role, TIE, Track};

const KEYWORDS: [&str; 7] = ["tempo", "order", "chords", "tune", "root", "play", "pulse"];
const STEPS_PER_PHRASE: usize = 1 << PHRASE_DIVISION;

#[derive(Debug, PartialEq)]
pub struct Song {
    pub name: String,
    /// Quarter notes per minute.
    pub tempo: u8,
    pub tracks: Vec<Track>,
}

impl Song {
    pub(crate) fn parse(name: &str, file: TextFile, timbres: &[Timbre]) -> Result<Self, Error> {
        let statements = parse_statements(file);
        let is_upper_case_file =
            !statements.iter().flatten().any(|token| token.text.contains(char::is_lowercase));
        let mut song = Self { name: name.into(), tempo: 0, tracks: Vec::new() };
        let mut order_tokens = None;
        for tokens in statements {
            let keyword = tokens[0];
            let role = match keyword.text.to_ascii_lowercase().as_str() {
                "tempo" if song.tempo == 0 => {
                    song.tempo = parse_tempo(&tokens)?;
                    continue;
                }
                "order" if order_tokens.is_none() => {
                    order_tokens = Some(tokens);
                    continue;
                }
                "chords" if song.find_track(Role::Chords).is_none() => Role::Chords,
                "tune" if song.find_track(Role::Tune).is_none() => Role::Tune,
                "root" => Role::Root,
                "play" => Role::Play,
                "pulse" => Role::Pulse,
                name @ ("tempo" | "order" | "chords" | "tune") => {
                    return Err(keyword.make_error(format!("a song may have only one `{name}`")));
                }
                _ => return Err(keyword.make_mismatch_error(format_choices(&KEYWORDS))),
            };
            song.tracks.push(Track::parse(role, &tokens, timbres, is_upper_case_file)?);
        }
        let make_error = |keyword| file.make_error(format!("the song has no `{keyword}`"));
        song.find_track(Role::Chords).ok_or_else(|| make_error("chords"))?;
        song.find_track(Role::Tune).ok_or_else(|| make_error("tune"))?;
        if song.tempo == 0 {
            return Err(make_error("tempo"));
        }
        // The order list comes last, because the other tracks determine the number of phrases.
        if let Some(tokens) = order_tokens {
            let phrase_count = song.get_step_count().div_ceil(STEPS_PER_PHRASE);
            song.tracks.push(Track::parse_order(&tokens, phrase_count)?);
        }
        Ok(song)
    }

    /// The first track that has `role`.
    pub fn find_track(&self, role: Role) -> Option<&Track> {
        self.tracks.iter().find(|track| track.role == role)
    }

    /// The cell of the first track with `role` at `step`, which counts sixteenth notes as played.
    pub fn get_cell(&self, role: Role, step: usize) -> u8 {
        let written_step = self.find_track(Role::Order).map_or(step, |order| {
            usize::from(order.get_cell(step) - FIRST_PHRASE) * STEPS_PER_PHRASE
                + step % STEPS_PER_PHRASE
        });
        self.find_track(role).map_or(REST, |track| track.get_cell(written_step))
    }

    /// The latest chord or tune note at `step`.
    pub fn get_held_cell(&self, role: Role, step: usize) -> u8 {
        (0..=step).map(|step| self.get_cell(role, step)).rfind(|&cell| cell > TIE).unwrap_or(REST)
    }

    /// The sixteenth notes until the song repeats: the length of its order list, if it has one, or
    /// of its longest track.
    pub fn get_step_count(&self) -> usize {
        let longest = || self.tracks.iter().max_by_key(|track| track.get_step_count());
        self.find_track(Role::Order).or_else(longest).map_or(0, Track::get_step_count)
    }
}

fn parse_tempo(tokens: &[Token]) -> Result<u8, Error> {
    const UNIT: &str = "bpm";
    let number = tokens.get(1).ok_or_else(|| tokens[0].make_error("`tempo` needs a number"))?;
    match tokens[2..].iter().find(|token| !token.is(UNIT)) {
        Some(extra) => Err(extra.make_mismatch_error(format_choices(&KEYWORDS))),
        None => Ok(number.parse_integer("a tempo", 60..=240, UNIT)? as u8),
    }
}

/// Tokenizes `file`, and appends each line that holds only cells to the statement before it.
fn parse_statements(file: TextFile<'_>) -> Vec<Vec<Token<'_>>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    for tokens in file.tokenize() {
        // A division marks the start of a track even if its keyword is misspelled.
        let starts_statement = tokens[0].find_in(&KEYWORDS).is_some()
            || tokens.iter().any(|token| token.text.starts_with('/'));
        match statements.last_mut() {
            Some(previous) if !starts_statement => previous.extend(tokens),
            _ => statements.push(tokens),
        }
    }
    statements
}
