//! Runs rustc under the `entry` profile.

use super::call_graph::CallGraph;
use super::tuning::{Flags, Inlining};
use crate::cargo::{Artifact, WASM_TARGET, build_artifact, create_cargo_command, install_target};
use crate::files;
use crate::workspace::Workspace;
use anyhow::{Context, Result, bail};
use fs_err::{self as fs, File};
use pack13k::attribution::{AssetTable, SymbolParser};
use wasm_layout::memory::Memory;

/// The length of the game's stack, in bytes.
const STACK_LENGTH: usize = 1 << 20;
/// Relative to the checkout, because LLVM's options cannot contain a space.
const IR_DIRECTORY: &str = "target/entry/llvm-ir";

pub const GAME_ARGUMENTS: [&str; 3] = [
    "--package=thirteen-below",
    "--no-default-features",
    // The report learns from this which function each instruction came from.
    "--config=profile.entry.debug='limited'",
];

/// The game as the linker leaves it.
pub struct CompiledGame {
    pub linked: Vec<u8>,
    pub assets: Vec<AssetTable>,
    pub call_graph: CallGraph,
}

impl CompiledGame {
    pub fn parse_memory(&self) -> Result<Memory<'_>> {
        Memory::parse(&self.linked, STACK_LENGTH, &create_symbol_parser())
    }
}

pub fn create_symbol_parser() -> SymbolParser {
    SymbolParser { root_crate: "thirteen_below".into() }
}

pub fn compile_game(
    workspace: &Workspace,
    flags: &Flags,
    inlining: &Inlining,
) -> Result<CompiledGame> {
    let mut flags = flags.clone();
    let link_arguments = ["--no-merge-data-segments", "--emit-relocs", "-z"];
    flags.rustc.extend(link_arguments.map(|argument| format!("-Clink-arg={argument}")));
    flags.rustc.push(format!("-Clink-arg=stack-size={STACK_LENGTH}"));
    flags.llvm.push(format!("-print-before=forceattrs -ir-dump-directory={IR_DIRECTORY}"));

    // Another xtask could otherwise be writing the IR while this one reads it.
    fs::create_dir_all(workspace.root.join(IR_DIRECTORY))?;
    let lock = File::create(workspace.get_output_path("llvm-ir.lock"))?;
    lock.lock()?;

    // LLVM takes linker names, which only a compilation reveals. They do not depend on its options,
    // so the previous build's mostly still hold, and otherwise the second pass has the right ones.
    let mut llvm_options = read_call_graph(workspace)?.get_llvm_options(inlining);
    for _ in 0..2 {
        let flags = Flags { llvm: [&flags.llvm[..], &llvm_options].concat(), ..flags.clone() };
        let artifact = compile_module(workspace, &GAME_ARGUMENTS, &flags)?;
        let call_graph = read_call_graph(workspace)?;
        if call_graph.functions.is_empty() {
            bail!(
                "{IR_DIRECTORY} is empty; run `cargo clean --profile entry --target wasm32-unknown-unknown`"
            );
        }
        let used_options =
            std::mem::replace(&mut llvm_options, call_graph.get_llvm_options(inlining));
        if used_options == llvm_options {
            let directory = artifact.output_directory.context("the game has no build script")?;
            let assets = files::read_json(&directory.join("assets.json"))?;
            return Ok(CompiledGame { linked: fs::read(&artifact.path)?, assets, call_graph });
        }
    }
    bail!("the source changed during the build")
}

/// Builds a library as a wasm module.
pub fn compile_module(
    workspace: &Workspace,
    cargo_arguments: &[&str],
    flags: &Flags,
) -> Result<Artifact> {
    let shell = workspace.create_shell()?;
    install_target(&shell, WASM_TARGET)?;
    let cargo = create_cargo_command(&shell)
        // This turns off rustc's own inliner, which leaves every decision to LLVM and the tuning.
        .env("CARGO_INCREMENTAL", "1")
        .args(["rustc", "--lib", "--crate-type=cdylib", "--profile=entry", "--target", WASM_TARGET])
        .args(cargo_arguments);
    let llvm_arguments = format!("-Cllvm-args=-opt-bisect-verbose=false {}", flags.llvm.join(" "));
    let mut rustc_arguments = vec!["--", "-Clink-arg=--no-stack-first", &llvm_arguments];
    rustc_arguments.extend(flags.rustc.iter().map(String::as_str));
    build_artifact(cargo, &rustc_arguments)
}

/// Parses the IR of the most recent compilation. Empty before the first.
fn read_call_graph(workspace: &Workspace) -> Result<CallGraph> {
    let entries = fs::read_dir(workspace.root.join(IR_DIRECTORY)).into_iter().flatten().flatten();
    let newest = entries.max_by_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
    let ir = newest.map(|entry| files::read_text(&entry.path())).transpose()?;
    Ok(CallGraph::parse(&ir.unwrap_or_default(), &create_symbol_parser()))
}
