//! `cargo xtask dist`.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use pack13k::cli::{OVER_LIMIT, parse_byte_count, print_output};
use pack13k::report::{Report, Summary, text};
use std::process::ExitCode;
use std::time::Duration;
use xtask::entry::{Entry, ZIP_NAME};
use xtask::files;
use xtask::tune::{self, Stage};
use xtask::workspace::Workspace;

/// The report on the committed entry, with which `size` compares.
const BASELINE_PATH: &str = "xtask/prices.json";

#[derive(clap::Args)]
#[command(after_help = "\
Environment:
  WASM_OPT  A native wasm-opt for --tune, in place of compiling one")]
pub struct Options {
    /// The most bytes that the zip may have. Over it, dist/ is left unchanged
    #[arg(long, value_name = "BYTES", default_value = "13k", value_parser = parse_byte_count)]
    limit: usize,
    /// Write nothing to dist/, and fail unless it is what the source builds
    #[arg(long)]
    check: bool,
    /// First search for better settings, in these stages or else in all, and save them
    #[arg(long, value_name = "STAGE", num_args = 0.., value_delimiter = ',', conflicts_with = "check")]
    tune: Option<Vec<Stage>>,
    /// How long each stage of the search lasts
    #[arg(long, value_name = "N", default_value_t = 180, requires = "tune")]
    seconds: u32,
}

impl Options {
    pub fn run(self, workspace: &Workspace) -> Result<ExitCode> {
        if let Some(stages) = &self.tune {
            let workspace = &workspace.build_native_wasm_opt()?;
            for &stage in if stages.is_empty() { Stage::value_variants() } else { stages } {
                tune::run_stage(workspace, stage, Duration::from_secs(self.seconds.into()))?;
            }
        }
        let entry = Entry::build(workspace)?;
        let report = Report::new(&entry.get_report_subject(), self.limit);
        let (length, limit) = (entry.package.zip.len(), self.limit);
        if length > limit {
            let mut output = Vec::new();
            text::write_report(&mut output, &report, read_baseline(workspace)?.as_ref(), None)?;
            print_output(output)?;
            eprintln!("dist/ is unchanged. The page is at target/entry/index.html.");
            return Ok(OVER_LIMIT.into());
        }

        for (name, contents) in entry.get_files() {
            let path = workspace.root.join("dist").join(name);
            if self.check {
                let is_fresh = fs_err::read(path).is_ok_and(|committed| committed == contents);
                ensure!(is_fresh, "dist/{name} is stale; run `cargo xtask dist`");
            } else {
                files::write_atomically(&path, contents)?;
            }
        }
        if !self.check {
            files::write_json(&workspace.root.join(BASELINE_PATH), &report.summary)?;
        }
        print_output(format!(
            "dist/{ZIP_NAME}: {length} bytes of {limit}, {} left\n",
            limit - length
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Returns `None` before the first `dist`.
pub fn read_baseline(workspace: &Workspace) -> Result<Option<Summary>> {
    let path = workspace.root.join(BASELINE_PATH);
    path.exists().then(|| files::read_json(&path)).transpose()
}
