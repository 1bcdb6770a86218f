//! `cargo xtask size`.

use crate::dist::read_baseline;
use anyhow::Result;
use pack13k::cli::ReportOptions;
use std::path::PathBuf;
use std::process::ExitCode;
use xtask::entry::Entry;
use xtask::workspace::Workspace;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    report: ReportOptions,
    /// Report on this module, of at most 4 MiB, in place of the game
    #[arg(long, value_name = "FILE")]
    wasm: Option<PathBuf>,
}

impl Options {
    pub fn run(self, workspace: &Workspace) -> Result<ExitCode> {
        if let Some(path) = &self.wasm {
            return self.report.report_module(path);
        }
        let entry = Entry::build(workspace)?;
        self.report.print_report(&entry.get_report_subject(), read_baseline(workspace)?.as_ref())
    }
}
