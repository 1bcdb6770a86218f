//! Locates the checkout, its tools and their tuning.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use xtask::{build_artifact, create_cargo_command, run_node, run_program};

#[derive(Clone)]
pub struct Workspace {
    /// The checkout to build: the one that contains the current directory.
    pub root: PathBuf,
    /// The `xtask` directory that cargo ran this program from. It supplies the tools and the tuning.
    pub xtask_directory: PathBuf,
    /// The path of the native wasm-opt, once [`Self::build_native_wasm_opt`] has run.
    native_wasm_opt_path: Option<PathBuf>,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let arguments = ["locate-project", "--workspace", "--message-format=plain"];
        let manifest = run_program(create_cargo_command(&env::current_dir()?).args(arguments))?;
        let mut root = PathBuf::from(String::from_utf8(manifest)?.trim_end());
        root.pop();
        let xtask_directory =
            env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?.into();
        Ok(Self { root, xtask_directory, native_wasm_opt_path: None })
    }

    /// Returns the path of a file that every build of the entry leaves behind.
    pub fn get_output_path(&self, file_name: &str) -> PathBuf {
        self.root.join("target/entry").join(file_name)
    }

    /// Returns this workspace with the `wasm-opt` crate as its optimizer. That starts faster than
    /// the npm package's, which pays for compiling its C++ only over the many runs of a search.
    pub fn build_native_wasm_opt(&self) -> Result<Self> {
        let progress = ProgressBar::new_spinner()
            .with_message("building wasm-opt, which takes about 15 minutes the first time");
        progress.enable_steady_tick(Duration::from_millis(500));
        let mut cargo = create_cargo_command(&self.xtask_directory);
        let artifact = build_artifact(cargo.arg("build"), &["--package=xtask-wasm-opt"])?;
        progress.finish_and_clear();
        Ok(Self { native_wasm_opt_path: Some(artifact.path), ..self.clone() })
    }

    pub fn create_wasm_opt_command(&self) -> Result<Command> {
        if let Some(path) = &self.native_wasm_opt_path {
            return Ok(Command::new(path));
        }
        xtask::install_npm_packages(&self.xtask_directory)?;
        let mut node = Command::new("node");
        node.arg(self.xtask_directory.join("node_modules/binaryen/bin/wasm-opt"));
        Ok(node)
    }

    /// Runs a script of `xtask/js`, with JSON on its standard input and output.
    pub fn run_script<T: DeserializeOwned>(&self, file_name: &str, input: &Value) -> Result<T> {
        run_node(&[&self.xtask_directory.join("js").join(file_name)], input.to_string().as_bytes())
    }
}
