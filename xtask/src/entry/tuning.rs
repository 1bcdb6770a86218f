//! The files of `xtask/tuning`, which `dist --tune` writes and every build reads.

use crate::files;
use crate::workspace::Workspace;
use anyhow::Result;
use pack13k::ModelConfig;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;
use wasm_layout::Layout;
use wasm_layout::memory::MemoryLayout;

#[derive(Clone)]
pub struct Tuning {
    pub flags: Flags,
    pub inlining: Inlining,
    pub memory: MemoryLayout,
    pub layout: Layout,
    pub model: ModelConfig,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    pub rustc: Vec<String>,
    pub llvm: Vec<String>,
    /// The arguments of each run of wasm-opt, in order.
    pub wasm_opt: Vec<Vec<String>>,
}

/// Overrides of LLVM's inlining decisions, by the names that the size report uses.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inlining {
    pub never: BTreeSet<String>,
    /// A name that ends in `*` matches by prefix. `never` has priority.
    pub always: BTreeSet<String>,
}

impl Tuning {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        Ok(Self {
            flags: files::read_json(&get_path(workspace, "flags"))?,
            inlining: files::read_json(&get_path(workspace, "inlining"))?,
            memory: files::read_json(&get_path(workspace, "memory"))?,
            layout: files::read_json(&get_path(workspace, "layout"))?,
            model: ModelConfig::read(&get_path(workspace, "model"))?,
        })
    }
}

/// Writes the file for one field of [`Tuning`].
pub fn write_tuning(workspace: &Workspace, field: &str, value: &impl Serialize) -> Result<()> {
    files::write_json(&get_path(workspace, field), value)
}

fn get_path(workspace: &Workspace, field: &str) -> PathBuf {
    workspace.root.join(format!("xtask/tuning/{field}.json"))
}

/// The names in one tuning file that match nothing in the current build.
pub struct StaleNames {
    /// The field of [`Tuning`], which is also the stage of `dist --tune`.
    pub field: &'static str,
    pub names: Vec<String>,
}

impl StaleNames {
    pub fn print_warning(&self) {
        const MAX_LISTED: usize = 5;
        let Self { field, names } = self;
        if names.is_empty() {
            return;
        }
        let mut list = names[..names.len().min(MAX_LISTED)].join(", ");
        if names.len() > MAX_LISTED {
            list += &format!(" and {} more", names.len() - MAX_LISTED);
        }
        eprintln!(
            "note: tuning/{field}.json no longer matches {list}; \
             `cargo xtask dist --tune {field}` updates it"
        );
    }
}
