//! `cargo xtask`: builds, packs, measures and tests the entry, and runs the other tools.

mod bench;
mod dist;
mod entry;
mod play;
mod size;
mod test;
mod tune;
mod workspace;

use anyhow::Result;
use clap::{Args, Parser};
use entry::tuning::Tuning;
use entry::{compile, optimize};
use pack13k::attribution::Mapping;
use pack13k::{files, wasm};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use workspace::Workspace;
use xtask::create_cargo_command;

/// Builds, packs, measures and tests Thirteen Below.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the entry and write it to dist/
    Dist(dist::Options),
    /// Build the entry and report where its bytes go; fails over the limit
    Size(size::Options),
    /// Build the entry and open it in the browser
    Play(play::Options),
    /// Open the native game's lab; `--watch` applies each saved change
    Lab(ForwardedArguments),
    /// Build a library package as wasm, with the entry's compiler options and wasm-opt
    #[command(hide = true)]
    BuildWasm { package: String, output: PathBuf },
    /// Run every check and test
    Test(test::Options),
    /// Draw the sprites on a contact sheet
    Sheet(ForwardedArguments),
    /// Render a song to audio and a piano roll
    Song(ForwardedArguments),
    /// Play whole runs with the bot and report the results
    Balance(ForwardedArguments),
    /// Play back a recorded game
    Replay(ForwardedArguments),
    /// Measure speed; `bench pack` compares packers
    Bench(ForwardedArguments),
    /// Take the screenshots for the docs
    Shots(ForwardedArguments),
}

/// The arguments of a command of another crate, including `--help`.
#[derive(Args)]
#[command(disable_help_flag = true)]
struct ForwardedArguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl ForwardedArguments {
    /// Runs `subcommand` of `xtask-tools` in the current directory.
    fn run_tool(self, workspace: &Workspace, subcommand: &str, profile: &str) -> Result<ExitCode> {
        let status = create_cargo_command(Path::new("."))
            .args(["run", "--package=xtask-tools", "--profile", profile, "--manifest-path"])
            .arg(workspace.root.join("Cargo.toml"))
            .args(["--", subcommand])
            .args(self.arguments)
            .status()?;
        Ok(to_exit_code(status))
    }

    /// Runs the lab in the workspace's root, with the dev profile for its incremental builds.
    fn run_lab(self, workspace: &Workspace) -> Result<ExitCode> {
        let status = create_cargo_command(&workspace.root)
            .args(["run", "--bin=thirteen-below", "--", "--lab"])
            .args(self.arguments)
            .status()?;
        Ok(to_exit_code(status))
    }
}

fn to_exit_code(status: ExitStatus) -> ExitCode {
    status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8))
}

fn build_wasm(workspace: &Workspace, package: &str, output: &Path) -> Result<ExitCode> {
    let flags = Tuning::read(workspace)?.flags;
    let artifact = compile::compile_module(workspace, &["--package", package], &flags)?;
    let (linked, mappings) = (files::read_bytes(&artifact.path)?, [Mapping::default()]);
    let (module, _) = optimize::optimize_module(workspace, &linked, &mappings, &flags.wasm_opt)?;
    files::write_bytes(output, wasm::strip_custom_sections(&module, &[])?)?;
    Ok(ExitCode::SUCCESS)
}

fn run_task(task: Task) -> Result<ExitCode> {
    let workspace = &Workspace::find()?;
    match task {
        Task::Dist(options) => options.run(workspace),
        Task::Size(options) => options.run(workspace),
        Task::Play(options) => options.run(workspace),
        Task::Lab(arguments) => arguments.run_lab(workspace),
        Task::Test(options) => options.run(workspace),
        Task::BuildWasm { package, output } => build_wasm(workspace, &package, &output),
        Task::Bench(tool) if tool.arguments.first().is_some_and(|first| first == "pack") => {
            bench::Options::parse_from(tool.arguments).run(workspace)
        }
        Task::Sheet(tool) => tool.run_tool(workspace, "sheet", "dev"),
        Task::Song(tool) => tool.run_tool(workspace, "song", "dev"),
        Task::Balance(tool) => tool.run_tool(workspace, "balance", "release"),
        Task::Replay(tool) => tool.run_tool(workspace, "replay", "release"),
        Task::Bench(tool) => tool.run_tool(workspace, "bench", "release"),
        Task::Shots(tool) => tool.run_tool(workspace, "shots", "release"),
    }
}

fn main() -> ExitCode {
    pack13k::cli::convert_to_exit_code(run_task(Task::parse()))
}
