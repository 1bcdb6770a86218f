//! `pack13k size`.

use super::inputs::InputOptions;
use crate::cli::{ReportOptions, attribute_input};
use crate::report::script::attribute_bundle;
use crate::report::{Report, Subject};
use crate::{files, measure_costs};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    #[command(flatten)]
    report: ReportOptions,
    /// Show the changes since this output of --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let baseline = self.baseline.as_deref().map(files::read_json).transpose()?;
        let inputs = self.inputs.read_inputs()?;
        let config = self.inputs.read_config(&inputs, false)?;
        let (input, linked) = (&inputs.input, &inputs.linked);
        ensure!(self.report.why.is_none() || !linked.is_empty(), "--why needs --wasm");
        if let Some(path) = &self.report.html {
            self.inputs.check_output(&inputs, path)?;
            files::check_output(path, self.baseline.as_slice())?;
        }

        let costs = &measure_costs(input, &config).with_context(|| self.inputs.format_paths())?;
        let (attribution, module) = &attribute_input(input, linked)?;
        let subject = Subject { linked, attribution, module, script: &input.script, costs };
        let (items, heat_map) = attribute_bundle(&inputs.bundle, &costs.script)?;
        let report = Report::with_script_items(&subject, items, self.report.limit);
        self.report.write_outputs(&subject, &report, baseline.as_ref(), &heat_map.render_fragment())
    }
}
