//! Builds the entry and the instrumented wasm, and runs the Node.js scripts that load them.

use crate::workspace::{create_cargo_command, find_root};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::PathBuf;
use xtask::{run_node, run_program};

pub struct WasmModules {
    /// Holds `game.wasm`, `exports.json`, `thirteen-below.zip` and `instrumented.wasm`.
    directory: PathBuf,
}

impl WasmModules {
    /// Builds both modules from the current source, even if the entry exceeds its size limit.
    pub fn build() -> Result<Self> {
        let directory = find_root()?.join("target/entry");
        run_program(create_cargo_command()?.args(["xtask", "size", "--limit=1000000"]))?;
        let arguments = ["xtask", "build-wasm", "xtask-instrumented-wasm"];
        run_program(
            create_cargo_command()?.args(arguments).arg(directory.join("instrumented.wasm")),
        )?;
        Ok(Self { directory })
    }

    /// Runs a script of `js/`, with the modules' directory as its argument and JSON on its standard
    /// input and output.
    pub fn run_script<T: DeserializeOwned>(&self, file_name: &str, input: &Value) -> Result<T> {
        let script = find_root()?.join("xtask/crates/tools/js").join(file_name);
        run_node(&[&script, &self.directory], input.to_string().as_bytes())
    }
}
