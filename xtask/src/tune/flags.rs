//! Searches the options of rustc and LLVM and the passes of wasm-opt, one change at a time.

use super::Evaluator;
use crate::entry::RelocatedGame;
use crate::entry::compile::compile_game;
use crate::entry::tuning::{Flags, Tuning, write_tuning};
use crate::workspace::Workspace;
use anyhow::Result;
use pack13k::tune::Search;

/// A smaller gain, in bytes, is noise.
const MIN_GAIN: f32 = 1.5;

/// Options of rustc, each tried added or removed. `-Cpasses` runs further passes of LLVM.
const RUSTC_OPTIONS: &[&str] = &[
    "-Copt-level=s",
    "-Clto=off",
    // This moves a range iterator's increment to the end of the loop, which saves a local.
    "-Cpasses=function(loop-simplify,sink)",
    "-Cpasses=function(gvn-sink)",
    "-Cpasses=function(gvn-hoist)",
    "-Cpasses=function(newgvn)",
    "-Cpasses=function(mergereturn)",
    "-Cpasses=function(loop(loop-rotate))",
    "-Cpasses=function(reassociate)",
    "-Cpasses=function(nary-reassociate)",
    "-Cpasses=function(separate-const-offset-from-gep)",
    "-Cpasses=function(flatten-cfg)",
    "-Cpasses=function(lower-switch)",
];

/// Options of LLVM, each tried added or removed. Most disable an optimization that gains speed or raw
/// bytes by making the code less regular.
const LLVM_OPTIONS: &[&str] = &[
    "-disable-lsr",
    "-disable-machine-cse",
    "-disable-machine-licm",
    "-disable-machine-sink",
    "-disable-block-placement",
    "-disable-complex-addr-modes",
    "-combiner-store-merging=false",
    "-combiner-reduce-load-op-store-width=false",
    "-enable-dse-partial-store-merging=false",
    "-enable-scalar-pre=false",
    "-enable-load-pre=false",
    "-bonus-inst-threshold=0",
    "-bonus-inst-threshold=4",
    "-jump-threading-threshold=1",
    "-two-entry-phi-node-folding-threshold=0",
    "-phi-node-folding-threshold=1",
    "-phi-node-folding-threshold=4",
    "-simplifycfg-sink-common=false",
    "-simplifycfg-hoist-common=false",
    "-speculate-one-expensive-inst=false",
    "-simplifycfg-merge-cond-stores=false",
    "-inline-threshold=-10",
    "-inline-threshold=0",
    "-inline-threshold=10",
    "-inline-call-penalty=10",
    "-inline-instr-cost=10",
    "-instcombine-negator-enabled=false",
    "-opt-disable=licm",
    "-opt-disable=indvars",
    "-opt-disable=gvn",
    "-opt-disable=reassociate",
    "-opt-disable=correlated-propagation",
    "-opt-disable=div-rem-pairs",
    "-opt-disable=mldst-motion",
    "-opt-disable=constraint-elimination",
    "-opt-disable=dse",
    "-opt-disable=bdce",
    "-opt-disable=loop-unroll-full",
    "-opt-disable=jump-threading",
    "-tail-merge-size=1",
    "-tail-merge-size=2",
    "-tail-merge-size=5",
    "-disable-early-taildup",
    "-disable-peephole",
    "-join-liveintervals=false",
    "-min-jump-table-entries=8",
    "-simplifycfg-branch-fold-threshold=0",
    "-jump-is-expensive=true",
    "-enable-gvn-hoist",
    "-enable-gvn-sink",
    "-opt-disable=early-cse",
    "-opt-disable=memcpyopt",
    "-opt-disable=loop-idiom",
    "-opt-disable=aggressive-instcombine",
    "-opt-disable=tailcallelim",
    "-opt-disable=simple-loop-unswitch",
    "-opt-disable=argpromotion",
    "-opt-disable=callsite-splitting",
];

/// Passes of wasm-opt, each tried added to a run or removed from it.
const PASSES: &[&str] = &[
    "--code-folding",
    "--code-pushing",
    "--coalesce-locals",
    "--coalesce-locals-learning",
    "--constraint-analysis",
    "--dae-optimizing",
    "--generate-global-effects -Oz",
    "--gufa",
    "--inlining-optimizing",
    "--inline-functions-with-loops",
    "--local-cse",
    "--merge-blocks",
    "--merge-locals",
    "--merge-similar-functions",
    "--optimize-instructions",
    "--precompute-propagate",
    "--remove-unused-brs",
    "--reorder-locals",
    "--rse",
    "--simplify-locals",
    "--simplify-locals-nostructure",
    "--simplify-locals-notee",
    "--ssa-nomerge",
    "--vacuum",
    "-aimfs 8",
    "-aimfs 14",
    "-ocimfs 40",
    "-pii 2",
];

pub fn tune_compiler(evaluator: &mut Evaluator, tuning: Tuning, search: &mut Search) -> Result<()> {
    let changes = [RUSTC_OPTIONS, LLVM_OPTIONS].concat();
    let apply = |flags: &mut Flags, option| {
        let is_for_rustc = RUSTC_OPTIONS.contains(&option);
        toggle_flag(if is_for_rustc { &mut flags.rustc } else { &mut flags.llvm }, option);
    };
    let workspace = evaluator.workspace;
    let measure = |tuning: &Tuning| Ok(evaluator.compile_and_evaluate(tuning)?.1.size);
    try_changes(workspace, tuning, search, changes, apply, measure)
}

pub fn tune_passes(evaluator: &mut Evaluator, tuning: Tuning, search: &mut Search) -> Result<()> {
    let workspace = evaluator.workspace;
    let game = compile_game(workspace, &tuning.flags, &tuning.inlining)?;
    let game = RelocatedGame::new(&game, &tuning.memory)?;
    let runs = 0..tuning.flags.wasm_opt.len();
    let changes = runs.flat_map(|run| PASSES.iter().map(move |&pass| (run, pass))).collect();
    let apply =
        |flags: &mut Flags, (run, pass): (usize, _)| toggle_flag(&mut flags.wasm_opt[run], pass);
    let measure =
        |tuning: &Tuning| Ok(evaluator.evaluate(&game, &tuning.flags.wasm_opt, tuning)?.size);
    try_changes(workspace, tuning, search, changes, apply, measure)
}

/// Tries each of `changes` once, in random order, until the deadline.
fn try_changes<T>(
    workspace: &Workspace,
    mut best: Tuning,
    search: &mut Search,
    mut changes: Vec<T>,
    apply: impl Fn(&mut Flags, T),
    mut measure: impl FnMut(&Tuning) -> Result<f32>,
) -> Result<()> {
    search.random.shuffle(&mut changes);
    let mut best_size = measure(&best)?;
    while search.poll_deadline()
        && let Some(change) = changes.pop()
    {
        let mut candidate = best.clone();
        apply(&mut candidate.flags, change);
        let size = measure(&candidate)?;
        if size < best_size - MIN_GAIN {
            search.saved_bytes += best_size - size;
            (best, best_size) = (candidate, size);
            write_tuning(workspace, "flags", &best.flags)?;
        }
    }
    Ok(())
}

/// Removes `flag` if it is present, and otherwise adds it in place of any that sets the same number.
fn toggle_flag(flags: &mut Vec<String>, flag: &str) {
    fn strip_number(flag: &str) -> &str {
        flag.trim_end_matches(|character: char| character == '-' || character.is_ascii_digit())
    }
    let was_present = flags.iter().any(|other| other == flag);
    flags.retain(|other| strip_number(other) != strip_number(flag));
    if !was_present {
        flags.push(flag.into());
    }
}
