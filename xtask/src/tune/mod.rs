//! `cargo xtask dist --tune`: searches for settings that make the zip smaller. Each improvement is
//! saved in `xtask/tuning` at once, so the search may be stopped at any time.

mod flags;
mod inlining;
mod memory;

use crate::entry::compile::{CompiledGame, compile_game};
use crate::entry::shell::Shell;
use crate::entry::tuning::{Tuning, write_tuning};
use crate::entry::{Program, RelocatedGame, create_module_input};
use crate::workspace::Workspace;
use anyhow::Result;
use pack13k::tune::{Budget, Search, tune_model, tune_variable_names};
use pack13k::{Model, SectionKind, wasm};
use std::collections::{BTreeMap, HashMap};
use std::slice;
use std::time::Duration;
use wasm_layout::{Layout, tune_layout};

#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// Which functions are inlined
    Inlining,
    /// The options of rustc and LLVM
    Compiler,
    /// The passes of wasm-opt
    Passes,
    /// The order and the addresses of the tables and the state
    Memory,
    /// The model's contexts and rates
    Model,
    /// The order of functions, the locals of values and the forms of instructions. A change in the
    /// first three stages invalidates much of it
    Layout,
    /// The names of the unpacker's variables
    Unpacker,
}

pub fn run_stage(workspace: &Workspace, stage: Stage, duration: Duration) -> Result<()> {
    let tuning = Tuning::read(workspace)?;
    let program = Program::build(workspace, &tuning)?;
    let (input, config) = (&program.create_input(), tuning.model.clone());
    let save_model = |config: &_| write_tuning(workspace, "model", config);
    let mut search =
        Search::start(&stage.to_string(), Budget::Duration(duration), fastrand::u64(..));
    let (shell, model, cache) = (program.shell, Model::default(), HashMap::new());
    let mut evaluator = Evaluator { workspace, shell, model, cache };
    match stage {
        Stage::Inlining => inlining::tune_inlining(&mut evaluator, tuning, &mut search)?,
        Stage::Compiler => flags::tune_compiler(&mut evaluator, tuning, &mut search)?,
        Stage::Passes => flags::tune_passes(&mut evaluator, tuning, &mut search)?,
        Stage::Memory => memory::tune_memory(&evaluator, &tuning, &mut search)?,
        Stage::Model => drop(tune_model(slice::from_ref(input), config, &mut search, save_model)?),
        Stage::Layout => {
            let save = |layout: &_| write_tuning(workspace, "layout", layout);
            tune_layout(&program.optimized.code, &tuning.layout, &config, &mut search, save)?;
        }
        Stage::Unpacker => drop(tune_variable_names(input, config, &mut search, save_model)?),
    }
    search.finish();
    Ok(())
}

/// Estimates the packed size of the module under trial settings.
struct Evaluator<'a> {
    workspace: &'a Workspace,
    shell: Shell,
    model: Model,
    /// Results by compiled module. Many options of LLVM change nothing.
    cache: HashMap<Vec<u8>, Evaluation>,
}

#[derive(Clone)]
struct Evaluation {
    /// In packed bytes.
    size: f32,
    /// The part of `size` that is attributed to each function or table.
    costs: BTreeMap<String, f32>,
}

impl Evaluator<'_> {
    /// Compiles the game, and evaluates it after one run of wasm-opt. That ranks the compiler's
    /// settings as well as all the runs would.
    fn compile_and_evaluate(&mut self, tuning: &Tuning) -> Result<(CompiledGame, Evaluation)> {
        let game = compile_game(self.workspace, &tuning.flags, &tuning.inlining)?;
        let key = wasm::strip_custom_sections(&game.linked, &[])?;
        if !self.cache.contains_key(&key) {
            let relocated = RelocatedGame::new(&game, &tuning.memory)?;
            let evaluation = self.evaluate(&relocated, &[vec!["-Oz".into()]], tuning)?;
            self.cache.insert(key.clone(), evaluation);
        }
        Ok((game, self.cache[&key].clone()))
    }

    fn evaluate(
        &mut self,
        game: &RelocatedGame,
        runs: &[Vec<String>],
        tuning: &Tuning,
    ) -> Result<Evaluation> {
        let optimized = game.optimize(self.workspace, &self.shell, runs)?;
        // The tuned locals and forms suit only the current code, so they would hide a gain.
        let layout = Layout::default();
        let (module, _) = optimized.apply_layout(&layout, &game.attribution)?;
        let input = create_module_input(&module, &game.attribution);
        let kinds = [SectionKind::Code, SectionKind::Data];
        let byte_costs = self.model.estimate_module_costs(&input, &kinds, &tuning.model);
        let mut origin_costs = BTreeMap::<usize, f32>::new();
        for (&origin, cost) in module.origins.iter().zip(&byte_costs) {
            *origin_costs.entry(origin).or_default() += cost;
        }
        let mut costs = BTreeMap::<String, f32>::new();
        for (origin, cost) in origin_costs {
            *costs.entry(game.attribution[origin].symbol.to_string()).or_default() += cost;
        }
        Ok(Evaluation { size: byte_costs.iter().sum(), costs })
    }
}
