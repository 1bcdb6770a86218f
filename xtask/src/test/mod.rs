//! `cargo xtask test`: installs the prerequisites, and runs every check and test.
//!
//! The stages that drive a browser or a window mostly wait for real time to pass, and the others
//! are limited by the processor. So the two groups run concurrently, the second at low priority.

mod prerequisites;

use anyhow::{Context, Result, ensure};
use pack13k::cli::print_output;
use std::fs::File;
use std::io::{Seek, stderr};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, io, thread};
use tempfile::TempDir;
use xtask::cargo::create_cargo_command;
use xtask::workspace::Workspace;

/// Only the `tune` stage builds wasm-opt, and alone: other crates' features would rebuild its C++.
const WORKSPACE_PACKAGES: &str =
    "--locked --workspace --exclude=xtask-wasm-opt --features=thirteen-below/watch";
const GAME_PACKAGES: &str =
    "--package=thirteen-below --package=thirteen-below-glyphs --package=thirteen-below-music";
const WASM_LIBRARY: &str = "--target=wasm32-unknown-unknown --lib --no-default-features";
const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnu";
/// One target for each system that the game supports besides Linux.
const CROSS_TARGETS: [&str; 2] = [WINDOWS_TARGET, "aarch64-apple-darwin"];
/// The programs that the JavaScript tests run, and the variable that tells them where these are.
const BINARIES: [&str; 4] = ["pack13k", "thirteen-below", "xtask", "xtask-tools"];
const BINARY_VARIABLE: &str = "TEST_BINARY_DIRECTORY";

#[derive(clap::Args)]
#[command(after_help = "\
Environment:
  ENTRY     A zip or page for the browser tests, in place of dist/thirteen-below.zip
  WASM_OPT  A native wasm-opt for the test of `tune`, in place of compiling one")]
pub struct Options {
    /// Run only these [default: lint platforms rust browser native install]
    stages: Vec<Stage>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Stage {
    /// rustfmt and the Rust tests of the game, its sprites and its songs: about a minute
    Quick,
    /// rustfmt, clippy on the host and on wasm, ESLint and tsc
    Lint,
    /// clippy on the game for Windows and for macOS
    Platforms,
    /// The Rust tests of every crate, including that dist/ is what the source builds
    Rust,
    /// The shipped zip in Chromium, Firefox and WebKit
    Browser,
    /// The native game under Xvfb, with a sound server
    Native,
    /// The programs as `cargo install` and `cargo package` build them
    Install,
    /// The Windows build under Wine, also against the Linux build
    Wine,
    /// `dist --tune`, and clippy on its wasm-opt: about 15 minutes of C++ the first time
    Tune,
}

struct Runner<'a> {
    workspace: &'a Workspace,
    /// Set if the two groups of stages run concurrently.
    binary_directory: Option<TempDir>,
}

struct StageResult {
    stage: Stage,
    result: Result<()>,
    duration: Duration,
}

impl Stage {
    const DEFAULT: [Self; 6] =
        [Self::Lint, Self::Platforms, Self::Rust, Self::Browser, Self::Native, Self::Install];

    fn is_real_time(self) -> bool {
        matches!(self, Self::Browser | Self::Native | Self::Wine)
    }

    /// Returns the command lines, which contain no quoting.
    fn get_commands(self) -> Vec<String> {
        let run_clippy = |arguments: &str| format!("cargo clippy {arguments} -- --deny=warnings");
        match self {
            Self::Quick => vec![
                "cargo fmt --all --check".into(),
                format!("cargo test --quiet --no-fail-fast --tests {GAME_PACKAGES}"),
            ],
            Self::Lint => vec![
                "cargo fmt --all --check".into(),
                "npm run lint".into(),
                run_clippy(&format!("{WORKSPACE_PACKAGES} --all-targets")),
                run_clippy("--package=thirteen-below --features=gamepad"),
                run_clippy(&format!("--package=thirteen-below {WASM_LIBRARY}")),
                run_clippy(&format!("--package=xtask-instrumented-wasm {WASM_LIBRARY}")),
            ],
            Self::Platforms => (CROSS_TARGETS.iter())
                .map(|target| run_clippy(&format!("--package=thirteen-below --target={target}")))
                .collect(),
            Self::Tune => vec![
                format!("cargo test {WORKSPACE_PACKAGES} --test=xtask -- --ignored tune::"),
                run_clippy("--package=xtask-wasm-opt"),
            ],
            Self::Rust => vec![format!("cargo test --no-fail-fast {WORKSPACE_PACKAGES}")],
            Self::Browser | Self::Native | Self::Install | Self::Wine => vec![format!(
                "node --test --test-concurrency=1 --test-reporter=spec tests/{self}/*.test.js"
            )],
        }
    }

