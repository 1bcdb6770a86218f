//! A page gives its script exactly what was packed.

use crate::harness::{assert_contains, run_page};
use fastrand::Rng;
use pack13k::{Context, Input, MAX_INPUT_LENGTH, ModelConfig, SectionKind, Term, pack, zip};
use std::collections::BTreeSet;
use std::path::Path;
use xshell::Shell;

const PRINT_MODULE: &str = "console.log(JSON.stringify(globalThis.a??[]))";

fn pack_page(input: &Input) -> String {
    pack(input, &ModelConfig::default()).unwrap().html
}

#[track_caller]
fn assert_module_round_trips(prelude: &str, input: Input) {
    let html = pack_page(&Input { script: PRINT_MODULE.into(), ..input.clone() });
    assert_prints_module(&run_page(prelude, &html), &input.module, "the default settings");
}

#[track_caller]
fn assert_prints_module(output: &str, module: &[u8], case: &str) {
    let unpacked: Vec<u8> = serde_json::from_str(output).unwrap();
    let difference = unpacked.iter().zip(module).position(|(found, expected)| found != expected);
    let (found, expected) = ((unpacked.len(), difference), (module.len(), None));
    assert_eq!(found, expected, "length and first difference with {case}");
}

/// Returns noise, runs and repetitions.
fn generate_bytes(random: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..random.usize(..8) {
        let (length, max_value) = (random.usize(..120), random.u8(..));
        match random.u8(..3) {
            0 => bytes.extend((0..length).map(|_| random.u8(..=max_value))),
            1 => bytes.extend(vec![max_value; length]),
            _ => bytes.extend_from_within(random.usize(..=bytes.len())..),
        }
    }
    bytes
}

/// Returns a module whose sections are well-formed, and whose code and data are arbitrary.
fn generate_module(random: &mut Rng) -> Vec<u8> {
    let mut code = wasm_encoder::CodeSection::new();
    let mut functions = wasm_encoder::FunctionSection::new();
    for _ in 0..random.usize(..4) {
        code.raw(&generate_bytes(random));
        functions.function(random.u32(..3));
    }
    let mut data = wasm_encoder::DataSection::new();
    data.passive(generate_bytes(random));
    let mut module = wasm_encoder::Module::new();
    module.section(&functions).section(&code).section(&data);
    module.finish()
}

#[test]
fn arbitrary_bytes_round_trip_through_every_kind_of_section() {
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let module = if seed % 4 == 0 { generate_bytes } else { generate_module }(&mut random);
        let pixels =
            random.usize(..=module.len())..random.usize(module.len() / 2..=module.len() + 9);
        assert_module_round_trips("", Input { module, pixels, ..Input::default() });
    }
}

#[test]
fn empty_and_truncated_modules_round_trip() {
    for module in [&b""[..], b"\0", b"\0asm\x01\0\0\0\x0a\x7f truncated"] {
        assert_module_round_trips("", Input { module: module.into(), ..Input::default() });
    }
}

fn create_module_with_calls(body_lengths: std::ops::Range<usize>) -> Vec<u8> {
    let create_function = |length: usize| {
        let (nops, callee) = ("nop ".repeat(length), length % 9);
        format!("(func (param i32) (result i32) {nops} (call {callee} (local.get 0)))")
    };
    let import = r#"(import "env" "f" (func (param i32) (result i32)))"#;
    wat::parse_str(format!(
        "(module {import} {})",
        String::from_iter(body_lengths.map(create_function))
    ))
    .unwrap()
}

#[test]
fn function_sizes_are_restored() {
    for body_lengths in [100..160, 130..160] {
        let module = create_module_with_calls(body_lengths);
        assert_module_round_trips("", Input { module, ..Input::default() });
    }
}

/// Each feature must agree between the encoder and the page, also without the others' code.
#[test]
fn every_feature_round_trips() {
    let mut random = Rng::with_seed(13);
    let mut module = create_module_with_calls(0..30);
    let mut data = wasm_encoder::DataSection::new();
    data.passive(*b"Some data, some more data, and still more DATA: 1 2 3 1 2 3 1 2 3");
    wasm_encoder::Section::append_to(&data, &mut module);
    let comment = &include_str!("../../js/unpacker.js")[2000..4000];
    let script = format!("{PRINT_MODULE}//{}", comment.replace(['\n', '\r'], "\0"));
    for round in 0..SectionKind::Code.get_features().len() {
        let mut config = ModelConfig::default();
        config.selector_count = random.usize(3..=6);
        for kind in SectionKind::ALL {
            let feature = kind.get_features()[round % kind.get_features().len()];
            let create_context = |distance| Context(vec![Term { distance, feature }]);
            config[kind].contexts = (0..6).map(create_context).collect();
        }
        let input = Input {
            module: module.clone(),
            pixels: module.len() - 40..module.len() - 10,
            script: script.clone(),
            script_globals: random.bool().then(BTreeSet::new),
            ..Input::default()
        };
        let html = pack(&input, &config).unwrap().html;
        assert_prints_module(&run_page("", &html), &module, &format!("{config:?}"));
    }
}

