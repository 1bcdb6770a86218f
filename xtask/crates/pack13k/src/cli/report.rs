//! The options and the outputs of a size report.

use super::{InputPaths, OVER_LIMIT, parse_byte_count, print_output};
use crate::attribution::{AttributedModule, Attribution, SymbolParser};
use crate::report::{Report, Subject, Summary, retention, text, treemap};
use crate::{Input, ModelConfig, files, measure_costs};
use anyhow::Result;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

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
    /// Write a treemap, and a heat map of any JavaScript, to FILE
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

/// Attributes the module of `input`, which is `linked` without its custom sections.
///
/// # Errors
/// The module is invalid.
pub fn attribute_input(input: &Input, linked: &[u8]) -> Result<(Attribution, AttributedModule)> {
    if linked.is_empty() {
        return Ok(Default::default());
    }
    let attribution = Attribution::new(linked, SymbolParser::default(), &[])?;
    let module = attribution.attribute_module(input.module.clone(), &attribution.mappings)?;
    Ok((attribution, module))
}

impl ReportOptions {
    /// Measures the module at `path` with the default settings, and prints the report.
    ///
    /// # Errors
    /// As [`Self::print_report`], or the input cannot be packed.
    pub fn report_module(&self, path: &Path) -> Result<ExitCode> {
        self.html.iter().try_for_each(|output| files::check_output(output, &[path]))?;
        let (input, linked) = &InputPaths { wasm: Some(path.into()), script: None }.read_input()?;
        let costs = &measure_costs(input, &ModelConfig::for_script_length(0))?;
        let (attribution, module) = &attribute_input(input, linked)?;
        self.print_report(&Subject { linked, attribution, module, script: "", costs }, None)
    }

    /// Prints the report in the chosen form, and returns [`OVER_LIMIT`] or success.
    ///
    /// # Errors
    /// `why` matches nothing, or an output cannot be written.
    pub fn print_report(&self, subject: &Subject, baseline: Option<&Summary>) -> Result<ExitCode> {
        self.write_outputs(subject, &Report::new(subject, self.limit), baseline, "")
    }

    /// As [`Self::print_report`]. The page of `--html` ends with the HTML of `appendix`.
    pub(crate) fn write_outputs(
        &self,
        subject: &Subject,
        report: &Report,
        baseline: Option<&Summary>,
        appendix: &str,
    ) -> Result<ExitCode> {
        if let Some(path) = &self.html {
            files::write_bytes(path, treemap::render_page(report, appendix))?;
        }
        let explain = |name: &String| retention::explain_items(subject, report, name);
        let mut output = Vec::new();
        match (self.why.as_ref().map(explain).transpose()?, self.json) {
            (None, false) => text::write_report(&mut output, report, baseline, self.top)?,
            (Some(items), false) => items.iter().try_for_each(|item| writeln!(output, "{item}"))?,
            (items, true) => {
                let mut json = serde_json::to_value(report)?;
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
