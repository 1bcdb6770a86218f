//! Times the game's build and each development command.

use anyhow::{Context, Result};
use fs_err::File;
use serde::Serialize;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};
use wait4::{ResUse, Wait4};
use xtask::cargo::create_cargo_command;
use xtask::workspace::Workspace;

const COMMANDS: [&str; 6] = [
    "build",
    "xtask size",
    "xtask dist --check",
    "xtask sheet --out target/bench.png",
    "xtask song forge --out target/bench.wav",
    "xtask balance --seeds 0..10 --only fresh",
];
/// An edit is simulated by updating this file's modification time.
const EDITED_FILE: &str = "src/sim/mod.rs";

#[derive(Serialize)]
pub struct Row {
    pub command: String,
    #[serde(rename = "wait")]
    pub wall_time: f64,
    /// Summed over all cores.
    #[serde(rename = "processor")]
    pub processor_time: f64,
    /// A stale `dist/` fails its check, in the same time as it would pass.
    pub succeeded: bool,
}

pub fn measure_commands(workspace: &Workspace) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for command in COMMANDS {
        let arguments: Vec<_> = command.split(' ').collect();
        // The first run builds the command's dependencies.
        time_cargo(workspace, format!("`cargo {command}`, first"), &arguments)?;
        let edited_file = File::options().write(true).open(workspace.root.join(EDITED_FILE))?;
        edited_file.set_modified(SystemTime::now())?;
        rows.push(time_cargo(workspace, format!("`cargo {command}`, after an edit"), &arguments)?);
        rows.push(time_cargo(workspace, format!("`cargo {command}`, again"), &arguments)?);
    }
    let target_directory = tempfile::tempdir()?;
    let arguments =
        ["build", "--release", "--target-dir", &target_directory.path().to_string_lossy()];
    rows.push(time_cargo(workspace, "`cargo build --release`, from nothing".into(), &arguments)?);
    Ok(rows)
}

fn time_cargo(workspace: &Workspace, command: String, arguments: &[&str]) -> Result<Row> {
    eprintln!("  {command}");
    let mut cargo = Command::from(create_cargo_command(&workspace.create_shell()?));
    let start = Instant::now();
    let child = cargo.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let ResUse { status, rusage } = child.context("cannot run cargo")?.wait4()?;
    let [wall_time, processor_time] =
        [start.elapsed(), rusage.utime + rusage.stime].map(|time| time.as_secs_f64() * 1e3);
    Ok(Row { command, wall_time, processor_time, succeeded: status.success() })
}
