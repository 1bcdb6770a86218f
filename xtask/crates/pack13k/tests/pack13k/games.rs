//! `pack13k pack DIRECTORY`. `tests/browser/pack13k.test.js` checks how the pages behave.

use crate::harness::{Directory, assert_contains, run_page};
use fastrand::Rng;
use std::fs;

const PAGE: &[u8] = b"<!doctype html><link rel=stylesheet href=a.css><script src=js/a.js></script>";

fn create_game(extra_files: &[(&str, &[u8])]) -> Directory {
    let files = [
        ("dist/index.html", PAGE),
        ("dist/a.css", b"p{color:red}"),
        ("dist/js/a.js", b"fetch('level.zip')"),
        ("dist/level.zip", b"level"),
    ];
    Directory::with_files(&[&files, extra_files].concat())
}

/// Returns the HTML that the page of game.zip writes.
fn unpack_document(directory: &Directory) -> String {
    let page = directory.run_program("unzip", "-p game.zip index.html");
    let script = &page[page.find("<script>").unwrap()..];
    run_page("globalThis.document = { write: console.log }", script)
}

#[test]
fn zip_holds_page_and_only_files_that_game_can_load() {
    let directory = create_game(&[
        ("dist/art/hé ro.png", &[7; 300]),
        ("dist/empty", b""),
        ("dist/.DS_Store", b"hidden"),
        ("dist/node_modules/b.js", b"b"),
        ("dist/js/a.js.map", b"{}"),
        ("dist/previous.zip", b"PK"),
    ]);
    let mut zips = Vec::new();
    for path in ["dist", "dist/", "dist/index.html"] {
        directory.assert_success(&format!("pack {path}"));
        zips.push(fs::read(directory.join("game.zip")).unwrap());
    }
    assert!(zips.iter().all(|zip| *zip == zips[0]), "expected the same zip from each path");
    directory.run_program("unzip", "-t game.zip");
    let names = directory.run_program("unzip", "-Z1 game.zip");
    let names: Vec<_> = names.lines().map(|name| name.split('/').next().unwrap()).collect();
    assert_eq!(names, ["index.html", "art", "empty", "level.zip"], "the entries of the zip");
    assert_eq!(
        directory.run_program("unzip", "-p game.zip art/*").as_bytes(),
        [7; 300],
        "the image"
    );
    let html = unpack_document(&directory);
    assert_contains(&html, "<style>p{color:red}</style><script>fetch('level.zip')</script>");
}

#[test]
fn page_saved_on_windows_reads_like_clean_one() {
    let page = "\u{feff}\r\n<!DOCTYPE HTML>\r\n<SCRIPT\tTYPE=' Module ' SRC='.\\js\\a.js?v=1'>\r\n</SCRIPT>";
    let script = "\u{feff}// comment\r\nawait f(1)\r\n\r\n\tf(2)\r\n";
    let directory =
        create_game(&[("dist/index.html", page.as_bytes()), ("dist/js/a.js", script.as_bytes())]);
    directory.assert_success("pack dist");
    assert_contains(&unpack_document(&directory), ">await f(1);f(2)</script>");
}

#[test]
fn file_that_cannot_be_inlined_stays_with_warning() {
    for (file, contents, cause) in [
        ("dist/sw.js", "cache.addAll(['js/a.js'])", "\"js/a.js\" is not packed: something else"),
        ("dist/js/a.js", "import(path)", "\"js/a.js\" is not packed: it computes imports"),
        ("dist/a.css", "p{content:'</style>'}", "\"a.css\" is not packed: it contains </style"),
    ] {
        let directory = create_game(&[(file, contents.as_bytes())]);
        let output = directory.run_pack13k("pack dist");
        assert_contains(&output.stderr, cause);
        let name = cause.split('"').nth(1).unwrap();
        assert_contains(&directory.run_program("unzip", "-Z1 game.zip"), name);
        assert_contains(&unpack_document(&directory), &format!("={name}>"));
    }
}

