//! The replay file: round trips, error reporting and seeking.

use bytemuck::Zeroable;
use fastrand::Rng;
use std::io::{Cursor, ErrorKind};
use std::path::Path;
use std::{fs, process};
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::{
    BUILD_ID, CHECKSUM_INTERVAL, InitialState, MAX_FILE_BYTES, Mismatch, ParseError,
    ParseErrorKind, Playback, Recorder, Replay,
};
use thirteen_below::input::{Button, Input};
use thirteen_below::point::Point;
use thirteen_below::sim::{Game, Save, hash_word};

/// The number of lines before the first `play` line.
const HEADER_LINE_COUNT: usize = 5;

struct Recording {
    initial_state: InitialState,
    inputs: Vec<Input>,
    /// The game's checksum before the first tick, and after each.
    checksums: Vec<u32>,
    /// The file's contents without and with a call to `Recorder::finish`.
    unfinished_text: String,
    text: String,
}

fn record_game(
    seed: u32,
    tick_count: usize,
    mut next_input: impl FnMut(&Game) -> Input,
) -> Recording {
    let mut save = Save { banked_gold: (seed >> 8) as i32, ..Save::zeroed() };
    save.update_checksum();
    let initial_state = InitialState { seed, save };
    let mut game: Box<Game> = bytemuck::zeroed_box();
    initial_state.apply_to(&mut game);
    let (mut inputs, mut checksums, mut unfinished_text) =
        (Vec::new(), vec![game.get_checksum()], Vec::new());
    let mut recorder = Recorder::new(Cursor::new(Vec::new()), &initial_state).unwrap();
    let mut unfinished_recorder =
        Recorder::new(Cursor::new(&mut unfinished_text), &initial_state).unwrap();
    for _ in 0..tick_count {
        let input = next_input(&game);
        game.update(input);
        recorder.record_tick(input, &game).unwrap();
        unfinished_recorder.record_tick(input, &game).unwrap();
        inputs.push(input);
        checksums.push(game.get_checksum());
    }
    let text = String::from_utf8(recorder.finish(&game).unwrap().into_inner()).unwrap();
    Recording {
        initial_state,
        inputs,
        checksums,
        unfinished_text: String::from_utf8(unfinished_text).unwrap(),
        text,
    }
}

fn record_bot(tick_count: usize) -> Recording {
    let mut bot = Bot::default();
    record_game(7, tick_count, |game| bot.next_input(game))
}

/// Records random inputs, each held for a random number of ticks.
fn record_random_inputs(seed: u64, tick_count: usize) -> Recording {
    let mut random = Rng::with_seed(seed);
    let mut input = Input::default();
    record_game(random.u32(..), tick_count, |_| {
        if random.usize(..8) == 0 {
            let buttons = [Button::Confirm, Button::Tap, Button::Pause, Button::Suspend];
            let button = buttons.get(random.usize(..12)).copied().unwrap_or_default();
            let mut sample_coordinate = || random.i32(-16_000..=16_000) >> random.u32(0..12);
            let tap_y = if button == Button::Tap { sample_coordinate() } else { 0 };
            let [steer, partner] =
                [(); 2].map(|()| Point::new(sample_coordinate(), sample_coordinate()));
            input = Input {
                steer,
                partner_steer: partner * random.i32(0..2),
                button,
                tap_y,
                action_mask: random.i32(0..4),
                latency_ticks: random.i32(0..16),
            };
        }
        input
    })
}

fn parse_replay(text: &str) -> Result<Replay, ParseError> {
    Replay::parse(text.as_bytes())
}

fn start_playback(replay: Replay) -> (Playback, Box<Game>) {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    (Playback::new(replay, &mut game), game)
}

/// Recomputes the line hashes of an edited replay, as `docs/lab.md` specifies.
fn rehash_lines(text: &str) -> String {
    let mut hash = 0_i32;
    let rehash_line = |line: &str| match line.split_once('#') {
        Some((tokens, _)) => {
            tokens.bytes().for_each(|byte| hash = hash_word(hash.rotate_left(5) ^ i32::from(byte)));
            format!("{tokens}#{hash:08x}\n")
        }
        None => format!("{line}\n"),
    };
    text.lines().map(rehash_line).collect()
}

