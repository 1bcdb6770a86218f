//! Valid text becomes tables, and an error reports its file, line and cause.

use fastrand::Rng;
use std::{fs, io, path::Path};
use thirteen_below_music::{Error, Role, Score, Song, TIE, pitch};

/// Cargo runs a test in its package's root.
const MUSIC_DIRECTORY: &str = "..";
const SONG_HEADER: &str = "tempo 120\nchords /1 Am F\ntune lute /4 A4 - C5 E5\n";

fn read_shipped_file(file_name: &str) -> io::Result<String> {
    fs::read_to_string(Path::new(MUSIC_DIRECTORY).join(file_name))
}

/// Parses the shipped score with the contents of `file_name` replaced by `text`.
fn parse_with_file(file_name: &str, text: &str) -> Result<Score, Error> {
    Score::parse(|name| if name == file_name { Ok(text.into()) } else { read_shipped_file(name) })
}

fn parse_song(text: &str) -> Song {
    let songs = parse_with_file("camp.txt", text).unwrap().songs;
    songs.into_iter().find(|song| song.name == "camp").unwrap()
}

#[track_caller]
fn assert_error(file_name: &str, text: &str, location: &str, cause: &str) {
    let message = parse_with_file(file_name, text).err().map(|error| error.to_string());
    assert!(
        message.as_ref().is_some_and(|text| text.starts_with(location) && text.contains(cause)),
        "expected an error at {location:?} containing {cause:?}, found {message:?} in\n{text}"
    );
}

#[test]
fn song_parses_to_midi_notes() {
    let song = parse_song(&format!(
        "{SONG_HEADER}root bass /16 second boss C2 . F#2 Bb2 # a comment\n  B#3 | Cb4 - E♭2"
    ));
    assert_eq!(song.tempo, 120, "tempo");
    let headers: Vec<_> =
        song.tracks.iter().map(|track| (track.role, track.division, track.conditions)).collect();
    assert_eq!(
        headers,
        [(Role::Chords, 4, 0), (Role::Tune, 2, 0b011), (Role::Root, 0, 0b110)],
        "role, division and conditions of each track"
    );
    assert_eq!(song.tracks[1].cells, [69, 0, 72, 76], "cells of the tune");
    assert_eq!(song.tracks[2].cells, [36, 0, 42, 46, 60, 59, 0, 39], "cells of the bass");
    let get_chord = |step| pitch::format_chord(song.get_held_cell(Role::Chords, step));
    assert_eq!([15, 16, 32].map(get_chord), ["Am", "F", "Am"], "chords at steps 15, 16 and 32");
}

#[test]
fn order_list_selects_phrases_of_every_track() {
    let song = parse_song(
        "order 2 1\n 1 2\ntempo 120\nchords /1 C Dm | Em F\ntune lute /2 C5 ~ D5 - | . E5 F5 ~",
    );
    assert_eq!(song.get_step_count(), 128, "step count");
    let get_chord = |bar: usize| pitch::format_chord(song.get_held_cell(Role::Chords, bar * 16));
    assert_eq!(
        [0, 1, 2, 3, 4, 7, 8].map(get_chord),
        ["Em", "F", "C", "Dm", "C", "F", "Em"],
        "chords by bar"
    );
    assert_eq!(
        [32, 40, 56].map(|step| song.get_cell(Role::Tune, step)),
        [72, TIE, 0],
        "tune at steps 32, 40 and 56"
    );
    // A rest at the start of a phrase holds the last note that was played, not the last written.
    assert_eq!(song.get_held_cell(Role::Tune, 128), 77, "held tune note at step 128");
}

#[test]
fn each_condition_sets_its_own_bit() {
    let keywords = "first second boss boss2 boss3 streak1 streak2 streak3".split(' ');
    for (bit, keyword) in keywords.enumerate() {
        let song = parse_song(&format!("{SONG_HEADER}play bass /4 {keyword} C2"));
        assert_eq!(song.tracks[2].conditions, 1 << bit, "{keyword}");
    }
}

#[test]
fn evolved_timbre_is_derived_unless_it_has_a_row() {
    let shipped = read_shipped_file("timbres.txt").unwrap();
    let plain_rows: Vec<_> = shipped.lines().filter(|line| !line.contains('+')).collect();
    let text = plain_rows.join("\n") + "\nDrum+ 100 2 31 1 0 0 0 1 3 0";
    let Score { timbres, band, .. } = parse_with_file("timbres.txt", &text).unwrap();
    let evolved = &timbres[timbres.len() - band.parts.len()..];
    for (plain, evolved) in timbres.iter().zip(evolved) {
        assert_eq!(evolved.name, format!("{}+", plain.name), "name of the evolved timbre");
        let expected = if plain.name == "drum" { (31, 3) } else { (plain.volume, 12) };
        assert_eq!((evolved.volume, evolved.leap), expected, "{}", evolved.name);
    }
}

