//! `pack13k pack`.

use super::inputs::{InputOptions, Inputs};
use crate::cli::{OVER_LIMIT, parse_byte_count, print_output};
use crate::tune::{Budget, tune_config};
use crate::{ModelConfig, files};
use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("budget").args(["tune", "trials"])))]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    /// The zip to write, or the page if FILE ends in .html
    #[arg(long, short, value_name = "FILE", default_value = "game.zip")]
    output: PathBuf,
    /// The most bytes that the zip may have, such as 13k or 13312. Over it, nothing is written
    #[arg(long, value_name = "BYTES", default_value = "13k", value_parser = parse_byte_count)]
    limit: usize,
    /// First fit the model to the input for this long, and save the settings
    #[arg(long, value_name = "SECONDS")]
    tune: Option<u32>,
    /// Like --tune, but for a number of trials, which gives the same settings on every machine
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
    /// The seed of the search [default: 0 with --trials, and random with --tune]
    #[arg(long, value_name = "N", requires = "budget")]
    seed: Option<u64>,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let inputs = self.inputs.read_inputs()?;
        inputs.input.check_length().with_context(|| self.inputs.format_paths())?;
        self.inputs.check_output(&inputs, &self.output)?;
        let writes_page = files::has_extension(&self.output, "html");
        let copies = if writes_page { self.plan_copies(&inputs)? } else { Vec::new() };
        let config = self.prepare_config(&inputs)?;
        let package = crate::pack(&inputs.input, &config)?;

        let (output, length, limit) = (self.output.display(), package.zip.len(), self.limit);
        if length > limit {
            let excess = length - limit;
            eprintln!(
                "{output} was not written: {length} bytes of {limit}, {excess} over the limit"
            );
            if self.output.exists() {
                eprintln!("The existing {output} is STALE: it is from an earlier run.");
            }
            eprintln!("`pack13k size` with --top 10 shows where the bytes go.");
            return Ok(OVER_LIMIT.into());
        }
        copies.iter().try_for_each(|(path, contents)| files::write_bytes(path, contents))?;
        files::write_bytes(
            &self.output,
            if writes_page { package.html.into() } else { package.zip },
        )?;
        let unit = if writes_page { "zipped bytes" } else { "bytes" };
        print_output(format!("{output}: {length} {unit} of {limit}, {} left\n", limit - length))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Returns the path and the contents of each file that the page needs beside it.
    fn plan_copies<'a>(&self, inputs: &'a Inputs) -> Result<Vec<(PathBuf, &'a [u8])>> {
        let files = inputs.input.document.iter().flat_map(|document| &document.files);
        let copies = files.map(|(name, contents)| {
            let path = self.output.with_file_name("").join(name);
            self.inputs.check_output(inputs, &path)?;
            ensure!(
                !files::is_same_file(&path, &self.output)
                    && (!path.exists() || files::read_bytes(&path)? == *contents),
                "{} would be replaced by the game's {name:?}; delete it, or choose another --output",
                path.display()
            );
            Ok((path, &contents[..]))
        });
        copies.collect()
    }

    /// Reads the settings, and tunes them if there is a budget.
    fn prepare_config(&self, inputs: &Inputs) -> Result<ModelConfig> {
        let (budget, default_seed) = match (self.tune, self.trials) {
            (Some(seconds), _) => {
                (Budget::Duration(Duration::from_secs(seconds.into())), fastrand::u64(..))
            }
            (_, Some(count)) => (Budget::Trials(count.into()), 0),
            (None, None) => return self.inputs.read_config(inputs, false),
        };
        let path = self.inputs.get_settings_path();
        files::check_output(path, &inputs.paths)?;
        let config = self.inputs.read_config(inputs, true)?;
        let save = |config: &ModelConfig| files::write_json(path, config);
        save(&config)?;
        let config =
            tune_config(&inputs.input, config, budget, self.seed.unwrap_or(default_seed), save)?;
        eprintln!("The settings are in {}.", path.display());
        Ok(config)
    }
}