#[test]
fn page_unpacks_after_minifiers() {
    let crate_directory = std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets this");
    let minify_path = Path::new(&crate_directory).join("tests/pack13k/minify.js");
    for script_globals in [None, Some(BTreeSet::new())] {
        let (module, script) = (create_module_with_calls(0..30), PRINT_MODULE.into());
        let input = Input { module, script, script_globals, ..Input::default() };
        let (shell, html) = (Shell::new().unwrap(), pack_page(&input));
        let output = shell.cmd("node").arg(&minify_path).stdin(&html).read().unwrap();
        let pages: [(String, String); 5] = serde_json::from_str(&output).unwrap();
        for (minifier, page) in pages {
            assert_prints_module(&run_page("", &page), &input.module, &minifier);
        }
    }
}

#[test]
fn unpacker_leaves_no_global_but_module() {
    let prelude = "const known = new Set(Object.keys(globalThis)); globalThis.known = known";
    let script =
        "var own; console.log(Object.keys(globalThis).filter(key => !known.has(key)).sort())";
    for (module, expected) in [
        (Vec::new(), "[ 'known', 'own' ]\n"),
        (create_module_with_calls(0..30), "[ 'a', 'known', 'own' ]\n"),
    ] {
        let html = pack_page(&Input { module, script: script.into(), ..Input::default() });
        assert_eq!(run_page(prelude, &html), expected, "the page's global variables");
    }
}

#[test]
fn page_tolerates_rounding_differences_in_exp() {
    for error in ["2 ** -51", "-(2 ** -51)"] {
        // The language specifies that exp(0) is exactly 1.
        let prelude =
            format!("const {{ exp }} = Math; Math.exp = (x) => x ? exp(x) * (1 + {error}) : 1");
        let module = include_bytes!("../../src/page.rs").into();
        assert_module_round_trips(&prelude, Input { module, ..Input::default() });
    }
}

#[test]
fn surprise_after_longest_run_round_trips() {
    for byte in [0, 255] {
        let mut module = vec![byte; MAX_INPUT_LENGTH - PRINT_MODULE.len()];
        *module.iter_mut().nth_back(1).unwrap() = !byte;
        assert_module_round_trips("", Input { module, ..Input::default() });
    }
}

#[test]
fn longest_random_input_round_trips() {
    let mut module = vec![0; MAX_INPUT_LENGTH - PRINT_MODULE.len()];
    Rng::with_seed(13).fill(&mut module);
    assert_module_round_trips("", Input { module, ..Input::default() });
}

#[test]
fn input_over_limit_is_refused() {
    let input = Input { module: vec![0; MAX_INPUT_LENGTH], script: ";".into(), ..Input::default() };
    let error = pack(&input, &ModelConfig::default()).err().expect("an error");
    assert_contains(&error.to_string(), "131073 bytes, but the limit is 131072");
}

#[test]
fn script_keeps_its_meaning() {
    for (script, expected) in [
        ("", ""),
        ("console.log(String.raw`é\\n😀\u{2028}</script><!--`)", "é\\n😀\u{2028}</script><!--\n"),
        ("console.log('a\0b'.length)\r\n// comment", "3\n"),
        ("'use strict';console.log((function(){return this})())", "undefined\n"),
        ("#!/bin/node\nconsole.log(1)", "1\n"),
        ("(console).log(a.length)", "3\n"),
    ] {
        let input = Input { module: vec![1, 2, 3], script: script.into(), ..Input::default() };
        assert_eq!(run_page("", &pack_page(&input)), expected, "{script}");
    }
}

#[test]
fn unpacker_avoids_names_that_script_uses() {
    let letters = ('b'..='z').chain('A'..='Z').map(String::from).collect::<Vec<_>>().join(",");
    for keyword in ["var", "let"] {
        let script = format!("{keyword} {letters};console.log(new Set([{letters}]))");
        let input = Input { module: create_module_with_calls(0..30), script, ..Input::default() };
        assert_eq!(run_page("", &pack_page(&input)), "Set(1) { undefined }\n", "{keyword}");
    }
}

#[test]
fn costs_account_for_zip_and_beat_deflate() {
    let script = include_str!("../../js/unpacker.js").repeat(2) + include_str!("../../src/page.rs");
    let input = Input { script: script.clone(), ..Input::default() };
    let package = pack(&input, &ModelConfig::default()).unwrap();
    let digit_count = package.html.split('`').nth(1).unwrap().len();
    let loader_cost = digit_count as f32 * 6.0 / 8.0 - package.costs.script.iter().sum::<f32>();
    assert!((0.0..12.0).contains(&loader_cost), "expected a tiny loader, got {loader_cost} bytes");
    let deflated_length = zip::create_archive(&[script.as_bytes()]).len();
    assert!(package.zip.len() < deflated_length, "{} >= {deflated_length}", package.zip.len());
}

#[test]
fn unpacker_avoids_declared_globals() {
    // An element's id is a global that the script never declares.
    let letters: Vec<_> = ('b'..='z').map(String::from).collect();
    let prelude: String =
        letters.iter().map(|name| format!("globalThis.{name}='element';")).collect();
    let input = Input {
        module: create_module_with_calls(0..30),
        script: format!("console.log(new Set([{}]))", letters.join(",")),
        script_globals: Some(letters.into_iter().collect()),
        ..Input::default()
    };
    assert_eq!(run_page(&prelude, &pack_page(&input)), "Set(1) { 'element' }\n");
}
