//! The `pack13k` command.

mod inputs;
mod pack;
mod size;

use anyhow::Result;
use clap::Parser;
use std::process::ExitCode;

/// Packs a built game, or a wasm module and a script, into a self-unpacking js13k zip.
#[derive(Parser)]
#[command(name = "pack13k", version)]
#[command(after_help = "Exit codes: 1 for an error, 2 for invalid arguments, 3 over the limit.")]
pub enum Command {
    /// Write a zip with a self-unpacking index.html
    Pack(pack::Options),
    /// Report what each function and file costs in that zip
    Size(size::Options),
}

impl Command {
    /// # Errors
    /// An input is missing or invalid, or an output cannot be written.
    pub fn run(self) -> Result<ExitCode> {
        // A WASI program starts in the root directory.
        #[cfg(target_os = "wasi")]
        std::env::set_current_dir(std::env::var("PWD")?)?;
        match self {
            Self::Pack(options) => options.run(),
            Self::Size(options) => options.run(),
        }
    }
}
