//! Searches for the arrangement that packs smallest.
//!
//! A run of the model takes about 50 ms, and there are thousands of choices. So one run screens many
//! mutations at once, each by the cost of the instructions around it. Only those that look good are
//! then verified by the total cost, in groups that are halved when they fail.

use super::instruction::op;
use super::{Arrangement, Code, Layout};
use anyhow::Result;
use fastrand::Rng;
use pack13k::tune::Search;
use pack13k::wasm::{self, SectionId};
use pack13k::{Input, Model, ModelConfig, SectionKind};
use std::collections::HashMap;

/// A mutation is charged for this many instructions after those that it changes.
const WINDOW_LENGTH: usize = 4;
/// The local gain, in bytes, for which a mutation is verified.
const MIN_LOCAL_GAIN: f32 = 0.12;
const GROUP_LENGTH: usize = 4;
/// Screenings for which a mutation that failed verification is not tried again.
const TABU_DURATION: usize = 150;
/// Mutations of the whole module that are tried after each screening.
const GLOBAL_TRIAL_COUNT: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mutation {
    Flip { function: usize, site: usize },
    MoveWeb { function: usize, web: usize, local: usize },
}

struct Evaluation {
    arrangement: Arrangement,
    size: f32,
    /// For each function, the cost of each instruction.
    costs: Vec<Vec<f32>>,
}

struct Climber<'a> {
    code: &'a Code,
    config: &'a ModelConfig,
    model: Model,
    /// The screening in which each mutation last failed verification.
    failures: HashMap<Mutation, usize>,
    screening_count: usize,
}

/// Improves `layout` until the deadline. `save` receives each improvement.
///
/// # Errors
/// `save` fails.
pub fn tune_layout(
    code: &Code,
    layout: &Layout,
    config: &ModelConfig,
    search: &mut Search,
    mut save: impl FnMut(&Layout) -> Result<()>,
) -> Result<()> {
    let (model, failures) = (Model::default(), HashMap::new());
    let mut climber = Climber { code, config, model, failures, screening_count: 0 };
    let mut best = climber.evaluate(code.load_layout(layout).0)?;
    while search.poll_deadline() {
        let old_size = best.size;
        for group in climber.screen_mutations(&best, &mut search.random)?.chunks(GROUP_LENGTH) {
            climber.verify_mutations(&mut best, group)?;
        }
        for _ in 0..GLOBAL_TRIAL_COUNT {
            let candidate = code.mutate_globally(&best.arrangement, &mut search.random);
            climber.accept_if_smaller(&mut best, candidate)?;
        }
        search.saved_bytes += old_size - best.size;
        save(&code.store_layout(&best.arrangement))?;
    }
    Ok(())
}

impl Climber<'_> {
    fn evaluate(&mut self, arrangement: Arrangement) -> Result<Evaluation> {
        let arranged = self.code.arrange(&arrangement)?;
        let code_range = wasm::find_section(&arranged.bytes, SectionId::Code).unwrap_or_default();
        let input = Input { module: arranged.bytes, ..Input::default() };
        let byte_costs =
            self.model.estimate_module_costs(&input, &[SectionKind::Code], self.config);
        let functions = self.code.functions.iter();
        let mut costs: Vec<_> = functions.map(|function| vec![0.0; function.code.len()]).collect();
        let mut end = code_range.end;
        for placement in arranged.placements.iter().rev() {
            let start = code_range.start + placement.new_offset;
            costs[placement.function][placement.index] = byte_costs[start..end].iter().sum();
            end = start;
        }
        Ok(Evaluation { arrangement, size: byte_costs.iter().sum(), costs })
    }

    fn accept_if_smaller(&mut self, best: &mut Evaluation, candidate: Arrangement) -> Result<bool> {
        let candidate = self.evaluate(candidate)?;
        let is_smaller = candidate.size < best.size;
        if is_smaller {
            *best = candidate;
        }
        Ok(is_smaller)
    }

    /// Applies random mutations whose windows do not overlap. Returns those with a local gain, the
    /// largest first.
    fn screen_mutations(&mut self, best: &Evaluation, random: &mut Rng) -> Result<Vec<Mutation>> {
        self.screening_count += 1;
        let (mut candidate, mut trials) = (best.arrangement.clone(), Vec::new());
        for (index, function) in self.code.functions.iter().enumerate() {
            let mut is_claimed = vec![false; function.code.len() + WINDOW_LENGTH];
            for _ in 0..function.code.len().div_ceil(WINDOW_LENGTH * 8) {
                let Some(mutation) = self.code.choose_mutation(&candidate, index, random) else {
                    continue;
                };
                let failure = self.failures.get(&mutation);
                if failure.is_some_and(|failure| self.screening_count < failure + TABU_DURATION) {
                    continue;
                }
                let old_choices = candidate.choices[index].clone();
                let changed = self.code.apply_mutation(&mut candidate, mutation);
                let mut window: Vec<_> =
                    changed.iter().flat_map(|&i| i..=i + WINDOW_LENGTH).collect();
                window.sort_unstable();
                window.dedup();
                if window.iter().any(|&index| is_claimed[index]) {
                    candidate.choices[index] = old_choices;
                } else {
                    window.iter().for_each(|&index| is_claimed[index] = true);
                    trials.push((mutation, index, window));
                }
            }
        }

        let candidate = self.evaluate(candidate)?;
        let mut gains: Vec<_> = (trials.into_iter())
            .map(|(mutation, function, window)| {
                let sum = |costs: &[f32]| window.iter().filter_map(|&i| costs.get(i)).sum::<f32>();
                (sum(&best.costs[function]) - sum(&candidate.costs[function]), mutation)
            })
            .filter(|(gain, _)| *gain > MIN_LOCAL_GAIN)
            .collect();
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(gains.into_iter().map(|(_, mutation)| mutation).collect())
    }

    fn verify_mutations(&mut self, best: &mut Evaluation, mutations: &[Mutation]) -> Result<()> {
        let mut candidate = best.arrangement.clone();
        for &mutation in mutations {
            self.code.apply_mutation(&mut candidate, mutation);
        }
        match (self.accept_if_smaller(best, candidate)?, mutations) {
            (true, _) => {}
            (false, &[mutation]) => drop(self.failures.insert(mutation, self.screening_count)),
            (false, _) => {
                for half in mutations.chunks(mutations.len().div_ceil(2)) {
                    self.verify_mutations(best, half)?;
                }
            }
        }
        Ok(())
    }
}

