//! Parses and formats the names of notes and chords.

use thirteen_below_tokenizer::{Error, Token};

/// A major chord's byte is this plus its root's semitones above C. The offsets put chords in the
/// same range as the tunes, where they compress best.
const MAJOR: u8 = 64;
/// The same offset for a minor chord.
const MINOR: u8 = 80;

const PITCH_CLASSES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// The name of a chord's byte, such as `F#m`.
pub fn format_chord(chord: u8) -> String {
    PITCH_CLASSES[usize::from(chord % 16)].to_owned() + if chord >= MINOR { "m" } else { "" }
}

/// The name of a MIDI note, such as `C#4` for 61.
pub fn format_note(note: i32) -> String {
    format!("{}{}", PITCH_CLASSES[note.rem_euclid(12) as usize], note.div_euclid(12) - 1)
}

/// Whether a MIDI note is the chord's root, third or fifth.
pub fn is_in_chord(note: i32, chord: u8) -> bool {
    let third = if chord >= MINOR { 3 } else { 4 };
    [0, third, 7].contains(&(note - i32::from(chord % 16)).rem_euclid(12))
}

/// Whether `token` is a cell in which no note starts.
pub(crate) fn is_rest(token: Token) -> bool {
    matches!(token.text, "." | "-" | "–" | "—")
}

/// Parses a leading letter and its accidental into semitones above C, and returns the remainder.
fn parse_pitch_class(text: &str) -> Option<(i32, &str)> {
    let mut characters = text.chars();
    let natural = "c d ef g a b".find(characters.next()?.to_ascii_lowercase())? as i32;
    let suffix = characters.as_str();
    let sharp = suffix.strip_prefix(['#', '♯']).map(|suffix| (natural + 1, suffix));
    let flat = suffix.strip_prefix(['b', 'B', '♭']).map(|suffix| (natural - 1, suffix));
    sharp.or(flat).or(Some((natural, suffix)))
}

pub(crate) fn parse_note(token: Token) -> Result<u8, Error> {
    parse_pitch_class(token.text)
        .and_then(|(semitones, octave)| {
            Some(semitones + 12 * (i32::from(octave.parse::<u8>().ok()?) + 1))
        })
        .filter(|note| (12..=120).contains(note))
        .map(|note| note as u8)
        .ok_or_else(|| token.make_mismatch_error("a note from C0 to C9, such as A4, F#3 or Bb2"))
}

/// Parses a triad. The suffix `M` conventionally means major, yet it is also `m` in upper case, so
/// it is accepted only if `is_upper_case_file`, as minor.
pub(crate) fn parse_chord(token: Token, is_upper_case_file: bool) -> Result<u8, Error> {
    let make_error = || token.make_mismatch_error("a major or minor chord, such as C, F#m or Bb");
    let (root, suffix) = parse_pitch_class(token.text).ok_or_else(make_error)?;
    if suffix == "M" && !is_upper_case_file {
        let (chord, root) = (token.text, token.text.trim_end_matches('M'));
        return Err(token.make_error(format!(
            "the chord `{chord}` is ambiguous: write `{root}` for major or `{root}m` for minor"
        )));
    }
    let quality = match suffix.to_ascii_lowercase().as_str() {
        "" | "maj" | "major" => MAJOR,
        "m" | "mi" | "min" | "minor" => MINOR,
        _ => return Err(make_error()),
    };
    Ok(quality + root.rem_euclid(12) as u8)
}
