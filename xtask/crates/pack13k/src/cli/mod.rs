//! The `pack13k` command line, and the parts of it that a project's own build tool can share.

mod pack;
mod size;

pub use size::ReportOptions;

use crate::{Input, MAX_INPUT_LENGTH, ModelConfig, files, wasm};
use anyhow::Result;
use clap::{Args, Parser};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The exit code for a zip over its limit. An error gives 1, and invalid arguments give 2.
pub const OVER_LIMIT: u8 = 3;
const DEFAULT_SETTINGS_PATH: &str = "pack13k.json";

/// Packs a wasm module and a script into one self-unpacking, zipped page.
#[derive(Parser)]
#[command(name = "pack13k", version)]
#[command(after_help = "Exit codes: 1 for an error, 2 for invalid arguments, 3 over the limit.")]
pub enum Command {
    /// Write a zip with a self-unpacking index.html
    Pack(pack::Options),
    /// Report what each function and table costs in that zip
    Size(size::Options),
}

impl Command {
    /// # Errors
    /// An input is missing or invalid, or an output cannot be written.
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Pack(options) => options.run(),
            Self::Size(options) => options.run(),
        }
    }
}

#[derive(Args)]
#[group(required = true)]
pub struct InputPaths {
    /// The module. The script finds its bytes, less any custom sections, in the array `a`
    #[arg(long, value_name = "FILE")]
    pub wasm: Option<PathBuf>,
    /// The script, in UTF-8. It is not minified, and runs while the page is being parsed
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
}

impl InputPaths {
    /// Returns the input, and the module with its custom sections.
    ///
    /// # Errors
    /// A file is missing, invalid or too long.
    pub fn read_input(&self) -> Result<(Input, Vec<u8>)> {
        let (mut input, mut linked) = (Input::default(), Vec::new());
        if let Some(path) = &self.wasm {
            linked = wasm::read_module(path)?;
            input.module = wasm::strip_custom_sections(&linked, &[])?;
        }
        if let Some(path) = &self.script {
            input.script = files::decode_text(path, &files::read_bounded(path, MAX_INPUT_LENGTH)?)?;
        }
        Ok((input, linked))
    }
}

#[derive(Args)]
struct SettingsOption {
    /// The model's settings [default: pack13k.json, if it exists]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

impl SettingsOption {
    fn get_settings_path(&self) -> &Path {
        self.settings.as_deref().unwrap_or(Path::new(DEFAULT_SETTINGS_PATH))
    }

    /// A missing file is an error only if it was named, and is not about to be created.
    fn read_config(&self, will_create: bool) -> Result<ModelConfig> {
        let path = self.get_settings_path();
        let is_required = self.settings.is_some() && !will_create;
        if is_required || path.exists() { ModelConfig::read(path) } else { Ok(Default::default()) }
    }
}

/// Parses a number of bytes, in which `k` means 1,024.
///
/// # Errors
/// `text` is not such a number.
pub fn parse_byte_count(text: &str) -> Result<usize> {
    Ok(parse_size::Config::new().with_binary().parse_size(text)?.try_into()?)
}

/// Writes `text` to standard output. A reader that stops early, such as `head`, is no error.
///
/// # Errors
/// Writing fails for any other reason.
pub fn print_output(text: impl AsRef<[u8]>) -> Result<()> {
    match io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints any error in `result`, and returns the exit code for it.
pub fn convert_to_exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
