//! Builds the entry: compiles the game, shrinks it and its shell, and packs the two.

pub mod call_graph;
pub mod compile;
pub mod optimize;
pub mod shell;
pub mod tuning;

use crate::files;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};
use compile::{CompiledGame, compile_game, compile_module, create_symbol_parser};
use optimize::optimize_module;
use pack13k::attribution::{AttributedModule, Attribution, ItemKind, Mapping};
use pack13k::report::Subject;
use pack13k::wasm::{self, SectionId};
use pack13k::{Input, Package};
use serde::Deserialize;
use serde_json::json;
use shell::Shell;
use tuning::{StaleNames, Tuning};
use wasm_layout::memory::{MemoryLayout, merge_data_segments};
use wasm_layout::{Code, Layout};

pub const PAGE_NAME: &str = "index.html";
pub const ZIP_NAME: &str = "thirteen-below.zip";

/// The game with its data at the tuned addresses.
pub struct RelocatedGame {
    pub linked: Vec<u8>,
    pub attribution: Attribution,
}

impl RelocatedGame {
    pub fn new(game: &CompiledGame, layout: &MemoryLayout) -> Result<Self> {
        Self::with_addresses(game, &game.parse_memory()?.assign_addresses(layout))
    }

    pub fn with_addresses(game: &CompiledGame, addresses: &[usize]) -> Result<Self> {
        let linked = game.parse_memory()?.relocate(addresses)?;
        let attribution = Attribution::new(&linked, create_symbol_parser(), &game.assets)?;
        Ok(Self { linked, attribution })
    }

    /// Runs wasm-opt, and disassembles the result.
    pub fn optimize(
        &self,
        workspace: &Workspace,
        shell: &Shell,
        runs: &[Vec<String>],
    ) -> Result<OptimizedGame> {
        let Self { linked, attribution } = self;
        let module = shell.rename_exports(linked)?;
        let (named, mappings) = optimize_module(workspace, &module, &attribution.mappings, runs)?;
        let unused_ids = [SectionId::Custom, SectionId::DataCount].map(u8::from);
        let module = wasm::edit_sections(&named, |id, contents| {
            (!unused_ids.contains(&id)).then(|| contents.into())
        })?;
        let module = wasm::replace_sections(&module, &[&merge_data_segments(linked)?])?;
        let module = attribution.attribute_module(module, &mappings)?;
        let names = wasm::parse_metadata(&named)?.function_names;
        let code = Code::parse(
            &module.bytes,
            |index| attribution.parser.parse(names.get(&index).unwrap_or(&"")).to_string(),
            |offset| attribution[module.origins[offset]].symbol.to_string(),
        )?;
        Ok(OptimizedGame { code, origins: module.origins })
    }
}

pub struct OptimizedGame {
    pub code: Code,
    /// The origin of each byte of the module that `code` was parsed from.
    origins: Vec<usize>,
}

impl OptimizedGame {
    /// Returns the final module, and the names in `layout` that no longer fit.
    pub fn apply_layout(
        &self,
        layout: &Layout,
        attribution: &Attribution,
    ) -> Result<(AttributedModule, Vec<String>)> {
        let (arrangement, stale_names) = self.code.load_layout(layout);
        let arranged = self.code.arrange(&arrangement)?;
        let mappings = arranged.map_origins(&self.origins);
        Ok((attribution.attribute_module(arranged.bytes, &mappings)?, stale_names))
    }
}

/// The packer's input, with what is known about its origins.
pub struct Program {
    pub relocated: RelocatedGame,
    pub optimized: OptimizedGame,
    pub module: AttributedModule,
    pub shell: Shell,
    pub stale_names: [StaleNames; 3],
}

