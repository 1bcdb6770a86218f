//! The input options of both subcommands.

use crate::bundle::Bundle;
use crate::report::script::get_map_path;
use crate::zip::PAGE_NAME;
use crate::{Input, ModelConfig, files, wasm};
use anyhow::{Result, ensure};
use clap::ArgGroup;
use std::path::{Path, PathBuf};

const DEFAULT_SETTINGS_PATH: &str = "pack13k.json";

#[derive(clap::Args)]
#[command(group(ArgGroup::new("input").args(["game", "wasm", "script"]).required(true).multiple(true)))]
pub struct InputOptions {
    /// The directory of a built game, or its page
    #[arg(value_name = "DIRECTORY", conflicts_with_all = ["wasm", "script"])]
    game: Option<PathBuf>,
    /// A module. The script finds its bytes, less any custom sections, in the array `a`
    #[arg(long, value_name = "FILE")]
    wasm: Option<PathBuf>,
    /// A script, which runs while an empty page is being parsed
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Keep the comments, spacing and variable names of scripts
    #[arg(long)]
    verbatim: bool,
    /// The model's settings [default: pack13k.json, if it exists]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

#[derive(Default)]
pub struct Inputs {
    pub input: Input,
    pub bundle: Bundle,
    /// The module with its custom sections.
    pub linked: Vec<u8>,
    /// Every file that is read, or that would be if it existed, other than the settings.
    pub paths: Vec<PathBuf>,
    /// The directory whose files are packed.
    directory: Option<PathBuf>,
}

impl InputOptions {
    pub fn read_inputs(&self) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        if let Some(game) = &self.game {
            let page = if game.is_dir() { game.join(PAGE_NAME) } else { game.clone() };
            inputs.bundle = Bundle::read_page(&page, self.get_settings_path(), self.verbatim)?;
            let directory = page.with_file_name("");
            let files = inputs.bundle.document.iter().flat_map(|document| &document.files);
            inputs.paths.extend(files.map(|(name, _)| directory.join(name)));
            inputs.directory = Some(directory.join("."));
        }
        if let Some(path) = &self.script {
            inputs.bundle = Bundle::read_script(path, self.verbatim)?;
        }
        let mut module = Vec::new();
        if let Some(path) = &self.wasm {
            inputs.linked = wasm::read_module(path)?;
            module = wasm::strip_custom_sections(&inputs.linked, &[])?;
            inputs.paths.push(path.clone());
        }
        inputs.input = inputs.bundle.create_input(module);
        let Bundle { sources, scripts, .. } = &inputs.bundle;
        inputs.paths.extend(sources.iter().map(|source| source.path.clone()));
        let maps = scripts
            .iter()
            .map(|script| get_map_path(&sources[script.source_index], script.range.clone()));
        inputs.paths.extend(maps);
        Ok(inputs)
    }

    /// Returns the paths that were given, for an error message.
    pub fn format_paths(&self) -> String {
        let paths = self.game.iter().chain(&self.wasm).chain(&self.script);
        Vec::from_iter(paths.map(|path| path.display().to_string())).join(" and ")
    }

    pub fn get_settings_path(&self) -> &Path {
        self.settings.as_deref().unwrap_or(Path::new(DEFAULT_SETTINGS_PATH))
    }

    /// A missing file is an error only if it was named, and is not about to be created.
    pub fn read_config(&self, inputs: &Inputs, will_create: bool) -> Result<ModelConfig> {
        let path = self.get_settings_path();
        let is_required = self.settings.is_some() && !will_create;
        if is_required || path.exists() {
            return ModelConfig::read(path);
        }
        Ok(ModelConfig::for_script_length(inputs.input.script.len()))
    }

    /// Refuses an `output` that this run or a later one would read.
    pub fn check_output(&self, inputs: &Inputs, output: &Path) -> Result<()> {
        files::check_output(output, &inputs.paths)?;
        files::check_output(output, &[self.get_settings_path()])?;
        // A zip that nothing refers to is not packed.
        if let Some(directory) =
            inputs.directory.as_deref().filter(|_| !files::has_extension(output, "zip"))
        {
            ensure!(
                !files::resolve_path(output).starts_with(files::resolve_path(directory)),
                "{} is in the game's directory, so the next run would pack it",
                output.display()
            );
        }
        Ok(())
    }
}
