//! Runs xtask as a user does.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub struct Output {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn create_xtask_command(checkout: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO_BIN_EXE_xtask").expect("cargo sets this"));
    command.env("CARGO_MANIFEST_DIR", checkout).args(arguments.split(' '));
    command
}

pub fn run_xtask(checkout: &Path, arguments: &str) -> Output {
    capture_output(&mut create_xtask_command(checkout, arguments))
}

pub fn capture_output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
    Output { exit_code: output.status.code(), stdout, stderr }
}

#[track_caller]
pub fn run_xtask_successfully(checkout: &Path, arguments: &str) -> Output {
    let output = run_xtask(checkout, arguments);
    assert_exit_code(&output, 0);
    output
}

#[track_caller]
pub fn assert_exit_code(Output { exit_code, stdout, stderr }: &Output, expected: i32) {
    let message = format!("expected exit code {expected}, got {exit_code:?}:\n{stdout}{stderr}");
    assert!(*exit_code == Some(expected), "{message}");
}

pub fn find_checkout() -> PathBuf {
    xtask::workspace::find_root().unwrap()
}

/// Returns a fresh copy of the sources. Its own `target/` persists between runs, which saves
/// building the dependencies again.
pub fn copy_checkout(name: &str) -> PathBuf {
    let copy = find_checkout().join("target/tmp").join(name);
    for entry in copy.read_dir().into_iter().flatten().map(Result::unwrap) {
        match entry.path() {
            path if path.is_file() => fs::remove_file(path).unwrap(),
            path if !path.ends_with("target") => fs::remove_dir_all(path).unwrap(),
            _ => {}
        }
    }
    copy_sources(&find_checkout(), &copy);
    copy
}

fn copy_sources(source: &Path, destination: &Path) {
    fs::create_dir_all(destination).unwrap();
    for entry in source.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        if ["target", "node_modules", ".git", "dist"].contains(&name.to_str().unwrap()) {
            continue;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), destination.join(name)).unwrap();
        } else {
            copy_sources(&entry.path(), &destination.join(name));
        }
    }
}

pub fn append_text(path: &Path, text: &str) {
    fs::write(path, fs::read_to_string(path).unwrap() + text).unwrap();
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}
