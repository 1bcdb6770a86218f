//! `cargo xtask dist --tune`.

use crate::harness::{
    assert_exit_code, capture_output, copy_checkout, create_xtask_command, run_xtask_successfully,
};
use serde_json::{Value, json};
use std::fs;
use xtask::files::{read_json, write_json};
use xtask::workspace::Workspace;

#[test]
#[ignore = "compiles wasm-opt's C++; `cargo xtask test tune` runs it"]
fn search_shrinks_an_untuned_build_and_saves_settings_that_rebuild_it() {
    let workspace = Workspace::find().unwrap().build_native_wasm_opt().unwrap();
    let copy = &copy_checkout("tuned-checkout");
    let flags_path = copy.join("xtask/tuning/flags.json");
    let mut untuned: Value = read_json(&flags_path).unwrap();
    untuned["wasm_opt"] = json!([["--vacuum"]]);
    write_json(&flags_path, &untuned).unwrap();
    let read_zip_length = || fs::read(copy.join("dist/thirteen-below.zip")).unwrap().len();
    run_xtask_successfully(copy, "dist --limit 99k");
    let untuned_length = read_zip_length();

    let mut tune = create_xtask_command(copy, "dist --limit 99k --tune passes --seconds 30");
    tune.env("WASM_OPT", workspace.native_wasm_opt_path.unwrap());
    assert_exit_code(&capture_output(&mut tune), 0);
    let length = read_zip_length();
    assert!(length < untuned_length, "expected under {untuned_length} bytes, got {length}");
    run_xtask_successfully(copy, "dist --limit 99k --check");
}
