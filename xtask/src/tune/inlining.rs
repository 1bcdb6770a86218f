//! Searches which functions to inline. LLVM decides by raw bytes, but a repeated sequence packs into
//! far fewer, and a copy that is specialized for its arguments repeats nothing.
//!
//! A trial takes seconds, so each one screens many functions whose callers do not overlap, by the
//! cost of the function and its callers. Those that look good are then verified by the total cost.

use super::{Evaluation, Evaluator};
use crate::entry::RelocatedGame;
use crate::entry::call_graph::CallGraph;
use crate::entry::compile::compile_game;
use crate::entry::tuning::{Inlining, Tuning, write_tuning};
use anyhow::Result;
use pack13k::tune::Search;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The first guess inlines a function whose copies have fewer raw bytes than this, on average.
const MIN_OUTLINED_LENGTH: usize = 10;
/// A function with fewer raw bytes than this in all its copies is not worth a trial.
const MIN_CANDIDATE_LENGTH: usize = 16;
/// A function with several callers and more raw bytes than this is never cheaper to repeat.
const MAX_INLINED_LENGTH: usize = 110;
/// In packed bytes.
const MIN_GAIN: f32 = 1.0;

struct Candidate {
    name: String,
    /// The names under which the cost of the function and of its calls is attributed.
    affected_names: BTreeSet<String>,
    /// Raw bytes in all its copies, and in one.
    total_length: usize,
    mean_length: usize,
    is_inlined: bool,
    is_library: bool,
}

struct Climber<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    search: &'a mut Search,
    tuning: Tuning,
    best: Evaluation,
}

pub fn tune_inlining(
    evaluator: &mut Evaluator,
    mut tuning: Tuning,
    search: &mut Search,
) -> Result<()> {
    let (game, best) = evaluator.compile_and_evaluate(&tuning)?;
    for name in game.call_graph.find_stale_names(&tuning.inlining) {
        tuning.inlining.never.remove(&name);
        tuning.inlining.always.remove(&name);
    }
    write_tuning(evaluator.workspace, "inlining", &tuning.inlining)?;
    let mut climber = Climber { evaluator, search, tuning, best };
    climber.apply_first_guess()?;

    loop {
        let old_size = climber.best.size;
        let candidates = climber.find_candidates()?;
        let mut pending: Vec<_> = candidates.iter().collect();
        pending.retain(|candidate| candidate.mean_length <= MAX_INLINED_LENGTH);
        while !pending.is_empty() && climber.search.poll_deadline() {
            let mut claimed_names = BTreeSet::new();
            let batch = pending.extract_if(.., |candidate| {
                let is_independent = claimed_names.is_disjoint(&candidate.affected_names);
                if is_independent {
                    claimed_names.extend(candidate.affected_names.iter().cloned());
                }
                is_independent
            });
            climber.screen_batch(&batch.collect::<Vec<_>>())?;
        }
        if climber.best.size == old_size || !climber.search.poll_deadline() {
            return Ok(());
        }
    }
}

impl Climber<'_, '_> {
    /// Returns the functions that have several calls, the largest first.
    fn find_candidates(&self) -> Result<Vec<Candidate>> {
        let Tuning { flags, inlining, memory, .. } = &self.tuning;
        let game = compile_game(self.evaluator.workspace, flags, inlining)?;
        let attribution = RelocatedGame::new(&game, memory)?.attribution;
        let mut candidates = Vec::new();
        for (name, function) in &game.call_graph.functions {
            let instances = function.linker_names.iter();
            let instances = instances.filter_map(|name| attribution.instances.get(name));
            let total_length: usize = instances.clone().map(|copies| copies.byte_count).sum();
            let copy_count: usize = instances.clone().map(|copies| copies.sites.len()).sum();
            let is_inlined = instances.clone().any(|copies| copies.is_inlined);
            let is_shared = function.callers.len() > function.linker_names.len();
            let is_worth_trial =
                !is_inlined || total_length >= MIN_CANDIDATE_LENGTH && copy_count > 1;
            if is_shared && is_worth_trial && copy_count > 0 && !function.has_inline_attribute {
                let mut affected_names = BTreeSet::new();
                collect_callers(&game.call_graph, name, &mut affected_names);
                candidates.push(Candidate {
                    name: name.clone(),
                    affected_names,
                    total_length,
                    mean_length: total_length / copy_count,
                    is_inlined,
                    is_library: function.is_library,
                });
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.total_length));
        Ok(candidates)
    }