impl Code {
    fn choose_mutation(
        &self,
        arrangement: &Arrangement,
        function: usize,
        random: &mut Rng,
    ) -> Option<Mutation> {
        let choices = &arrangement.choices[function];
        // A web has several locals to choose from, and a flip site only one other form.
        let index = random.choice(0..choices.flips.len() + 3 * choices.locals.len())?;
        Some(match index.checked_sub(choices.flips.len()) {
            None => Mutation::Flip { function, site: index },
            Some(index) => {
                let local = random.usize(..=choices.locals.iter().max()? + 1);
                Mutation::MoveWeb { function, web: index / 3, local }
            }
        })
    }

    /// Returns the indices of the instructions that changed.
    fn apply_mutation(&self, arrangement: &mut Arrangement, mutation: Mutation) -> Vec<usize> {
        match mutation {
            Mutation::Flip { function, site } => {
                arrangement.choices[function].flips[site] ^= true;
                self.functions[function].flip_sites[site].clone().collect()
            }
            Mutation::MoveWeb { function, web, local } => {
                let locals = &mut arrangement.choices[function].locals;
                let function = &self.functions[function];
                let moved_webs = function.move_web(locals, web, local).into_iter().flatten();
                moved_webs.flat_map(|web| function.webs[web].instructions.clone()).collect()
            }
        }
    }

    /// Moves a few functions, or gives one form to all the flip sites that are alike.
    fn mutate_globally(&self, arrangement: &Arrangement, random: &mut Rng) -> Arrangement {
        let mut arrangement = arrangement.clone();
        let Arrangement { order, choices } = &mut arrangement;
        let mut sites = Vec::new();
        for (function, choices) in self.functions.iter().zip(choices) {
            for (site, is_flipped) in function.flip_sites.iter().zip(&mut choices.flips) {
                let [operand, instruction] = [1, 0].map(|back| function.code[site.end() - back]);
                if operand.opcode == op::CONST {
                    sites.push(((instruction.opcode, operand.immediate), is_flipped));
                }
            }
        }
        if let Some(index) = random.choice(0..sites.len()).filter(|_| random.u8(..5) == 0) {
            let (class, is_flipped) = (sites[index].0, !*sites[index].1);
            sites.into_iter().filter(|site| site.0 == class).for_each(|site| *site.1 = is_flipped);
        } else {
            move_random_run(order, random);
        }
        arrangement
    }

    /// Returns `arrangement` with `count` random mutations, for testing that none changes behavior.
    pub fn shuffle(
        &self,
        arrangement: &Arrangement,
        count: usize,
        random: &mut Rng,
    ) -> Arrangement {
        let mut arrangement = self.mutate_globally(arrangement, random);
        for _ in 0..count {
            let function = random.usize(..self.functions.len());
            if let Some(mutation) = self.choose_mutation(&arrangement, function, random) {
                self.apply_mutation(&mut arrangement, mutation);
            }
        }
        arrangement
    }
}

/// Moves one element, or a few adjacent ones, to a random position.
pub(super) fn move_random_run<T>(order: &mut Vec<T>, random: &mut Rng) {
    let Some(start) = random.choice(0..order.len()) else { return };
    let end = order.len().min(start + 1 + random.usize(..4) * random.usize(..3));
    let moved: Vec<_> = order.drain(start..end).collect();
    let destination = random.usize(..=order.len());
    order.splice(destination..destination, moved);
}