#[test]
fn random_inputs_round_trip_and_replay_to_the_same_checksum() {
    for (seed, tick_count) in [0, 1, 59, 60, 61, 120, 333, 700, 701, 702].into_iter().enumerate() {
        let recording = record_random_inputs(seed as u64, tick_count);
        let replay = parse_replay(&recording.text).unwrap();
        assert_eq!(replay.initial_state, recording.initial_state, "the initial state");
        assert!(replay.finished, "expected a finished replay, got an unfinished one");
        assert_eq!(replay.inputs, recording.inputs, "the inputs");
        let (mut playback, mut game) = start_playback(replay);
        assert_eq!(playback.seek_to(&mut game, usize::MAX), Ok(()), "the playback");
        assert_eq!(playback.get_tick(), tick_count, "the last tick");
        assert_eq!(game.get_checksum(), recording.checksums[tick_count], "the last checksum");
    }
}

#[test]
fn bom_crlf_case_and_whitespace_are_ignored() {
    let text = record_random_inputs(1, 200).text;
    let edited =
        format!("\u{feff}{}", text.to_uppercase().replace(' ', " \t").replace('\n', " \r\n\r\n"));
    assert_eq!(parse_replay(&edited).unwrap(), parse_replay(&text).unwrap(), "edited");
    assert_eq!(parse_replay(text.trim_end()).unwrap(), parse_replay(&text).unwrap(), "trimmed");
}

#[test]
fn truncation_at_any_byte_is_reported_as_truncated() {
    let text = record_random_inputs(2, 200).text;
    for length in 0..text.trim_end().len() {
        let line = text[..length].lines().count().max(1);
        let expected = ParseError { line, kind: ParseErrorKind::Truncated };
        assert_eq!(parse_replay(&text[..length]), Err(expected), "the first {length} bytes");
    }
}

#[test]
fn unfinished_recording_plays_to_its_last_complete_second() {
    let Recording { unfinished_text, inputs, checksums, .. } = record_random_inputs(3, 200);
    // A crash can interrupt a write.
    for length in unfinished_text.find("\nplay").unwrap()..=unfinished_text.len() {
        let replay = parse_replay(&unfinished_text[..length]).unwrap();
        let complete_line_count =
            unfinished_text[..unfinished_text.len().min(length + 1)].matches('\n').count();
        let tick_count = (complete_line_count - HEADER_LINE_COUNT) * CHECKSUM_INTERVAL;
        assert_eq!(replay.inputs, inputs[..tick_count], "the inputs in {length} bytes");
        assert!(!replay.finished, "expected an unfinished replay, got a finished one");
    }
    let (mut playback, mut game) = start_playback(parse_replay(&unfinished_text).unwrap());
    assert_eq!(playback.seek_to(&mut game, usize::MAX), Ok(()), "the playback");
    assert_eq!(game.get_checksum(), checksums[3 * CHECKSUM_INTERVAL], "the last checksum");
}

#[test]
fn changed_byte_is_reported_as_corrupt_at_its_line() {
    let mut random = Rng::with_seed(4);
    let Recording { text, unfinished_text, .. } = record_random_inputs(4, 200);
    for text in [text, unfinished_text] {
        for _ in 0..2000 {
            let index = random.usize(text.find("build").unwrap()..text.len() - 1);
            let mut bytes = text.clone().into_bytes();
            bytes[index] = random.u8(..);
            let is_blank = |byte: u8| char::from(byte).is_whitespace();
            let old = text.as_bytes()[index];
            if !(bytes[index].eq_ignore_ascii_case(&old) || is_blank(old) && is_blank(bytes[index]))
            {
                let line = text[..index].matches('\n').count() + 1;
                let error = Replay::parse(&bytes).unwrap_err();
                // A line break at the start of a line inserts a blank line before the corrupt one.
                let line_offset = usize::from(bytes[index] == b'\n' && bytes[index - 1] == b'\n');
                let expected =
                    ParseError { line: line + line_offset, kind: ParseErrorKind::Corrupt };
                assert_eq!(error, expected, "after a change of byte {index}");
            }
        }
    }
}

