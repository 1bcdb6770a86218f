//! Encodes a score as the byte tables that the game's tracker and synth read.

use std::collections::BTreeMap;

use crate::{Part, REST, Score, Timbre, Track};

/// The encoded score. The game's `score` module documents each table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tables {
    pub tempos: Vec<u8>,
    pub parts: Vec<u8>,
    pub registers: Vec<u8>,
    pub timbres: Vec<Column>,
    pub tracks: Vec<Column>,
    pub cells: Vec<u8>,
    /// The origin of each run of `cells`, for the size report.
    pub cell_spans: Vec<CellSpan>,
}

/// A run of cells, which ends where the next starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellSpan {
    pub offset: usize,
    /// The song that plays it, or `None` if several do.
    pub song: Option<String>,
}

/// One field of every row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: &'static str,
    pub values: Vec<u8>,
}

impl Score {
    /// Encodes the score.
    pub fn encode(&self) -> Tables {
        // A track that several songs share is stored once, with a bit for each song. Sorting puts
        // the roles in the order in which the tracker must read them.
        let mut tracks = BTreeMap::<&Track, u8>::new();
        for (index, song) in self.songs.iter().enumerate() {
            for track in &song.tracks {
                *tracks.entry(track).or_default() |= 1 << index;
            }
        }
        let (mut cells, mut cell_spans) = (Vec::new(), Vec::new());
        for (track, song_mask) in &tracks {
            let song = (song_mask.is_power_of_two())
                .then(|| self.songs[song_mask.ilog2() as usize].name.clone());
            cell_spans.push(CellSpan { offset: cells.len(), song });
            cells.extend(&track.cells);
        }
        // Ends the tracker's search for ties after the last cell.
        cells.push(REST);
        let part_registers = self.band.parts.iter().map(Part::get_lowest_pitch);
        let effect_registers = self.band.effects.iter().map(|effect| effect.pitch);
        Tables {
            tempos: self.songs.iter().map(|song| song.tempo).collect(),
            parts: self.band.parts.iter().flat_map(encode_part).collect(),
            registers: part_registers.chain(effect_registers).collect(),
            timbres: transpose_rows(self.timbres.iter().map(encode_timbre)),
            tracks: transpose_rows(tracks.iter().map(|(track, &songs)| encode_track(track, songs))),
            cells,
            cell_spans,
        }
    }
}

fn encode_timbre(timbre: &Timbre) -> [(&'static str, u8); 10] {
    [
        ("decay", timbre.decay),
        ("attack", timbre.attack),
        ("volume", timbre.volume),
        ("ratio", timbre.ratio),
        ("depth", timbre.depth),
        ("sweep", timbre.sweep),
        ("noise", timbre.noise),
        ("note_count", timbre.note_count),
        ("leap", timbre.leap.cast_unsigned()),
        ("gap", timbre.gap),
    ]
}

fn encode_track(track: &Track, song_mask: u8) -> [(&'static str, u8); 6] {
    [
        ("song_mask", song_mask),
        ("role", track.role as u8),
        ("timbre", track.timbre as u8),
        ("conditions", track.conditions),
        ("division", track.division),
        ("index_mask", (track.cells.len() - 1) as u8),
    ]
}

/// Each cell is its semitones above the part's lowest pitch times 8, plus the number of levels
/// that play it.
fn encode_part(part: &Part) -> [u8; 16] {
    let lowest_pitch = part.get_lowest_pitch();
    part.cells
        .map(|cell| cell.map_or(0, |note| (note.pitch - lowest_pitch) * 8 + 7 - note.min_level))
}

fn transpose_rows<const WIDTH: usize>(
    rows: impl Iterator<Item = [(&'static str, u8); WIDTH]>,
) -> Vec<Column> {
    let rows: Vec<_> = rows.collect();
    let get_column = |index: usize| Column {
        name: rows[0][index].0,
        values: rows.iter().map(|row| row[index].1).collect(),
    };
    (0..WIDTH).map(get_column).collect()
}
