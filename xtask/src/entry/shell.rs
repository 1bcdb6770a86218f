//! Minifies the web shell, and gives the wasm's exports the short names that it then uses.

use crate::files;
use crate::workspace::Workspace;
use anyhow::Result;
use pack13k::wasm;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use wasm_encoder::ExportSection;
use wasmparser::ExternalKind;

#[derive(Clone, Deserialize)]
pub struct Shell {
    pub script: String,
    /// The script's free variables. It declares no global of its own.
    pub globals: BTreeSet<String>,
    /// The short name of each export that the script uses.
    short_names: BTreeMap<String, String>,
    /// The exports that only return a constant. The script holds that in place of the call.
    #[serde(default)]
    constants: BTreeMap<String, i32>,
}

impl Shell {
    pub fn minify(workspace: &Workspace, linked: &[u8]) -> Result<Self> {
        let mut source = files::read_text(&workspace.root.join("src/web/shell.js"))?;
        let exports = wasm::parse_exports(linked)?;
        // The game imports nothing, so a function's index is that of its body.
        let bodies = wasm::parse_bodies(linked)?;
        let mut constants = BTreeMap::new();
        for export in exports.iter().filter(|export| export.kind == ExternalKind::Func) {
            if let [instruction, _end] = &bodies[export.index as usize].instructions[..]
                && let Some(value) = wasm::parse_constant(&linked[instruction.clone()])
            {
                let call = Regex::new(&format!(r"[\w.]+\.{}\(\)", regex::escape(export.name)))?;
                source = call.replace_all(&source, format!("({value})")).into();
                constants.insert(export.name.into(), value);
            }
        }
        let exports: Vec<_> = exports.iter().map(|export| export.name).collect();
        let request = json!({ "shell": source, "exports": exports });
        Ok(Self { constants, ..workspace.run_script("minify.js", &request)? })
    }

    /// Returns `module` with only the exports that the script uses, under their short names.
    pub fn rename_exports(&self, module: &[u8]) -> Result<Vec<u8>> {
        let mut exports = wasm::parse_exports(module)?;
        // Consecutive names pack smaller.
        exports.sort_by_key(|export| self.short_names.get(export.name));
        let mut section = ExportSection::new();
        for export in exports {
            if let Some(name) = self.short_names.get(export.name) {
                section.export(name, export.kind.into(), export.index);
            }
        }
        wasm::replace_sections(module, &[&section])
    }

    /// Returns what became of each export, for the tools that drive the shipped wasm.
    pub fn describe_exports(&self) -> Value {
        let names = self.short_names.iter().map(|(name, short_name)| (name, json!(short_name)));
        names.chain(self.constants.iter().map(|(name, value)| (name, json!(value)))).collect()
    }
}
