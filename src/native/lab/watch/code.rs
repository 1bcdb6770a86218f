//! Rebuilds the game with cargo, and takes the content tables from the new binary.

use super::Update;
use anyhow::{Context, Error, Result, bail, ensure};
use bytemuck::Contiguous;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use thirteen_below::sim::Group;
use thirteen_below::sim::content::columns;
use thirteen_below::{audio, glyphs};

/// The one source file whose changes can stay within the content tables.
const CONTENT_PATH: &str = "src/sim/content/kinds.rs";

/// Resolved before the first build, after which Linux reports the path with " (deleted)".
static EXECUTABLE: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_exe().expect("the executable has a path"));

/// The content refers to sprites and parts by index, and code has each group's range as
/// constants. So all of these must match.
fn get_schema() -> String {
    let groups = (0..=Group::MAX_VALUE).filter_map(Group::from_integer);
    let group_sizes: Vec<_> = groups.map(Group::get_size).collect();
    let table_sets = [&columns::TABLE_SET, &glyphs::TABLE_SET, &audio::TABLE_SET];
    format!("{:?} {group_sizes:?}", table_sets.map(|table_set| table_set.schema))
}

/// Implements `--print-tables`, whose output [`Builder::rebuild`] parses.
pub fn print_content_tables() {
    let tables: Vec<_> = columns::TABLE_SET.tables.iter().map(|table| table.get_bytes()).collect();
    println!("{}", serde_json::json!([get_schema(), tables]));
}

pub struct Builder {
    /// Stays set across failed builds.
    has_code_changed: bool,
}

impl Builder {
    pub fn new() -> Result<Self> {
        LazyLock::force(&EXECUTABLE);
        ensure!(
            Path::new(CONTENT_PATH).exists(),
            "cannot find {CONTENT_PATH}; --watch runs in the root of the game's checkout"
        );
        Ok(Self { has_code_changed: false })
    }

    pub fn rebuild(&mut self, changed_paths: &[PathBuf]) -> Result<Update> {
        self.has_code_changed |= changed_paths.iter().any(|path| !path.ends_with(CONTENT_PATH));
        run_cargo_build()?;
        if self.has_code_changed {
            return Ok(Update::RelaunchNeeded);
        }
        let output = Command::new(&*EXECUTABLE).arg("--print-tables").output()?;
        let (schema, tables): (String, _) =
            serde_json::from_slice(&output.stdout).context("cannot parse the new tables")?;
        Ok(if schema == get_schema() {
            Update::Tables(&columns::TABLE_SET, tables)
        } else {
            Update::RelaunchNeeded
        })
    }
}

/// Builds with the profile and features of the running binary, so that cargo replaces it. The
/// error's first line is the compiler's first error.
fn run_cargo_build() -> Result<()> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--quiet", "--message-format=short", "--color=never"])
        .args(["--bin=thirteen-below", "--features=watch"])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .args(cfg!(feature = "gamepad").then_some("--features=gamepad"))
        .output()
        .context("cannot run cargo")?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_error = |line: &&str| line.starts_with("error") || line.contains(": error");
        let lines: Vec<_> = stderr.lines().skip_while(|line| !is_error(line)).collect();
        ensure!(lines.is_empty(), lines.join("\n"));
        bail!("cargo build failed: {}", output.status);
    }
    Ok(())
}

/// Replaces this process with the new binary. Returns only if that fails.
pub fn relaunch(arguments: Vec<String>) -> Error {
    let mut command = Command::new(&*EXECUTABLE);
    command.args(arguments);
    let error = cfg_select! {
        unix => { std::os::unix::process::CommandExt::exec(&mut command) }
        _ => {
            match command.spawn() {
                Ok(_) => std::process::exit(0),
                Err(error) => error,
            }
        }
    };
    Error::new(error).context(format!("cannot relaunch {}", EXECUTABLE.display()))
}
