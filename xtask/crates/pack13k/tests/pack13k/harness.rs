//! Runs programs in a temporary directory.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

pub struct Output {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub struct Directory(TempDir);

impl Directory {
    pub fn with_files(files: &[(&str, &[u8])]) -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| directory.write_file(name, contents));
        directory
    }

    pub fn write_file(&self, name: &str, contents: &[u8]) {
        fs::create_dir_all(self.join(name).parent().unwrap()).unwrap();
        fs::write(self.join(name), contents).unwrap();
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run_command(&self, command: &mut Command) -> Output {
        let output = command.current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
        Output { exit_code: output.status.code(), stdout, stderr }
    }

    /// Runs `program` with space-separated `arguments`, and returns its output if it succeeds.
    pub fn run_program(&self, program: &str, arguments: &str) -> String {
        let output = self.run_command(Command::new(program).args(arguments.split(' ')));
        assert_eq!(output.exit_code, Some(0), "{program} {arguments}: {}", output.stderr);
        output.stdout
    }

    /// Runs pack13k with space-separated `arguments`, and no other program on its path.
    pub fn run_pack13k(&self, arguments: &str) -> Output {
        self.run_command(Command::new(get_binary_path()).env_clear().args(arguments.split(' ')))
    }

    /// Runs pack13k, which must succeed without a warning, and returns its output.
    #[track_caller]
    pub fn assert_success(&self, arguments: &str) -> String {
        let Output { exit_code, stdout, stderr } = self.run_pack13k(arguments);
        let is_clean = exit_code == Some(0) && !stderr.contains("warning");
        assert!(is_clean, "expected `{arguments}` to succeed, got {exit_code:?}: {stderr}");
        stdout
    }

    /// Runs pack13k, which must fail with exit code 1, and returns its error message.
    #[track_caller]
    pub fn assert_failure(&self, arguments: &str) -> String {
        let output = self.run_pack13k(arguments);
        assert_eq!(output.exit_code, Some(1), "the exit code of `{arguments}`: {}", output.stderr);
        output.stderr
    }
}

pub fn get_binary_path() -> PathBuf {
    env::var_os("CARGO_BIN_EXE_pack13k").expect("cargo sets this").into()
}

pub fn run_javascript(source: &str) -> String {
    Directory::with_files(&[("main.cjs", source.as_bytes())]).run_program("node", "main.cjs")
}

/// Runs the script of a page in the global scope, after `prelude`.
pub fn run_page(prelude: &str, html: &str) -> String {
    let script = html.strip_prefix("<script>").and_then(|rest| rest.strip_suffix("</script>"));
    let script = serde_json::json!(script.expect("the page is one script element"));
    run_javascript(&format!("{prelude};require('vm').runInThisContext({script})"))
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}
