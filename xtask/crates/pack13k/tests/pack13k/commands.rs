//! `pack13k pack`, and the input handling that it shares with `pack13k size`.

use crate::harness::{Directory, assert_contains, get_binary_path, run_page};
use pack13k::ModelConfig;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const SCRIPT: &[u8] = b"console.log(new WebAssembly.Instance(\
    new WebAssembly.Module(new Uint8Array(a))).exports.add(6, 7))";

fn create_module() -> Vec<u8> {
    let function =
        "(func (export \"add\") (param i32 i32) (result i32) local.get 0 local.get 1 i32.add)";
    wat::parse_str(format!("(module {function})")).unwrap()
}

fn run_zip(directory: &Directory, prelude: &str) -> String {
    run_page(prelude, &directory.run_program("unzip", "-p game.zip index.html"))
}

#[test]
fn zip_runs_module_and_script() {
    let directory = Directory::with_files(&[("game.wasm", &create_module()), ("shell.js", SCRIPT)]);
    let output = directory.run_pack13k("pack --wasm game.wasm --script shell.js --output game.zip");
    assert_contains(&output.stdout, "bytes of 13312");
    assert_eq!(run_zip(&directory, ""), "13\n");
}

#[test]
fn either_input_may_be_omitted_but_not_both() {
    let script = "\u{feff}console.log('Grüße');\r\n".as_bytes();
    let directory = Directory::with_files(&[("game.wasm", &create_module()), ("shell.js", script)]);
    directory.run_pack13k("pack --script shell.js --output game.zip");
    assert_eq!(run_zip(&directory, ""), "Grüße\n");
    directory.run_pack13k("pack --wasm game.wasm --output game.zip");
    let length = run_zip(&directory, "setTimeout(() => console.log(a.length))");
    assert_eq!(length, format!("{}\n", create_module().len()));
    assert_eq!(directory.run_pack13k("pack --output game.zip").exit_code, Some(2));
}

#[test]
fn failure_leaves_existing_files_unchanged() {
    let directory = Directory::with_files(&[("shell.js", SCRIPT), ("game.zip", b"previous")]);
    let over = directory.run_pack13k("pack --script shell.js --output game.zip --limit 0.5k");
    assert_eq!(over.exit_code, Some(3));
    assert_contains(&over.stderr, "bytes of 512");
    assert_contains(&over.stderr, "The existing game.zip is STALE");
    assert_eq!(fs::read(directory.join("game.zip")).unwrap(), b"previous");
    let overwrite = directory.run_pack13k("pack --script shell.js --output ./shell.js");
    assert_contains(&overwrite.stderr, "is both an input and the output");
    assert_eq!(fs::read(directory.join("shell.js")).unwrap(), SCRIPT);
}

#[test]
fn invalid_input_is_refused_with_file_and_cause() {
    let module = create_module();
    let long_data = format!("(module (data \"{}\"))", "x".repeat(140_000));
    let settings = serde_json::to_string_pretty(&ModelConfig::default()).unwrap();
    let edit_settings = |new| settings.replacen("\"word\"", new, 1).into_bytes();
    for (option, contents, cause) in [
        ("--wasm", Vec::new(), "not WebAssembly"),
        ("--wasm", b"<!doctype html>".into(), "not WebAssembly"),
        ("--wasm", module[..module.len() - 1].into(), "truncated or invalid"),
        ("--wasm", [&module[..], &[0; 4 << 20]].concat(), "limit of 4 MiB"),
        ("--wasm", wat::parse_str(long_data).unwrap(), "the limit is 131072"),
        ("--script", vec![b';'; (128 << 10) + 1], "limit of 128 KiB"),
        ("--script", b"one\ntwo \xe9".into(), ":2: the text is not UTF-8"),
        (
            "--script=empty.js --settings",
            edit_settings("\"bite\""),
            "unknown feature `bite` at line",
        ),
        (
            "--script=empty.js --settings",
            edit_settings("\"opcode\""),
            "script has no feature `opcode`",
        ),
        ("--script=empty.js --settings", edit_settings("\"byte-199\""), "is not 0 to 128"),
    ] {
        let directory = Directory::with_files(&[("theirs", &contents), ("empty.js", b"")]);
        let output = directory.run_pack13k(&format!("pack {option} theirs --output game.zip"));
        assert_eq!(output.exit_code, Some(1), "{cause}");
        assert_contains(&output.stderr, "theirs");
        assert_contains(&output.stderr, cause);
        assert!(!directory.join("game.zip").exists(), "expected no zip after: {cause}");
    }
}

#[test]
fn tuning_saves_settings_that_later_runs_reproduce() {
    let directory = Directory::with_files(&[("game.wasm", &create_module()), ("shell.js", SCRIPT)]);
    // These settings are so poor that almost any change improves them.
    let mut config = ModelConfig::default();
    config.script.contexts = vec!["byte-40".to_owned().try_into().unwrap(); 3];
    directory.write_file("pack13k.json", &serde_json::to_vec(&config).unwrap());
    let pack_with = |options: &str| {
        directory
            .run_pack13k(&format!("pack --wasm game.wasm --script shell.js -o game.zip{options}"));
        fs::read(directory.join("game.zip")).unwrap()
    };
    let (untuned, tuned) = (pack_with(""), pack_with(" --tune 3"));
    assert!(tuned.len() < untuned.len(), "expected under {}, got {}", untuned.len(), tuned.len());
    assert!(pack_with("") == tuned, "expected pack13k.json to reproduce the tuned zip");
    assert_eq!(run_zip(&directory, ""), "13\n");
}

#[test]
fn manual_example_works() {
    let crate_directory =
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets this"));
    let manual = fs::read_to_string(crate_directory.join("../../../docs/pack13k.md")).unwrap();
    let example =
        manual.split_once("a lone script\n\n```sh\n").unwrap().1.split("```").next().unwrap();
    let binary_directory = get_binary_path().parent().unwrap().display().to_string();
    let search_path = format!("{binary_directory}:{}", env::var("PATH").unwrap());
    let directory = Directory::with_files(&[]);
    let output =
        directory.run_command(Command::new("sh").args(["-ec", example]).env("PATH", search_path));
    assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
    assert_contains(&output.stdout, "  add\n");
    assert_eq!(run_zip(&directory, "globalThis.document = { write: console.log }"), "13\n");
}