    /// Tries outlining all the game's larger functions that the tuning does not mention yet.
    fn apply_first_guess(&mut self) -> Result<()> {
        let candidates = self.find_candidates()?;
        let is_guess = |candidate: &&Candidate| {
            candidate.is_inlined
                && !candidate.is_library
                && candidate.mean_length >= MIN_OUTLINED_LENGTH
                && !self.tuning.inlining.always.contains(&candidate.name)
        };
        let guesses: Vec<_> = candidates.iter().filter(is_guess).collect();
        if !guesses.is_empty() {
            self.try_reversals(&guesses)?;
        }
        Ok(())
    }

    /// Evaluates the opposite decision for each of `candidates`, and keeps them all if that pays.
    fn try_reversals(&mut self, candidates: &[&Candidate]) -> Result<bool> {
        let (tuning, evaluation) = self.evaluate_reversals(candidates)?;
        self.accept_if_smaller(tuning, evaluation)
    }

    fn evaluate_reversals(&mut self, candidates: &[&Candidate]) -> Result<(Tuning, Evaluation)> {
        let mut tuning = self.tuning.clone();
        let Inlining { never, always } = &mut tuning.inlining;
        for Candidate { name, is_inlined, .. } in candidates {
            let (old, new) =
                if *is_inlined { (&mut *always, &mut *never) } else { (&mut *never, &mut *always) };
            old.remove(name);
            new.insert(name.clone());
        }
        let evaluation = self.evaluator.compile_and_evaluate(&tuning)?.1;
        Ok((tuning, evaluation))
    }

    fn accept_if_smaller(&mut self, tuning: Tuning, evaluation: Evaluation) -> Result<bool> {
        let gain = self.best.size - evaluation.size;
        if gain >= MIN_GAIN {
            self.search.saved_bytes += gain;
            (self.tuning, self.best) = (tuning, evaluation);
            write_tuning(self.evaluator.workspace, "inlining", &self.tuning.inlining)?;
        }
        Ok(gain >= MIN_GAIN)
    }

    fn screen_batch(&mut self, batch: &[&Candidate]) -> Result<()> {
        let (tuning, evaluation) = self.evaluate_reversals(batch)?;
        let get_local_gain = |candidate: &Candidate| {
            let names = candidate.affected_names.iter();
            let sum =
                |of: &Evaluation| names.clone().filter_map(|name| of.costs.get(name)).sum::<f32>();
            sum(&self.best) - sum(&evaluation)
        };
        let mut promising = batch.to_vec();
        promising.retain(|candidate| batch.len() == 1 || get_local_gain(candidate) > 0.0);
        promising.sort_by(|a, b| get_local_gain(b).total_cmp(&get_local_gain(a)));
        if promising.len() == batch.len() && self.accept_if_smaller(tuning, evaluation)?
            || batch.len() == 1
        {
            return Ok(());
        }
        self.verify_reversals(&promising)
    }

    /// Keeps `candidates` if they pay together, and otherwise tries each half.
    fn verify_reversals(&mut self, candidates: &[&Candidate]) -> Result<()> {
        if candidates.is_empty() || !self.search.poll_deadline() {
            return Ok(());
        }
        if !self.try_reversals(candidates)? && candidates.len() > 1 {
            for half in candidates.chunks(candidates.len().div_ceil(2)) {
                self.verify_reversals(half)?;
            }
        }
        Ok(())
    }
}

/// Adds `name` and its callers. A library's code is attributed to its users, so those count too.
fn collect_callers(graph: &CallGraph, name: &str, names: &mut BTreeSet<String>) {
    let get_attributed_name = |name: &str| name.trim_end_matches("::{closure}").to_owned();
    names.insert(get_attributed_name(name));
    for caller in &graph.functions[name].callers {
        if names.insert(get_attributed_name(caller)) && graph.functions[caller].is_library {
            collect_callers(graph, caller, names);
        }
    }
}
