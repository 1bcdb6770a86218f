//! Locates the checkout, its tools and their tuning.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use xtask::{build_artifact, create_cargo_command, run_node, run_program};

pub struct Workspace {
    /// The checkout to build: the one that contains the current directory.
    pub root: PathBuf,
    /// The `xtask` directory that cargo ran this program from. It supplies the tools and the tuning.
    pub xtask_directory: PathBuf,
    wasm_opt_path: OnceLock<PathBuf>,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let arguments = ["locate-project", "--workspace", "--message-format=plain"];
        let manifest = run_program(create_cargo_command(&env::current_dir()?).args(arguments))?;
        let mut root = PathBuf::from(String::from_utf8(manifest)?.trim_end());
        root.pop();
        let xtask_directory =
            env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?.into();
        Ok(Self { root, xtask_directory, wasm_opt_path: OnceLock::new() })
    }

    /// Returns the path of a file that every build of the entry leaves behind.
    pub fn get_output_path(&self, file_name: &str) -> PathBuf {
        self.root.join("target/entry").join(file_name)
    }

    pub fn create_wasm_opt_command(&self) -> Result<Command> {
        if self.wasm_opt_path.get().is_none() {
            let progress = ProgressBar::new_spinner()
                .with_message("building wasm-opt, which takes about ten minutes the first time");
            progress.enable_steady_tick(Duration::from_millis(500));
            let mut cargo = create_cargo_command(&self.xtask_directory);
            let artifact = build_artifact(cargo.arg("build"), &["--package=xtask-wasm-opt"])?;
            progress.finish_and_clear();
            self.wasm_opt_path.get_or_init(|| artifact.path);
        }
        Ok(Command::new(self.wasm_opt_path.wait()))
    }

    /// Runs a script of `xtask/js`, with JSON on its standard input and output.
    pub fn run_script<T: DeserializeOwned>(&self, file_name: &str, input: &Value) -> Result<T> {
        run_node(&[&self.xtask_directory.join("js").join(file_name)], input.to_string().as_bytes())
    }
}
