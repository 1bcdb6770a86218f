//! Runs cargo, node and npm, for this crate's commands and for those of `xtask-tools`.

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, PackageId};
use serde::de::DeserializeOwned;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Runs a program to completion and returns its standard output. Its standard error is inherited.
pub fn run_program(command: &mut Command) -> Result<Vec<u8>> {
    let output = spawn_and_wait(command.stderr(Stdio::inherit()))?;
    ensure!(output.status.success(), "{} failed with {}", get_program_name(command), output.status);
    Ok(output.stdout)
}

/// Runs a program to completion, whatever its exit status.
pub fn spawn_and_wait(command: &mut Command) -> Result<std::process::Output> {
    let name = get_program_name(command);
    command.output().with_context(|| format!("cannot run {name}; is it installed?"))
}

fn get_program_name(command: &Command) -> String {
    Path::new(command.get_program()).file_stem().unwrap_or_default().display().to_string()
}

/// Returns a command for the cargo that started this program, to run in `directory`.
pub fn create_cargo_command(directory: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(directory);
    command
}

/// The final product of a build.
pub struct Artifact {
    pub path: PathBuf,
    /// The `OUT_DIR` of its package's build script.
    pub output_directory: Option<PathBuf>,
}

/// Runs a `cargo build` or `cargo rustc` command. Warnings go to standard error.
///
/// # Errors
/// The build fails. The error holds the diagnostics, with their files and lines.
pub fn build_artifact(cargo: &mut Command, arguments: &[&str]) -> Result<Artifact> {
    let output = spawn_and_wait(cargo.args(["--quiet", "--message-format=json"]).args(arguments))?;
    let (mut last_artifact, mut errors) = (None, String::new());
    let mut output_directories = Vec::<(PackageId, PathBuf)>::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => last_artifact = Some(artifact),
            Message::BuildScriptExecuted(script) => {
                output_directories.push((script.package_id, script.out_dir.into()));
            }
            Message::CompilerMessage(message) => {
                let text = message.message.rendered.unwrap_or_default();
                match message.message.level {
                    DiagnosticLevel::Warning => eprint!("{text}"),
                    _ => errors += &text,
                }
            }
            _ => {}
        }
    }
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        bail!("the build failed\n\n{}", (errors + &log).trim_end());
    }
    eprint!("{log}");
    let artifact = last_artifact.context("cargo built nothing")?;
    let script = output_directories.into_iter().find(|script| script.0 == artifact.package_id);
    let path = artifact.executable.or(artifact.filenames.into_iter().next());
    Ok(Artifact {
        path: path.context("cargo built no file")?.into(),
        output_directory: script.map(|(_, directory)| directory),
    })
}

/// Installs the npm packages that `directory` lists, unless they are up to date.
pub fn install_npm_packages(directory: &Path) -> Result<()> {
    let lock_path = directory.join("package-lock.json");
    let lock =
        fs::read(&lock_path).with_context(|| format!("cannot read {}", lock_path.display()))?;
    let stamp_path = directory.join("node_modules/.installed");
    if fs::read(&stamp_path).ok().as_ref() != Some(&lock) {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        run_program(Command::new(npm).current_dir(directory).args(["ci", "--no-audit"]))?;
        fs::write(&stamp_path, lock)
            .with_context(|| format!("cannot write {}", stamp_path.display()))?;
    }
    Ok(())
}

/// Runs the script that is the first of `arguments` with `input` on its standard input, and parses
/// the JSON that it prints.
pub fn run_node<T: DeserializeOwned>(arguments: &[&Path], input: &[u8]) -> Result<T> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    Ok(serde_json::from_slice(&run_program(Command::new("node").args(arguments).stdin(stdin))?)?)
}
