//! Parses `timbres.txt`, and converts its physical units into the synth's.

use std::f64::consts::PI;

use thirteen_below_tokenizer::{Error, TextFile, Token};

use crate::name;

/// A track stores its timbre's index in one byte, and each row may imply an evolved timbre.
const MAX_TIMBRES: usize = 128;
/// Ends the name of an evolved instrument's row, as in `lute+`.
const EVOLVED_SUFFIX: char = '+';
/// The unit of each column after the name.
const UNITS: [&str; 10] = ["ms", "ms", "", "", "rad", "Hz", "%", "", "", "ms"];

/// A row of `timbres.txt`. The game's own `Timbres` documents the unit of each field.
#[derive(Clone, Debug, PartialEq)]
pub struct Timbre {
    pub name: String,
    pub decay: u8,
    pub attack: u8,
    pub volume: u8,
    pub ratio: u8,
    pub depth: u8,
    pub sweep: u8,
    pub noise: u8,
    pub note_count: u8,
    pub leap: i8,
    pub gap: u8,
}

pub(crate) fn parse_timbres(file: TextFile) -> Result<Vec<Timbre>, Error> {
    let mut timbres: Vec<Timbre> = Vec::new();
    for tokens in file.tokenize() {
        if timbres.len() == MAX_TIMBRES {
            let cause = format!("too many timbres: the limit is {MAX_TIMBRES}");
            return Err(tokens[0].make_error(cause));
        }
        let name = parse_name(tokens[0], &timbres)?;
        let values = remove_units(&tokens[1..]).try_into().map_err(|values: Vec<_>| {
            let (expected, found) = (UNITS.len(), values.len());
            tokens[0]
                .make_error(format!("expected {expected} numbers after `{name}`, found {found}"))
        })?;
        timbres.push(Timbre::parse(name, values)?);
    }
    Ok(timbres)
}

/// Parses a new name, or the name of an earlier row with [`EVOLVED_SUFFIX`].
fn parse_name(token: Token, timbres: &[Timbre]) -> Result<String, Error> {
    let names = timbres.iter().map(|timbre| timbre.name.as_str());
    match token.split_once(EVOLVED_SUFFIX) {
        Some((base, remainder)) if remainder.text.is_empty() => {
            find_index(timbres, base)
                .map_err(|_| base.make_mismatch_error("the name of an earlier row before `+`"))?;
            name::check_unique(token, names)
        }
        _ => name::parse_unique(token, names),
    }
}

/// Drops each token that is the unit of the value before it, as in `570 ms`.
fn remove_units<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut values = Vec::new();
    let mut unit = None;
    for &token in tokens {
        if !unit.take().is_some_and(|unit| token.is(unit)) {
            unit = UNITS.get(values.len()).copied();
            values.push(token);
        }
    }
    values
}

impl Timbre {
    /// The time that a note without ties takes to fade to silence.
    pub fn get_seconds(&self) -> f64 {
        4.0 / f64::from(self.decay)
    }

    pub(crate) fn is_evolved(&self) -> bool {
        self.name.ends_with(EVOLVED_SUFFIX)
    }

    /// The evolved timbre of an instrument that has no row for it: brighter, and doubled an octave
    /// higher.
    pub(crate) fn to_evolved(&self) -> Self {
        let name = format!("{}{EVOLVED_SUFFIX}", self.name);
        Self { name, depth: self.depth + 4, note_count: 2, leap: 12, ..*self }
    }

    fn parse(name: String, values: [Token; UNITS.len()]) -> Result<Self, Error> {
        let parse_number = |column: usize, description, range| {
            values[column].parse_number(description, range, UNITS[column])
        };
        let parse_integer = |column: usize, description, range| {
            values[column].parse_integer(description, range, UNITS[column])
        };
        let quantize = |value: f64| value.round() as u8;
        let decay = quantize(4000.0 / parse_number(0, "a length", 16.0..=2000.0)?);
        let seconds = 4.0 / f64::from(decay);
        let max_sweep = (255.0 / seconds).floor();
        Ok(Self {
            name,
            decay,
            attack: quantize(f64::log2(parse_number(1, "an attack", 1.0..=250.0)? * 2.048)),
            volume: parse_integer(2, "a volume", 0..=32)? as u8,
            ratio: quantize(parse_number(3, "a ratio", 0.0..=16.0)? * 2.0),
            depth: quantize(parse_number(4, "a depth", 0.0..=12.0)? * 8.0 / PI),
            sweep: quantize(
                parse_number(5, "a sweep, at this length,", 0.0..=max_sweep)? * seconds,
            ),
            noise: quantize(parse_number(6, "a noise share", 0.0..=100.0)? * 0.16),
            note_count: parse_integer(7, "a note count", 1..=8)? as u8,
            leap: parse_integer(8, "a leap", -12..=12)? as i8,
            gap: quantize(parse_number(9, "a gap", 0.0..=250.0)? * 0.064),
        })
    }
}

/// The index in `timbres` of the timbre that `token` names.
pub(crate) fn find_index(timbres: &[Timbre], token: Token) -> Result<usize, Error> {
    let index = timbres.iter().position(|timbre| token.is(&timbre.name));
    index.ok_or_else(|| token.make_mismatch_error("the name of a row of timbres.txt"))
}
