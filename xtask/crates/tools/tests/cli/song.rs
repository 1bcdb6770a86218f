//! `song`.

use crate::{assert_fails_with, parse_report, run_tool};
use std::fs::File;
use std::io::BufReader;
use thirteen_below::audio::Song;

#[test]
fn without_a_name_lists_one_song_per_line() {
    let output = run_tool(".", "song");
    let lines = Song::ALL.map(|song| format!("{song:?}\n").to_lowercase());
    assert_eq!(String::from_utf8_lossy(&output.stdout), lines.concat(), "list of songs");
}

#[test]
fn writes_a_wav_that_matches_the_report_and_a_piano_roll() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_tool(
        &directory,
        "song Camp --bars 3 --rate 44100 --band bell:2 --out a.wav --roll a.png --json",
    );
    let report = parse_report(&output);

    let mut wav = hound::WavReader::open(directory.path().join("a.wav")).unwrap();
    assert_eq!(wav.spec().sample_rate, 44_100, "sample rate of the WAV file");
    // Three bars of four beats, and two seconds of decay.
    let expected = 12.0 * 60.0 / report["tempo"].as_f64().unwrap() + 2.0;
    let seconds = f64::from(wav.duration()) / 44_100.0;
    assert!((seconds - expected).abs() < 0.02, "expected {expected} s, got {seconds} s");
    let peak = wav.samples::<i16>().map(|sample| sample.unwrap().abs()).max().unwrap();
    let peak_db = 20.0 * (f64::from(peak) / 32_767.0).log10();
    assert!(
        peak_db > -20.0 && (peak_db - report["peak_db"].as_f64().unwrap()).abs() < 0.01,
        "expected a peak above -20 dB that matches {report}, got {peak_db}"
    );

    let mix = &report["mix"];
    let figures = [
        "/contribution_db/bell",
        "/band_over_backing_db",
        "/beat_contrast_db",
        "/brightness_percent",
    ];
    for figure in figures {
        let value = mix.pointer(figure).and_then(|value| value.as_f64());
        assert!(value.is_some(), "expected a number at {figure}, got {mix}");
    }

    let roll =
        png::Decoder::new(BufReader::new(File::open(directory.path().join("a.png")).unwrap()));
    let (width, min_width) = (roll.read_info().unwrap().info().width, 3 * 16 * 7);
    assert!(width > min_width, "expected a piano roll wider than {min_width} pixels, got {width}");
}

#[test]
fn invalid_argument_is_reported_and_writes_nothing() {
    for (arguments, expected) in [
        ("waltz --out a.wav", "no song is called `waltz`; choose from camp, graves"),
        (
            "deep --out a.wav --band tuba:1",
            "no instrument is called `tuba`; choose from lute, drum",
        ),
        ("deep --out a.wav --band lute:7", "the level in `lute:7` must be from 1 to 6"),
        ("deep --out a.wav --effects boom", "no effect is called `boom`"),
        ("deep --out missing/a.wav --bars 1", "cannot write missing/a.wav"),
    ] {
        let directory = tempfile::tempdir().unwrap();
        assert_fails_with(&run_tool(&directory, &format!("song {arguments}")), expected);
        assert_eq!(
            directory.path().read_dir().unwrap().count(),
            0,
            "files written by `{arguments}`"
        );
    }
}