#[test]
fn missing_duplicated_or_reordered_line_is_reported_as_corrupt() {
    let text = record_random_inputs(5, 400).text;
    let edits: [fn(&mut Vec<&str>); 3] = [
        |lines| _ = lines.remove(HEADER_LINE_COUNT + 1),
        |lines| lines.insert(HEADER_LINE_COUNT + 1, lines[HEADER_LINE_COUNT]),
        |lines| lines.swap(HEADER_LINE_COUNT + 1, HEADER_LINE_COUNT + 2),
    ];
    for edit in edits {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        edit(&mut lines);
        let expected = ParseError { line: HEADER_LINE_COUNT + 2, kind: ParseErrorKind::Corrupt };
        assert_eq!(parse_replay(&lines.concat()), Err(expected), "the edited replay");
    }
}

#[test]
fn invalid_values_with_a_valid_hash_are_reported_as_corrupt() {
    let text = record_game(1, 61, |_| Input::default()).text;
    assert_eq!(rehash_lines(&text), text, "the rehashed text");
    for (original, replacement) in [
        ("ticks 0000000061", "ticks 60"),
        ("seed 1", "seed -1"),
        ("save ", "save 0 "),
        ("0,0*60", "0,0*59"),
        ("0,0*60", "0,0*60 0,0"),
        ("0,0*60", "0,0*99999999999"),
        ("0,0*60", "99999,0*60"),
        ("0,0*60", "0,0:jump*60"),
        (" =", " =g"),
    ] {
        let error =
            parse_replay(&rehash_lines(&text.replacen(original, replacement, 1))).unwrap_err();
        assert_eq!(error.kind, ParseErrorKind::Corrupt, "{replacement}");
    }
}

#[test]
fn other_build_error_names_both_build_ids() {
    let text = rehash_lines(&record_bot(10).text.replace(BUILD_ID, "0.0.9+0badcafe"));
    let expected =
        format!("line 3: recorded by another build, 0.0.9+0badcafe, and this is {BUILD_ID}");
    assert_eq!(parse_replay(&text).unwrap_err().to_string(), expected, "the error");
}

#[test]
fn random_bytes_are_not_a_replay() {
    let mut random = Rng::with_seed(6);
    for _ in 0..200 {
        let bytes: Vec<_> = (0..random.usize(20..500)).map(|_| random.u8(..)).collect();
        assert_eq!(
            Replay::parse(&bytes).unwrap_err().kind,
            ParseErrorKind::NotAReplay,
            "{bytes:?}"
        );
    }
}

#[test]
fn existing_file_is_not_overwritten_and_errors_name_its_path() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.replay", process::id()));
    fs::write(&path, "existing contents\n").unwrap();
    let error = Recorder::create(&path, &record_bot(0).initial_state).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::AlreadyExists, "the error");
    assert_eq!(fs::read_to_string(&path).unwrap(), "existing contents\n", "the file");

    let assert_error = |cause: &str| {
        let actual = Replay::open(&path).unwrap_err().to_string();
        assert_eq!(actual, format!("{}: {cause}", path.display()), "the error");
    };
    assert_error("line 1: not a replay: expected `thirteen-below replay`");
    fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_error("the file exceeds the limit of 128 MiB");
    fs::remove_file(&path).unwrap();
}

#[test]
fn diverging_game_stops_at_the_next_checksum() {
    let recording = record_bot(600);
    let mut replay = parse_replay(&recording.text).unwrap();
    replay.inputs[250].button = Button::Pause;
    let (mut playback, mut game) = start_playback(replay);
    let mismatch = playback.seek_to(&mut game, usize::MAX).unwrap_err();
    let recorded = recording.checksums[300];
    assert_eq!(mismatch, Mismatch { tick: 300, recorded, found: game.get_checksum() }, "mismatch");
}

#[test]
fn seeking_in_either_direction_restores_the_recorded_state() {
    let recording = record_bot(2400);
    let (mut playback, mut game) = start_playback(parse_replay(&recording.text).unwrap());
    let mut random = Rng::with_seed(8);
    let boundary_ticks = [0, 600, 599, 600, 601, 0, 2400, 2399, 1200];
    for tick in boundary_ticks.into_iter().chain((0..20).map(|_| random.usize(..=2400))) {
        assert_eq!(playback.seek_to(&mut game, tick), Ok(()), "seeking to tick {tick}");
        assert_eq!(game.get_checksum(), recording.checksums[tick], "at tick {tick}");
    }
}
