//! The commands, run as a user runs them.

mod balance;
mod ledger;
mod replay;
mod sheet;
mod song;

use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};

/// Runs the CLI in `directory`, with `arguments` split at whitespace.
fn run_tool(directory: impl AsRef<Path>, arguments: &str) -> Output {
    let program = std::env::var_os("CARGO_BIN_EXE_xtask-tools").expect("cargo sets this");
    let mut command = Command::new(program);
    command.current_dir(directory).args(arguments.split_whitespace()).output().unwrap()
}

#[track_caller]
fn parse_report(output: &Output) -> Value {
    let Ok(report) = serde_json::from_slice(&output.stdout) else {
        panic!("expected a JSON report, got {output:?}");
    };
    report
}

#[track_caller]
fn assert_fails_with(output: &Output, expected: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && message.contains(expected),
        "expected a failure with `{expected}`, got {} and `{message}`",
        output.status
    );
}
