//! Runs cargo and rustup.

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, PackageId};
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Returns a command for the cargo that started this program.
pub fn create_cargo_command(shell: &Shell) -> Cmd<'_> {
    shell.cmd(shell.var_os("CARGO").unwrap_or("cargo".into()))
}

/// Installs the standard library for `target`, unless the toolchain has it.
pub fn install_target(shell: &Shell, target: &str) -> Result<()> {
    if !shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {target}").read()?) {
        cmd!(shell, "rustup target add {target}").run()?;
    }
    Ok(())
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
pub fn build_artifact(cargo: Cmd, arguments: &[&str]) -> Result<Artifact> {
    let cargo = cargo.args(["--quiet", "--message-format=json"]).args(arguments);
    let output = cargo.ignore_status().output()?;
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