impl Program {
    pub fn build(workspace: &Workspace, tuning: &Tuning) -> Result<Self> {
        eprintln!("compiling the game");
        let game = compile_game(workspace, &tuning.flags, &tuning.inlining)?;
        let relocated = RelocatedGame::new(&game, &tuning.memory)?;
        let shell = Shell::minify(workspace, &relocated.linked)?;
        eprintln!("running wasm-opt");
        let optimized = relocated.optimize(workspace, &shell, &tuning.flags.wasm_opt)?;
        let (module, stale_layout) =
            optimized.apply_layout(&tuning.layout, &relocated.attribution)?;
        let stale_names = [
            ("inlining", game.call_graph.find_stale_names(&tuning.inlining)),
            ("memory", game.parse_memory()?.sort_blocks(&tuning.memory).1),
            ("layout", stale_layout),
        ];
        let stale_names = stale_names.map(|(field, names)| StaleNames { field, names });
        Ok(Self { relocated, optimized, module, shell, stale_names })
    }

    pub fn create_input(&self) -> Input {
        let input = create_module_input(&self.module, &self.relocated.attribution);
        let Shell { script, globals, .. } = self.shell.clone();
        Input { script, script_globals: Some(globals), ..input }
    }
}

pub fn get_sprite_kind() -> ItemKind {
    ItemKind::Asset("sprite".into())
}

pub fn create_module_input(module: &AttributedModule, attribution: &Attribution) -> Input {
    let pixels = attribution.find_range(module, &get_sprite_kind());
    Input { module: module.bytes.clone(), pixels, ..Input::default() }
}

pub struct Entry {
    program: Program,
    pub package: Package,
}

impl Entry {
    /// Builds and packs the game with the committed tuning, and verifies the page under Node.js.
    /// Leaves the results in `target/entry`, whatever their size.
    pub fn build(workspace: &Workspace) -> Result<Self> {
        let tuning = Tuning::read(workspace)?;
        let program = Program::build(workspace, &tuning)?;
        program.stale_names.iter().for_each(StaleNames::print_warning);
        let input = program.create_input();
        eprintln!("packing");
        let package = pack13k::pack(&input, &tuning.model)?;
        unpack_page(workspace, &package.html, &input)?;

        let entry = Self { program, package };
        let exports = entry.program.shell.describe_exports().to_string();
        let inputs = [
            ("game.wasm", &input.module[..]),
            ("shell.js", input.script.as_bytes()),
            ("exports.json", exports.as_bytes()),
        ];
        for (name, contents) in inputs.into_iter().chain(entry.get_files()) {
            files::write_atomically(&workspace.get_output_path(name), contents)?;
        }
        Ok(entry)
    }

    /// Returns the name and the contents of each file of `dist/`.
    pub fn get_files(&self) -> [(&str, &[u8]); 2] {
        [(PAGE_NAME, self.package.html.as_bytes()), (ZIP_NAME, &self.package.zip)]
    }

    pub fn get_report_subject(&self) -> Subject<'_> {
        let Program { relocated, module, shell, .. } = &self.program;
        let RelocatedGame { linked, attribution } = relocated;
        Subject { linked, attribution, module, script: &shell.script, costs: &self.package.costs }
    }
}

/// Builds the library of `package` as wasm, with the entry's compiler options and wasm-opt.
pub fn build_library_module(workspace: &Workspace, package: &str) -> Result<Vec<u8>> {
    let flags = Tuning::read(workspace)?.flags;
    let linked = fs_err::read(compile_module(workspace, &["--package", package], &flags)?.path)?;
    let (module, _) = optimize_module(workspace, &linked, &[Mapping::default()], &flags.wasm_opt)?;
    wasm::strip_custom_sections(&module, &[])
}

/// Runs the unpacker of a page under Node.js, and checks that it yields `input`. Returns the
/// milliseconds that it took.
pub fn unpack_page(workspace: &Workspace, html: &str, input: &Input) -> Result<f64> {
    #[derive(Deserialize)]
    struct Unpacked {
        module: Vec<u8>,
        has_script: bool,
        milliseconds: f64,
    }
    let request = json!({ "html": html, "script": input.script });
    let unpacked: Unpacked = workspace.run_script("unpack.js", &request)?;
    ensure!(unpacked.has_script, "the page does not unpack to the script");
    ensure!(unpacked.module == input.module, "the page does not unpack to the module");
    Ok(unpacked.milliseconds)
}
