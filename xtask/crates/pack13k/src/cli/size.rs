//! `pack13k size`.

use super::{InputPaths, OVER_LIMIT, SettingsOption, parse_byte_count, print_output};
use crate::attribution::{AttributedModule, Attribution, SymbolParser};
use crate::report::{Report, Subject, Summary, retention, text, treemap};
use crate::{Input, ModelConfig, files, measure_costs};
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputPaths,
    #[command(flatten)]
    report: ReportOptions,
    /// Show the changes since this output of --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsOption,
}

#[derive(clap::Args)]
pub struct ReportOptions {
    /// The most bytes that the zip may have, such as 13k or 13312
    #[arg(long, value_name = "BYTES", default_value = "13k", value_parser = parse_byte_count)]
    pub limit: usize,
    /// Also list the N largest functions, tables and assets
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Show what keeps the function or table NAME in the wasm
    #[arg(long, value_name = "NAME")]
    pub why: Option<String>,
    /// Write a treemap to FILE
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let baseline = self.baseline.as_deref().map(files::read_json).transpose()?;
        let config = self.settings.read_config(false)?;
        let (input, linked) = self.inputs.read_input()?;
        self.report.report_input(&input, &linked, &config, baseline.as_ref())
    }
}

impl ReportOptions {
    /// Measures `input`, whose module is `linked` without its custom sections, and prints the report.
    ///
    /// # Errors
    /// As [`Self::print_report`], or the input cannot be packed.
    pub fn report_input(
        &self,
        input: &Input,
        linked: &[u8],
        config: &ModelConfig,
        baseline: Option<&Summary>,
    ) -> Result<ExitCode> {
        let costs = &measure_costs(input, config)?;
        let mut attribution = Attribution::default();
        let mut module = AttributedModule::default();
        if !linked.is_empty() {
            attribution = Attribution::new(linked, SymbolParser::default(), &[])?;
            module = attribution.attribute_module(input.module.clone(), &attribution.mappings)?;
        }
        let (attribution, module, script) = (&attribution, &module, &input.script);
        self.print_report(&Subject { linked, attribution, module, script, costs }, baseline)
    }

    /// Prints the report in the chosen form, and returns [`OVER_LIMIT`] or success.
    ///
    /// # Errors
    /// `why` matches nothing, or an output cannot be written.
    pub fn print_report(&self, subject: &Subject, baseline: Option<&Summary>) -> Result<ExitCode> {
        let report = Report::new(subject, self.limit);
        if let Some(path) = &self.html {
            files::write_bytes(path, treemap::render_page(&report))?;
        }
        let explain = |name: &String| retention::explain_items(subject, &report, name);
        let mut output = Vec::new();
        match (self.why.as_ref().map(explain).transpose()?, self.json) {
            (None, false) => text::write_report(&mut output, &report, baseline, self.top)?,
            (Some(items), false) => items.iter().try_for_each(|item| writeln!(output, "{item}"))?,
            (items, true) => {
                let mut json = serde_json::to_value(&report)?;
                if let Some(items) = items {
                    json["why"] = serde_json::to_value(items)?;
                }
                writeln!(output, "{json:#}")?;
            }
        }
        print_output(output)?;

        let excess = report.summary.bytes.saturating_sub(self.limit);
        if excess > 0 && (self.json || self.why.is_some()) {
            eprintln!("{excess} bytes over the limit");
        }
        Ok(if excess > 0 { OVER_LIMIT.into() } else { ExitCode::SUCCESS })
    }
}