#[test]
fn page_that_would_not_run_is_refused_with_file_line_and_cause() {
    let long_script = "x=1;".repeat(40_000);
    for (file, contents, expected) in [
        ("js/a.js", "f()\nlet x = ;", "js/a.js:2:9: Unexpected token"),
        ("js/a.js", "let x\nlet x", "js/a.js:2:5: Identifier `x` has already been declared"),
        ("js/a.js", "\n/(/", "js/a.js:2:"),
        ("js/a.js", "\n\nexport {}", "js/a.js:3:1: "),
        ("js/a.js", &long_script, "js/a.js:1:1: the script is over the limit of 128 KiB"),
        ("index.html", "<p>\n<script>\nf(</script>", "index.html:3:3: "),
        ("index.html", "\n<script src=b.js></script>", "index.html:2:1: \"b.js\" is not in"),
        ("index.html", "<link rel=stylesheet href=../a.css>", "\"../a.css\" is not in"),
        ("index.html", "\n<script>f()", "index.html:2:1: the script has no </script>"),
        ("index.html", "<base href=js/>", "index.html:1:1: <base href> is not supported"),
        ("index.html", "<meta http-equiv=Content-Security-Policy>", "index.html:1:1: a Content"),
    ] {
        let directory = create_game(&[(&format!("dist/{file}"), contents.as_bytes())]);
        assert_contains(&directory.assert_failure("pack dist"), expected);
        assert!(!directory.join("game.zip").exists(), "expected no zip after: {expected}");
    }
    let directory = create_game(&[("dist/video", &vec![0; 4 << 20])]);
    assert_contains(
        &directory.assert_failure("pack dist"),
        "dist/.: the directory is over the limit",
    );
    assert_contains(&directory.assert_failure("pack dist/js"), "cannot read dist/js/index.html");
    assert_contains(&directory.assert_failure("pack dist/a.css"), "a directory or an .html file");
}

#[test]
fn html_output_is_page_with_its_files_beside_it() {
    let directory = create_game(&[]);
    directory.assert_success("pack dist");
    // The second run finds the copies of the first.
    directory.assert_success("pack dist --output out/page.HTML");
    directory.assert_success("pack dist --output out/page.HTML");
    let page = fs::read_to_string(directory.join("out/page.HTML")).unwrap();
    assert_eq!(page, directory.run_program("unzip", "-p game.zip index.html"), "the page");
    assert_eq!(fs::read(directory.join("out/level.zip")).unwrap(), b"level", "the copy");

    fs::write(directory.join("out/level.zip"), "other").unwrap();
    let error = directory.assert_failure("pack dist --output out/page.html");
    assert_contains(&error, "out/level.zip would be replaced");
}

#[test]
fn output_that_is_or_will_be_input_is_refused() {
    let module = wat::parse_str("(module)").unwrap();
    let directory = create_game(&[("g.wasm", &module), ("s.js", b"f()"), ("s.js.map", b"{}")]);
    let baseline = directory.assert_success("size --wasm g.wasm --json");
    fs::write(directory.join("before.json"), baseline).unwrap();
    directory.run_program("ln", "-s . link");
    let get_checksums = || directory.run_program("find", ". -type f -exec cksum {} +");
    let checksums = get_checksums();
    for arguments in [
        "size --wasm g.wasm --html g.wasm",
        "size --script s.js --html s.js.map",
        "size --script s.js --baseline before.json --html ./before.json",
        "size --script s.js --html pack13k.json",
        "size dist --html dist/map.html",
        "pack --script s.js -o nodir/../s.js",
        "pack --script s.js -o link/s.js",
        "pack --script link/s.js -o S.JS",
        "pack --script s.js --trials 1 --settings new.json -o nodir/../new.json",
        "pack --script s.js --trials 1 --settings s.js.map",
        "pack dist -o dist/index.html",
        "pack dist -o dist/js/a.js",
        "pack dist -o link/dist/level.zip",
        "pack dist -o dist/new/page.html",
    ] {
        let error = directory.assert_failure(arguments);
        let is_expected = error.contains("both an input and") || error.contains("would pack it");
        assert!(is_expected, "expected `{arguments}` to refuse its output, got: {error}");
        assert_eq!(get_checksums(), checksums, "the files after `{arguments}`");
    }
}

#[test]
fn zip_and_settings_in_game_directory_are_not_packed() {
    let directory = create_game(&[]);
    let arguments = "pack dist --settings dist/tuned.json --trials 1 -o dist/game.zip";
    directory.assert_success(arguments);
    directory.assert_success(arguments);
    let names = directory.run_program("unzip", "-Z1 dist/game.zip");
    assert_eq!(names, "index.html\nlevel.zip\n", "the entries of the zip");
}

#[test]
fn random_markup_is_packed_or_refused_by_name() {
    const PIECES: &str = "<!doctype html>|<html lang=é>|<head id=h>|<!--|-->|<svg>|</svg>|<p |>|\
        <script>f(1)</script>|<script|</script>|<script defer src=js/a.js></script>| |\r\n|&amp;|\
        <link rel=stylesheet href=a.css>|<template>|<title>|é|\"|\0|<?x?>";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut random = Rng::with_seed(24);
    for _ in 0..40 {
        let page: String =
            (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let output = create_game(&[("dist/index.html", page.as_bytes())]).run_pack13k("size dist");
        assert!(
            output.exit_code == Some(0) || output.stderr.contains("error: dist/index.html:"),
            "expected a report or an error with a line for {page:?}, got: {}",
            output.stderr
        );
    }
}