#[test]
fn random_tracks_round_trip() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let (division, length) = (rng.u8(0..5), 1 << rng.u8(0..=8));
        let cells: Vec<u8> = (0..length).map(|_| rng.u8(12..=120) * rng.u8(0..2)).collect();
        let mut text = format!("{SONG_HEADER}play bass /{}", 16 >> division);
        for &cell in &cells {
            text += rng.choice([" ", "\t", ", ", " | ", "|", "\n", "\r\n\r\n", " # C4\n"]).unwrap();
            text += &if cell == 0 { ".".into() } else { pitch::format_note(cell.into()) };
        }
        let track = parse_song(&text).tracks.remove(2);
        assert_eq!((track.division, track.cells), (division, cells), "{text}");
    }
}

#[test]
fn formatting_does_not_change_the_baked_bytes() {
    let expected = Score::read(MUSIC_DIRECTORY).unwrap().encode();
    let transforms: [fn(&str) -> String; _] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace(' ', "\t"),
        |text| text.replace('\n', "\n\n"),
        |text| text.replace('\n', "  \n"),
        |text| text.trim_end().into(),
        str::to_lowercase,
        str::to_uppercase,
    ];
    for (index, transform) in transforms.iter().enumerate() {
        let score = Score::parse(|file_name| Ok(transform(&read_shipped_file(file_name)?)));
        assert_eq!(score.unwrap().encode(), expected, "transform {index}");
    }
}

#[test]
fn chord_suffixes_select_major_or_minor() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let root = rng.choice(["C", "c", "F#", "Bb", "bb", "E♭", "A", "B"]).unwrap();
        let (suffixes, canonical) =
            rng.choice([(["maj", "Maj", "major"], ""), (["min", "Min", "minor"], "m")]).unwrap();
        let [found, expected] = [rng.choice(suffixes).unwrap(), canonical]
            .map(|suffix| parse_song(&SONG_HEADER.replace("Am", &format!("{root}{suffix}"))));
        assert_eq!(found, expected, "{root} with one of {suffixes:?}");
    }
}

#[test]
fn capital_m_suffix_is_ambiguous_unless_the_file_is_upper_case() {
    let cause = "`FM` is ambiguous: write `F` for major or `Fm` for minor";
    assert_error("camp.txt", &SONG_HEADER.replace('F', "FM"), "camp.txt:2: ", cause);
    assert_eq!(
        parse_song(&SONG_HEADER.to_uppercase()),
        parse_song(SONG_HEADER),
        "song parsed from upper case"
    );
}

#[test]
fn units_are_optional() {
    let parse_timbre = |row: &str| {
        let text = format!("{}\ntest {row}", read_shipped_file("timbres.txt").unwrap());
        parse_with_file("timbres.txt", &text).unwrap().timbres.pop()
    };
    let values = ["570", "2", "6", "3", "1.2", "48", "25", "2", "-5", "62"];
    let units = ["ms", "MS", "", "", "rad", "Hz", "%", "", "", "ms"];
    let mut rng = Rng::with_seed(4);
    for _ in 0..50 {
        let columns = values.iter().zip(units).map(|(value, unit)| {
            let spellings =
                [format!("{value} "), format!("{value}{unit} "), format!("{value} {unit} ")];
            rng.choice(spellings).unwrap()
        });
        let row: String = columns.collect();
        assert_eq!(parse_timbre(&row), parse_timbre(&values.join(" ")), "{row}");
    }
    for tempo in ["120bpm", "120 BPM", "120.0"] {
        assert_eq!(parse_song(&SONG_HEADER.replace("120", tempo)).tempo, 120, "{tempo}");
    }
}

#[test]
fn dropped_or_extra_note_is_reported_at_its_bar() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..100 {
        let (cells_per_bar, bars_per_line) = (4 << rng.usize(..3), 1 << rng.usize(..3));
        let (bad_bar, bad_count) = (rng.usize(..16), cells_per_bar - 1 + 2 * rng.usize(..2));
        let mut text = format!("{SONG_HEADER}play bass /{cells_per_bar}");
        for bar in 0..16 {
            text += if bar % bars_per_line == 0 { "\n" } else { "| " };
            text += &"C2 ".repeat(if bar == bad_bar { bad_count } else { cells_per_bar });
        }
        let location = format!("camp.txt:{}: ", 5 + bad_bar / bars_per_line);
        let cause = format!("bar {}, from `C2`, has {bad_count} where", bad_bar + 1);
        assert_error("camp.txt", &text, &location, &cause);
    }
}

