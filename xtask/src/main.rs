//! `cargo xtask`: builds, packs, measures and tests the entry, and runs the other tools.

mod dist;
mod play;
mod size;
mod test;

use anyhow::Result;
use clap::{Args, Parser};
use std::ffi::OsString;
use std::process::{Command, ExitCode};
use xshell::{Cmd, Shell};
use xtask::cargo::create_cargo_command;
use xtask::workspace::Workspace;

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
        let shell = Shell::new()?;
        let cargo = create_cargo_command(&shell)
            .args(["run", "--package=xtask-tools", "--profile", profile, "--manifest-path"])
            .arg(workspace.root.join("Cargo.toml"));
        self.run_command(cargo.args(["--", subcommand]))
    }

    /// Runs the lab in the workspace's root, with the dev profile for its incremental builds.
    fn run_lab(self, workspace: &Workspace) -> Result<ExitCode> {
        let arguments = ["run", "--bin=thirteen-below", "--features=watch", "--", "--lab"];
        self.run_command(create_cargo_command(&workspace.create_shell()?).args(arguments))
    }

    fn run_command(self, command: Cmd) -> Result<ExitCode> {
        let status = Command::from(command.args(self.arguments)).status()?;
        Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
    }
}

fn run_task(task: Task) -> Result<ExitCode> {
    let workspace = &Workspace::find()?;
    match task {
        Task::Dist(options) => options.run(workspace),
        Task::Size(options) => options.run(workspace),
        Task::Play(options) => options.run(workspace),
        Task::Lab(arguments) => arguments.run_lab(workspace),
        Task::Test(options) => options.run(workspace),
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
