//! The parts of the command line that a project's own build tool can share.

mod report;

pub use report::{ReportOptions, attribute_input};

use crate::{Input, MAX_INPUT_LENGTH, files, wasm};
use anyhow::Result;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit code for a zip over its limit. An error gives 1, and invalid arguments give 2.
pub const OVER_LIMIT: u8 = 3;

/// A module and a script, which are packed as they are.
pub struct InputPaths {
    pub wasm: Option<PathBuf>,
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
