//! Parses `band.txt`: the list of songs, the instruments' parts and the effects.

use thirteen_below_tokenizer::{Error, TextFile, Token};

use crate::timbre::{self, Timbre};
use crate::{name, pitch};

/// A track stores its songs as the bits of one byte.
const MAX_SONGS: usize = 8;
/// A part's cell stores its level in three bits, which leaves five for its pitch.
const MAX_PITCH_RANGE: u8 = 31;
const CELLS_PER_PART: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub struct Band {
    pub songs: Vec<String>,
    pub parts: Vec<Part>,
    pub effects: Vec<Effect>,
}

/// The bar that an instrument plays, with the timbre of the same name.
#[derive(Debug, PartialEq)]
pub struct Part {
    pub name: String,
    /// One for each sixteenth note. `None` is a rest.
    pub cells: [Option<PartNote>; CELLS_PER_PART],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartNote {
    /// The MIDI note while the tune is on C5.
    pub pitch: u8,
    /// The lowest instrument level that plays it.
    pub min_level: u8,
}

/// A sound effect, with the timbre of the same name.
#[derive(Debug, PartialEq)]
pub struct Effect {
    pub name: String,
    /// The MIDI note on which it starts.
    pub pitch: u8,
}

impl Band {
    pub(crate) fn parse(file: TextFile, timbres: &[Timbre]) -> Result<Self, Error> {
        let mut band = Self::default();
        for tokens in file.tokenize() {
            let keyword = tokens[0];
            let parse_name = |token| {
                timbre::find_index(timbres, token)?;
                name::parse_unique(token, band.get_timbre_names())
            };
            match (keyword.text.to_ascii_lowercase().as_str(), &tokens[1..]) {
                ("songs", names) => names.iter().try_for_each(|&name| band.add_song(name))?,
                ("part", &[name, ref cells @ ..]) => {
                    band.parts.push(Part::parse(parse_name(name)?, keyword, cells)?);
                }
                ("effect", &[name, note]) => {
                    let effect =
                        Effect { name: parse_name(name)?, pitch: pitch::parse_note(note)? };
                    band.effects.push(effect);
                }
                _ => {
                    return Err(keyword.make_error(
                        "expected `songs NAME...`, `part NAME CELL...` or `effect NAME NOTE`",
                    ));
                }
            }
        }
        if band.songs.is_empty() || band.effects.is_empty() || band.parts.is_empty() {
            return Err(file.make_error("expected at least one song, one part and one effect"));
        }
        Ok(band)
    }

    fn add_song(&mut self, token: Token) -> Result<(), Error> {
        if self.songs.len() == MAX_SONGS {
            return Err(token.make_error(format!("too many songs: the limit is {MAX_SONGS}")));
        }
        self.songs.push(name::parse_unique(token, self.songs.iter().map(String::as_str))?);
        Ok(())
    }

    /// Puts `timbres` in the order in which the game indexes them: instruments, effects, backing,
    /// and one evolved timbre for each instrument.
    pub(crate) fn arrange_timbres(&self, timbres: Vec<Timbre>) -> Vec<Timbre> {
        let (evolved, mut timbres): (Vec<_>, Vec<_>) =
            timbres.into_iter().partition(Timbre::is_evolved);
        timbres.sort_by_key(|timbre| {
            self.get_timbre_names().position(|name| name == timbre.name).unwrap_or(usize::MAX)
        });
        for index in 0..self.parts.len() {
            let default = timbres[index].to_evolved();
            let row = evolved.iter().find(|timbre| timbre.name == default.name);
            timbres.push(row.cloned().unwrap_or(default));
        }
        timbres
    }

    /// The names of the instruments, then of the effects.
    pub(crate) fn get_timbre_names(&self) -> impl Iterator<Item = &str> {
        let part_names = self.parts.iter().map(|part| part.name.as_str());
        part_names.chain(self.effects.iter().map(|effect| effect.name.as_str()))
    }
}

impl Part {
    fn parse(name: String, keyword: Token, tokens: &[Token]) -> Result<Self, Error> {
        let cells: Vec<_> = tokens.iter().map(PartNote::parse).collect::<Result<_, _>>()?;
        let cells = cells.try_into().map_err(|_| {
            let count = tokens.len();
            keyword.make_error(format!("expected {CELLS_PER_PART} cells in a part, found {count}"))
        })?;
        let part = Self { name, cells };
        let max_pitch = part.get_lowest_pitch() + MAX_PITCH_RANGE;
        if part.cells.iter().flatten().any(|note| note.pitch > max_pitch) {
            let cause = format!("a part may span at most {MAX_PITCH_RANGE} semitones");
            return Err(keyword.make_error(cause));
        }
        Ok(part)
    }

    pub(crate) fn get_lowest_pitch(&self) -> u8 {
        self.cells.iter().flatten().map(|note| note.pitch).min().unwrap_or(0)
    }
}

impl PartNote {
    fn parse(token: &Token) -> Result<Option<Self>, Error> {
        if pitch::is_rest(*token) {
            return Ok(None);
        }
        let (note, level) =
            token.split_once(':').ok_or_else(|| token.make_mismatch_error("NOTE:LEVEL or `.`"))?;
        let min_level = level.parse_integer("a level", 1..=5, "")? as u8;
        Ok(Some(Self { pitch: pitch::parse_note(note)?, min_level }))
    }
}
