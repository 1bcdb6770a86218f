//! `pack13k size`.

use crate::harness::{Directory, assert_contains, get_binary_path};
use serde_json::Value;
use std::fs;
use std::process::{Command, Stdio};

const CART: &str = "#![no_std]
    #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
    #[inline(always)] fn look_up(index: usize) -> u8 { [3, 1, 4][index] }
    pub struct Dice(u32);
    mod doubling { impl super::Dice { #[inline(never)] pub fn twice(index: usize) -> u8 { super::look_up(index) * 2 } } }
    mod mixing { #[inline(never)] pub fn mix(x: u32) -> u32 { x.wrapping_mul(x) ^ 13 } }
    #[unsafe(no_mangle)] extern \"C\" fn update(index: usize, seed: u32) -> u32 { mixing::mix(seed) + Dice::twice(index) as u32 }";

fn compile_cart(directory: &Directory, source: &str) {
    fs::write(directory.join("cart.rs"), source).unwrap();
    directory
        .run_program("rustc", "--target=wasm32-unknown-unknown --crate-type=cdylib -O -g cart.rs");
}

fn create_module_directory(text: &str) -> Directory {
    Directory::with_files(&[("game.wasm", &wat::parse_str(text).unwrap())])
}

#[test]
fn panic_is_traced_through_inlining_to_its_line() {
    let directory = Directory::with_files(&[]);
    compile_cart(&directory, CART);
    let report = directory.run_pack13k("size --wasm cart.wasm").stdout;
    let line =
        report.lines().find(|line| line.contains("panic_bounds_check, from cart::look_up at "));
    assert!(line.is_some_and(|line| line.ends_with("cart.rs:3")), "expected line 3 in:\n{report}");

    let explanation = directory.run_pack13k("size --wasm cart.wasm --why look_up").stdout;
    let steps: Vec<_> = explanation.lines().skip(1).take(3).map(str::trim).collect();
    let inlined = "inlined into cart::doubling::Dice::twice";
    assert_eq!(steps, [inlined, "called by update", "kept by export \"update\""]);
    let unknown = directory.run_pack13k("size --wasm cart.wasm --why absent");
    assert_contains(&unknown.stderr, "nothing in the wasm is named `absent`");
}

#[test]
fn change_column_shows_only_edited_module() {
    let directory = Directory::with_files(&[]);
    compile_cart(&directory, CART);
    let baseline = directory.run_pack13k("size --wasm cart.wasm --json").stdout;
    fs::write(directory.join("before.json"), baseline).unwrap();
    compile_cart(&directory, &CART.replace("^ 13", "^ (x % 12345).rotate_left(x / 777)"));
    let report = directory.run_pack13k("size --wasm cart.wasm --baseline before.json").stdout;
    let modules = report.split("code by module").nth(1).unwrap().split("\n\n").next().unwrap();
    let changed: Vec<_> = modules.lines().filter(|line| line.contains(['+', '-'])).collect();
    assert!(matches!(changed[..], [line] if line.ends_with("cart::mixing")), "{report}");
}

#[test]
fn report_matches_zip_and_limit_is_exact() {
    let directory = create_module_directory("(module (func nop))");
    let output = directory.run_pack13k("size --wasm game.wasm --json").stdout;
    let report: Value = serde_json::from_str(&output).unwrap();
    let length = report["bytes"].as_u64().unwrap();
    let parts = report["parts"].as_array().unwrap().iter();
    assert_eq!(parts.map(|part| part["packed"].as_u64().unwrap()).sum::<u64>(), length);
    assert_eq!(report["limit"], 13_312);
    directory.run_pack13k("pack --wasm game.wasm --output game.zip");
    assert_eq!(directory.join("game.zip").metadata().unwrap().len(), length);

    let run_with_limit =
        |limit| directory.run_pack13k(&format!("size --wasm game.wasm --limit {limit}"));
    assert_eq!(run_with_limit(length).exit_code, Some(0));
    let over = run_with_limit(length - 1);
    assert_eq!(over.exit_code, Some(3));
    assert_contains(&over.stdout, ": 1 OVER the limit");
}

#[test]
fn module_too_long_to_pack_is_estimated() {
    let data = "thirteen below ".repeat(10_000);
    let directory =
        create_module_directory(&format!("(module (memory 3) (data (i32.const 0) \"{data}\"))"));
    let output = directory.run_pack13k("size --wasm game.wasm --json").stdout;
    let report: Value = serde_json::from_str(&output).unwrap();
    let text =
        report["parts"].as_array().unwrap().iter().find(|part| part["name"] == "text").unwrap();
    assert_eq!(text["raw"], data.len());
    assert!(
        (10..100).contains(&text["packed"].as_u64().unwrap()),
        "expected few bytes, got {text}"
    );
}

#[test]
fn names_from_module_stay_text() {
    let directory = create_module_directory(
        r#"(module (func (@name "\"><img src=x onerror=alert(1)>\1b[2J") nop))"#,
    );
    let report = directory.run_pack13k("size --wasm game.wasm --top 5 --html map.html").stdout;
    assert_contains(&report, "<img src=x onerror=alert(1)>\u{fffd}[2J");
    let page = fs::read_to_string(directory.join("map.html")).unwrap();
    assert_contains(&page, "&quot;&gt;&lt;img src=x");
    assert!(!page.contains("<img"), "expected no element from the name in:\n{page}");
}

#[test]
fn closed_pipe_is_no_error() {
    let directory = create_module_directory("(module)");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(get_binary_path());
    let output = directory
        .run_command(command.args(["size", "--wasm=game.wasm"]).stdout(Stdio::from(writer)));
    assert_eq!((output.exit_code, &output.stderr[..]), (Some(0), ""));
}
