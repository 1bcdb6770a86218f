//! Bakes the game's music: text files in, the tracker's tables out.
//!
//! `docs/music.md` in the game's repository describes the format. The crate embeds no music, so
//! the build script and a running program bake in the same way.

mod band;
mod emit;
mod name;
pub mod pitch;
mod song;
mod tables;
mod timbre;
mod track;

use std::path::Path;
use std::{fs, io};

pub use band::{Band, Effect, Part, PartNote};
pub use song::Song;
pub use tables::{CellSpan, Column, Tables};
pub use thirteen_below_tokenizer::Error;
use thirteen_below_tokenizer::TextFile;
pub use timbre::Timbre;
pub use track::{REST, Role, TIE, Track};

/// All of the game's music, validated.
#[derive(Debug, PartialEq)]
pub struct Score {
    /// The instruments' timbres, then the effects', the backing's and the evolved instruments'.
    pub timbres: Vec<Timbre>,
    pub band: Band,
    pub songs: Vec<Song>,
}

impl Score {
    /// Reads `timbres.txt`, `band.txt` and the songs that it lists from `directory`.
    ///
    /// # Errors
    /// Reports the file, the line and the cause of the first error.
    pub fn read(directory: impl AsRef<Path>) -> Result<Self, Error> {
        let directory = directory.as_ref();
        Self::parse(|file_name| fs::read_to_string(directory.join(file_name)))
            .map_err(|error| Error { file: directory.join(error.file), ..error })
    }

    /// Like [`Score::read`], with `read_file` returning the text for each file name.
    ///
    /// # Errors
    /// Reports the file, the line and the cause of the first error.
    pub fn parse(read_file: impl Fn(&str) -> io::Result<String>) -> Result<Self, Error> {
        let timbres = parse_file("timbres.txt", &read_file, timbre::parse_timbres)?;
        let band = parse_file("band.txt", &read_file, |file| Band::parse(file, &timbres))?;
        let timbres = band.arrange_timbres(timbres);
        let parse_song = |name: &String| {
            parse_file(&format!("{name}.txt"), &read_file, |file| Song::parse(name, file, &timbres))
        };
        let songs = band.songs.iter().map(parse_song).collect::<Result<_, _>>()?;
        Ok(Self { timbres, band, songs })
    }
}

fn parse_file<T>(
    name: &str,
    read_file: impl Fn(&str) -> io::Result<String>,
    parse: impl FnOnce(TextFile) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = read_file(name).map_err(|error| Error::from_io(name, &error))?;
    parse(TextFile { name, text: &text })
}
