//! `pack13k pack`.

use super::{InputPaths, OVER_LIMIT, SettingsOption, parse_byte_count, print_output};
use crate::tune::{Budget, tune_config};
use crate::{Input, ModelConfig, files};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputPaths,
    /// The zip to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The most bytes that the zip may have, such as 13k or 13312. Over it, no zip is written
    #[arg(long, value_name = "BYTES", default_value = "13k", value_parser = parse_byte_count)]
    limit: usize,
    /// First fit the model to the input for this long, and save the settings
    #[arg(long, value_name = "SECONDS")]
    tune: Option<u32>,
    #[command(flatten)]
    settings: SettingsOption,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let output = self.output.display();
        let paths = [self.inputs.wasm.as_deref(), self.inputs.script.as_deref()];
        let paths: Vec<_> = paths.into_iter().flatten().collect();
        let is_output = |path| same_file::is_same_file(path, &self.output).unwrap_or(false);
        ensure!(
            !paths.iter().copied().chain([self.settings.get_settings_path()]).any(is_output),
            "{output} is both an input and the output"
        );
        let input = self.inputs.read_input()?.0;
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        input.check_length().with_context(|| names.join(" and "))?;

        let mut config = self.settings.read_config(self.tune.is_some())?;
        if let Some(seconds) = self.tune {
            config = self.tune_config(&input, config, Duration::from_secs(seconds.into()))?;
        }
        let zip = crate::pack(&input, &config)?.zip;
        let (length, limit) = (zip.len(), self.limit);
        if length > limit {
            let excess = length - limit;
            eprintln!(
                "{output} was not written: {length} bytes of {limit}, {excess} over the limit"
            );
            return Ok(OVER_LIMIT.into());
        }
        files::write_bytes(&self.output, zip)?;
        print_output(format!("{output}: {length} bytes of {limit}, {} left\n", limit - length))?;
        Ok(ExitCode::SUCCESS)
    }

    fn tune_config(
        &self,
        input: &Input,
        config: ModelConfig,
        duration: Duration,
    ) -> Result<ModelConfig> {
        let path = self.settings.get_settings_path();
        let save = |config: &ModelConfig| files::write_json(path, config);
        save(&config)?;
        let config =
            tune_config(input, config, Budget::Duration(duration), fastrand::u64(..), save)?;
        eprintln!("The settings are in {}.", path.display());
        Ok(config)
    }
}
