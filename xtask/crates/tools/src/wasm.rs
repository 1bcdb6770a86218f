//! Builds the entry and the instrumented wasm, and runs the Node.js scripts that load them.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;
use xtask::entry::{Entry, build_library_module};
use xtask::files::write_atomically;
use xtask::workspace::{Workspace, run_node};

/// A workspace whose output directory holds `game.wasm`, `exports.json`, `thirteen-below.zip` and
/// `instrumented.wasm`.
pub struct WasmModules(Workspace);

impl WasmModules {
    /// Builds both modules from the current source, even if the entry exceeds its size limit.
    pub fn build() -> Result<Self> {
        let workspace = Workspace::find()?;
        Entry::build(&workspace)?;
        let module = build_library_module(&workspace, "xtask-instrumented-wasm")?;
        write_atomically(&workspace.get_output_path("instrumented.wasm"), &module)?;
        Ok(Self(workspace))
    }

    /// Runs a script of `js/`, with the modules' directory as its argument and JSON on its standard
    /// input and output.
    pub fn run_script<T: DeserializeOwned>(&self, file_name: &str, input: &Value) -> Result<T> {
        let script = self.0.root.join("xtask/crates/tools/js").join(file_name);
        run_node(&[&script, &self.0.get_output_path("")], input)
    }
}