#[test]
fn invalid_song_reports_file_line_and_cause() {
    for (statement, line, cause) in [
        ("play bass /4 C2\n\n H2", 6, "a note from C0 to C9, such as A4, F#3 or Bb2, found `H2`"),
        ("play bass /4 C", 4, "found `C`"),
        ("play bass /4 C10", 4, "found `C10`"),
        ("play bass /3 C2", 4, "expected one of /16, /8, /4, /2, /1, found `/3`"),
        ("play tuba /4 C2", 4, "a row of timbres.txt, found `tuba`"),
        ("play bass /4 C2 C2 C2", 4, "256 cells in a track, found 3"),
        ("play bass /4", 4, "cells in a track, found 0"),
        ("play bass", 4, "`play` needs a division"),
        ("paly bass /4 C2", 4, "root, play, pulse, found `paly`"),
        ("play bass /4 ~ C2", 4, "`~` must follow a note"),
        ("play bass /4 C2 .\n~ C2", 5, "`~` must follow a note"),
        (&format!("play pad /4 C2{}", " ~".repeat(15)), 4, "at most 16 seconds"),
        ("order 1 2", 4, "expected a phrase from 1 to 1, found `2`"),
        ("order 1 1 1", 4, "cells in a track, found 3"),
        ("order 1\norder 1", 5, "only one `order`"),
        ("tempo 90", 4, "only one `tempo`"),
        ("chords /1 C", 4, "only one `chords`"),
    ] {
        let text = format!("{SONG_HEADER}{statement}");
        assert_error("camp.txt", &text, &format!("camp.txt:{line}: "), cause);
    }
    for (from, to, location, cause) in [
        ("120", "12", "camp.txt:1: ", "expected a tempo from 60 to 240 bpm, found `12`"),
        ("120", "120.5", "camp.txt:1: ", "without a fraction"),
        ("Am", "A7", "camp.txt:2: ", "expected a major or minor chord"),
        ("A4", ".", "camp.txt:3: ", "`tune` cannot start with a rest"),
        ("tempo 120", "", "camp.txt: ", "the song has no `tempo`"),
        ("tune", "play", "camp.txt: ", "the song has no `tune`"),
    ] {
        assert_error("camp.txt", &SONG_HEADER.replace(from, to), location, cause);
    }
}

#[test]
fn invalid_band_or_timbre_reports_file_line_and_cause() {
    let rests = " .".repeat(14);
    for (file_name, first_line, cause) in [
        ("band.txt", "songs self", "found `self`"),
        ("band.txt", "part pad C4:1", "expected 16 cells in a part, found 1"),
        ("band.txt", &format!("part pad C4:6 .{rests}"), "a level from 1 to 5, found `6`"),
        ("band.txt", &format!("part pad C4 .{rests}"), "expected NOTE:LEVEL"),
        ("band.txt", &format!("part pad C2:1 C7:1{rests}"), "at most 31 semitones"),
        ("band.txt", "songs a b c d e f g h i", "the limit is 8"),
        ("band.txt", "songs same same", "duplicate name `same`"),
        ("band.txt", "songs ../camp", "found `../camp`"),
        ("timbres.txt", "tuba+ 100", "an earlier row before `+`, found `tuba`"),
        ("timbres.txt", "tuba 100", "expected 10 numbers after `tuba`, found 1"),
        ("timbres.txt", "tuba nan 2 9 1 1 0 0 1 3 0", "found `nan`"),
        ("timbres.txt", "tuba 570Hz 2 9 1 1 0 0 1 3 0", "from 16 to 2000 ms, found `570Hz`"),
    ] {
        let text = format!("{first_line}\n{}", read_shipped_file(file_name).unwrap());
        assert_error(file_name, &text, &format!("{file_name}:1: "), cause);
    }
    let text = format!("songs absent\n{}", read_shipped_file("band.txt").unwrap());
    assert_error("band.txt", &text, "absent.txt: ", "os error");
}

#[test]
fn mutated_text_bakes_or_reports_an_existing_line() {
    let mut rng = Rng::with_seed(2);
    let mut error_count = 0;
    for _ in 0..800 {
        let file_name = rng.choice(["timbres.txt", "band.txt", "camp.txt", "forge.txt"]).unwrap();
        let mut characters: Vec<char> = read_shipped_file(file_name).unwrap().chars().collect();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..characters.len() - 8);
            let replacement = rng.choice("0 9-.,:/#|bmMé♯\n\0".chars().collect::<Vec<_>>());
            characters.splice(start..start + rng.usize(..8), replacement);
        }
        let text = String::from_iter(characters);
        let result = parse_with_file(file_name, &text).map(|score| score.to_rust());
        let Err(error) = result else { continue };
        error_count += 1;
        if error.file == Path::new(file_name) {
            assert!(error.line <= Some(text.lines().count()), "{error} is past the end of\n{text}");
        } else {
            // Other files refer to the names that these two define.
            let defines_names = ["band.txt", "timbres.txt"].contains(&file_name);
            assert!(defines_names, "expected an error in {file_name}, found {error}");
        }
    }
    assert!((40..760).contains(&error_count), "expected 40..760 errors, found {error_count}");
}
