//! Parses a track: a loop of cells, with its role, timbre, division and conditions.

use thirteen_below_tokenizer::{Error, Token, format_choices};

use crate::pitch;
use crate::timbre::{self, Timbre};

/// The cell that starts no note.
pub const REST: u8 = 0;
/// The cell that lengthens the note before it.
pub const TIE: u8 = 1;
/// The cell of an order list for the first phrase. It is a multiple of every track's phrase count,
/// so the tracker need not subtract it.
pub(crate) const FIRST_PHRASE: u8 = 128;
/// The division of an order list: a phrase lasts two bars.
pub(crate) const PHRASE_DIVISION: u8 = 5;

const DIVISIONS: [&str; 5] = ["/16", "/8", "/4", "/2", "/1"];
/// The keywords that limit when a track sounds, in the order of their bits.
const CONDITIONS: [&str; 8] =
    ["first", "second", "boss", "boss2", "boss3", "streak1", "streak2", "streak3"];
/// The conditions of a track that always sounds.
const BOTH_SECTIONS: u8 = 0b11;
/// The index of a track's last cell is stored in one byte.
const MAX_CELLS: usize = 256;
/// The synth's envelope arithmetic would overflow at 32 seconds.
const MAX_NOTE_SECONDS: usize = 16;
const STEPS_PER_BAR: usize = 16;

/// The tracker reads tracks in this order, since each role depends on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Silent. Selects the phrase that all other tracks play.
    Order,
    /// Silent. Every audible note is raised to a tone of the chord, or to the tune.
    Chords,
    /// The melody that the instruments follow.
    Tune,
    /// Written over a C chord, and transposed up to the root of the current chord.
    Root,
    /// Played as written.
    Play,
    /// Played as written, louder as the band grows, and also in the prelude.
    Pulse,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Track {
    pub role: Role,
    /// An index into [`crate::Score::timbres`].
    pub timbre: usize,
    /// One bit for each condition keyword. The track sounds while any of them holds.
    pub conditions: u8,
    /// A cell lasts `1 << division` sixteenth notes.
    pub division: u8,
    /// Each is a MIDI note, a chord, a phrase, [`REST`] or [`TIE`]. The length is a power of two.
    pub cells: Vec<u8>,
}

impl Track {
    /// Parses an order list of phrase numbers from 1 to `phrase_count`.
    pub(crate) fn parse_order(tokens: &[Token], phrase_count: usize) -> Result<Self, Error> {
        let parse_cell = |token: &Token| {
            let number = token.parse_integer("a phrase", 1..=phrase_count as i32, "")?;
            Ok(FIRST_PHRASE + (number - 1) as u8)
        };
        let cells = tokens[1..].iter().map(parse_cell).collect::<Result<_, Error>>()?;
        check_length(tokens[0], &tokens[1..], PHRASE_DIVISION)?;
        Ok(Self { role: Role::Order, timbre: 0, conditions: 0, division: PHRASE_DIVISION, cells })
    }

    /// Parses a track of any other role.
    pub(crate) fn parse(
        role: Role,
        tokens: &[Token],
        timbres: &[Timbre],
        is_upper_case_file: bool,
    ) -> Result<Self, Error> {
        let (keyword, mut tokens) = (tokens[0], &tokens[1..]);
        let mut take_token = |description| {
            let make_error =
                || keyword.make_error(format!("`{}` needs {description}", keyword.text));
            tokens.split_off_first().copied().ok_or_else(make_error)
        };
        let timbre = match role {
            Role::Chords => 0,
            _ => timbre::find_index(timbres, take_token("a timbre")?)?,
        };
        let division = take_token("a division")?;
        let division = (division.find_in(&DIVISIONS))
            .ok_or_else(|| division.make_mismatch_error(format_choices(&DIVISIONS)))?
            as u8;
        let conditions = if role == Role::Chords { 0 } else { parse_conditions(&mut tokens) };

        let parse_cell = |&token: &Token| match role {
            _ if pitch::is_rest(token) => Ok(REST),
            Role::Chords if token.is("~") => Ok(REST),
            Role::Chords => pitch::parse_chord(token, is_upper_case_file),
            _ if token.is("~") => Ok(TIE),
            _ => pitch::parse_note(token),
        };
        let cells: Vec<u8> = tokens.iter().map(parse_cell).collect::<Result<_, _>>()?;
        check_length(keyword, tokens, division)?;
        check_ties(&cells, tokens, &timbres[timbre])?;
        if role <= Role::Tune && cells[0] == REST {
            return Err(keyword.make_error(format!(
                "`{}` cannot start with a rest, because the instruments follow it",
                keyword.text
            )));
        }
        Ok(Self { role, timbre, conditions, division, cells })
    }

    /// The cell that covers `step`, which counts sixteenth notes.
    pub fn get_cell(&self, step: usize) -> u8 {
        self.cells[(step >> self.division) % self.cells.len()]
    }

    /// The length of the loop, in sixteenth notes.
    pub fn get_step_count(&self) -> usize {
        self.cells.len() << self.division
    }
}

/// Removes the leading condition keywords from `tokens`, and returns their bits.
fn parse_conditions(tokens: &mut &[Token]) -> u8 {
    let mut conditions = 0;
    while let Some(bit) = tokens.first().and_then(|token| token.find_in(&CONDITIONS)) {
        conditions |= 1 << bit;
        tokens.split_off_first();
    }
    if conditions == 0 { BOTH_SECTIONS } else { conditions }
}

/// Checks that each run of ties follows a note, and that the tied note is not too long.
fn check_ties(cells: &[u8], tokens: &[Token], timbre: &Timbre) -> Result<(), Error> {
    let mut start = 0;
    for run in cells.chunk_by(|_, &next| next == TIE) {
        if run[0] <= TIE && run.contains(&TIE) {
            let tie = tokens[start + usize::from(run[0] == REST)];
            return Err(tie.make_error("`~` must follow a note or another `~`"));
        }
        if run.len() as f64 * timbre.get_seconds() > MAX_NOTE_SECONDS as f64 {
            let cause = format!("a tied note may last at most {MAX_NOTE_SECONDS} seconds");
            return Err(tokens[start].make_error(cause));
        }
        start += run.len();
    }
    Ok(())
}

/// Checks the number of `cells`. An error points at the first group of cells, between `|` or line
/// ends, whose length differs from the most common one, or else at the track's `keyword`.
fn check_length(keyword: Token, cells: &[Token], division: u8) -> Result<(), Error> {
    if cells.len().is_power_of_two() && cells.len() <= MAX_CELLS {
        return Ok(());
    }
    let cause =
        format!("expected 1, 2, 4, 8 ... {MAX_CELLS} cells in a track, found {}", cells.len());
    let groups: Vec<_> = cells.chunk_by(|a, b| (a.line, a.group) == (b.line, b.group)).collect();
    let count_groups = |length| groups.iter().filter(|group| group.len() == length).count();
    let common_length = (0..=MAX_CELLS.ilog2())
        .map(|exponent| 1 << exponent)
        .filter(|&length| count_groups(length) > 0)
        .max_by_key(|&length| count_groups(length));
    if let Some(expected) = common_length
        && let Some(index) = groups.iter().position(|group| group.len() != expected)
    {
        let bar = ((index * expected) << division) / STEPS_PER_BAR + 1;
        let (first_cell, found) = (groups[index][0], groups[index].len());
        return Err(first_cell.make_error(format!(
            "{cause}: the group at bar {bar}, from `{}`, has {found} where others have {expected}",
            first_cell.text
        )));
    }
    Err(keyword.make_error(cause))
}