    /// Runs the stage's commands. With a `log`, their output goes there.
    fn run(self, runner: &Runner, log: Option<&File>) -> Result<()> {
        let Runner { workspace, binary_directory } = runner;
        if matches!(self, Self::Browser | Self::Native | Self::Install | Self::Wine) {
            // Node.js succeeds if its pattern matches no file.
            let mut files = workspace.root.join(format!("tests/{self}")).read_dir()?.flatten();
            let has_tests =
                files.any(|file| file.file_name().to_string_lossy().ends_with(".test.js"));
            ensure!(has_tests, "tests/{self} has no tests");
        }
        for line in self.get_commands() {
            let prefix = if log.is_some() && !self.is_real_time() { "nice -n 19" } else { "" };
            let mut words = prefix.split_whitespace().chain(line.split_whitespace());
            let mut command = Command::new(words.next().expect("a command line is not empty"));
            command.args(words).current_dir(&workspace.root);
            command
                .envs(binary_directory.iter().map(|directory| (BINARY_VARIABLE, directory.path())));
            if let Some(log) = log {
                command.stdout(log.try_clone()?).stderr(log.try_clone()?);
            }
            let status = command.status().with_context(|| format!("cannot run `{line}`"))?;
            ensure!(status.success(), "`{line}` failed with {status}");
        }
        Ok(())
    }
}

impl Options {
    pub fn run(self, workspace: &Workspace) -> Result<ExitCode> {
        let start = Instant::now();
        let stages = if self.stages.is_empty() { Stage::DEFAULT.into() } else { self.stages };
        prerequisites::install_prerequisites(workspace, &stages)?;
        let (real_time, others): (Vec<_>, Vec<_>) =
            stages.iter().partition(|stage| stage.is_real_time());
        let is_concurrent = !real_time.is_empty() && !others.is_empty();
        let binary_directory = is_concurrent.then(|| build_binaries(workspace)).transpose()?;
        let runner = &Runner { workspace, binary_directory };
        let results = thread::scope(|scope| {
            let background = scope.spawn(|| runner.run_stages(&others));
            let foreground = runner.run_stages(&real_time)?;
            let mut results = background.join().expect("a stage does not panic")?;
            results.extend(foreground);
            anyhow::Ok(results)
        })?;

        let mut summary = String::from("\n");
        for StageResult { stage, result, duration } in &results {
            let outcome =
                result.as_ref().map_or_else(|error| format!("{error:#}"), |()| "ok".into());
            summary += &format!("{stage:8}{:5} s  {outcome}\n", duration.as_secs());
        }
        let failure_count = results.iter().filter(|stage| stage.result.is_err()).count();
        let (pass_count, seconds) = (results.len() - failure_count, start.elapsed().as_secs());
        print_output(format!(
            "{summary}stages: {pass_count} passed, {failure_count} failed in {seconds} s\n"
        ))?;
        Ok(if failure_count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Builds what the `rust` stage builds, and copies the programs out. The real-time stages then build
/// nothing again with other features, and never wait for the lock of a cargo at low priority.
fn build_binaries(workspace: &Workspace) -> Result<TempDir> {
    eprintln!("== build");
    let (executable, directory) = (env::current_exe()?, tempfile::tempdir()?);
    let shell = workspace.create_shell()?;
    create_cargo_command(&shell)
        .args(["test", "--no-run"])
        .args(WORKSPACE_PACKAGES.split(' '))
        .run()?;
    for name in BINARIES {
        shell.copy_file(executable.with_file_name(name), &directory)?;
    }
    Ok(directory)
}

impl Runner<'_> {
    /// Runs `stages` in order. If others run concurrently, each one's output is printed at its end.
    fn run_stages(&self, stages: &[Stage]) -> Result<Vec<StageResult>> {
        let run_stage = |&stage: &Stage| {
            eprintln!("== {stage}");
            let start = Instant::now();
            let log = self.binary_directory.is_some().then(tempfile::tempfile).transpose()?;
            let result = stage.run(self, log.as_ref());
            if let Some(mut log) = log {
                log.rewind()?;
                let mut output = stderr().lock();
                eprintln!("\n== output of {stage}");
                io::copy(&mut log, &mut output)?;
            }
            Ok(StageResult { stage, result, duration: start.elapsed() })
        };
        stages.iter().map(run_stage).collect()
    }
}
