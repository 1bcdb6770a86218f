//! Searches for the arrangement that packs smallest.
//!
//! There are thousands of choices, and a run of the model over the whole module is slow. So a trial
//! trains the model on all the code outside one window, and then prices many variants of that window
//! alone. Only the best variant is verified by the total cost.

use super::function::Choices;
use super::instruction::Instruction;
use super::mutation::{move_random_run, move_run_to_similar};
use super::similarity::find_similar_functions;
use super::{Arrangement, Code, Layout};
use anyhow::Result;
use fastrand::Rng;
use pack13k::tune::{Search, create_workers, run_workers};
use pack13k::{CodeEstimator, Input, Model, ModelConfig, SectionKind};
use std::ops::Range;
use std::sync::Mutex;

/// In instructions. A web may span a long window, and a short one is quicker to price.
const WINDOW_LENGTHS: [usize; 8] = [128, 128, 256, 256, 256, 256, 512, 1024];
/// The most instructions that one trial prices, over all its variants.
const MAX_PRICED_LENGTH: usize = 60_000;
/// How often a trial tries each site of its window.
const PASS_COUNT: usize = 2;
/// A variant that costs this many bytes more is kept with a probability of 1/e, at a trial's start.
const INITIAL_TEMPERATURE: f32 = 0.1;

struct Climber<'a> {
    code: &'a Code,
    config: &'a ModelConfig,
    model: Model,
    estimator: CodeEstimator<'a>,
    random: Rng,
}

#[derive(Clone)]
struct Evaluation {
    arrangement: Arrangement,
    /// In packed bytes.
    size: f32,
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
    save: impl FnMut(&Layout) -> Result<()> + Send,
) -> Result<()> {
    let mut climbers = create_workers(|| {
        let (estimator, random) = (CodeEstimator::new(config), search.random.fork());
        Climber { code, config, model: Model::default(), estimator, random }
    });
    let similar_functions = find_similar_functions(&code.functions);
    let best = climbers[0].evaluate(code.load_layout(layout).0)?;
    let shared = Mutex::new((best, search, save));
    let lock = || shared.lock().expect("no worker panics");
    let results = run_workers(&mut climbers, |climber| -> Result<()> {
        while lock().1.poll_deadline() {
            let base = lock().0.clone();
            let arrangement = climber.propose(&base.arrangement, &similar_functions)?;
            if arrangement == base.arrangement {
                continue;
            }
            let mut candidate = climber.evaluate(arrangement)?;
            if candidate.size >= base.size {
                continue;
            }
            let (best, search, save) = &mut *lock();
            if best.arrangement != base.arrangement {
                let merged =
                    merge_changes(&base.arrangement, candidate.arrangement, &best.arrangement);
                candidate = climber.evaluate(merged)?;
            }
            if candidate.size < best.size {
                search.saved_bytes += best.size - candidate.size;
                *best = candidate;
                save(&code.store_layout(&best.arrangement))?;
            }
        }
        Ok(())
    });
    results.into_iter().collect()
}

/// Returns `changed`, with the parts of `other` wherever it does not differ from `base`.
fn merge_changes(base: &Arrangement, mut changed: Arrangement, other: &Arrangement) -> Arrangement {
    if changed.order == base.order {
        changed.order.clone_from(&other.order);
    }
    for (index, choices) in changed.choices.iter_mut().enumerate() {
        if *choices == base.choices[index] {
            choices.clone_from(&other.choices[index]);
        }
    }
    changed
}

impl Climber<'_> {
    fn evaluate(&mut self, arrangement: Arrangement) -> Result<Evaluation> {
        let input = Input { module: self.code.arrange(&arrangement)?.bytes, ..Input::default() };
        let costs = self.model.estimate_module_costs(&input, &[SectionKind::Code], self.config);
        Ok(Evaluation { arrangement, size: costs.into_iter().map(f64::from).sum::<f64>() as f32 })
    }

    fn propose(
        &mut self,
        base: &Arrangement,
        similar_functions: &[Vec<usize>],
    ) -> Result<Arrangement> {
        let (mut arrangement, random) = (base.clone(), &mut self.random);
        let Arrangement { order, choices } = &mut arrangement;
        match random.u8(..100) {
            0..3 => self.code.flip_alike_sites(choices, random),
            3..12 => move_random_run(order, random),
            12..45 => move_run_to_similar(order, similar_functions, random),
            _ => {
                if let Some((function, window)) = self.choose_window() {
                    choices[function] = self.improve_window(base, function, window)?;
                }
            }
        }
        Ok(arrangement)
    }

    /// Returns a function and a range of positions in it, around a random instruction of the module.
    fn choose_window(&mut self) -> Option<(usize, Range<usize>)> {
        let lengths = self.code.functions.iter().map(|function| function.code.len()).enumerate();
        let positions = lengths
            .flat_map(|(function, length)| (0..length).map(move |center| (function, center)));
        let (function, center) = self.random.choice(Vec::from_iter(positions))?;
        let length = self.code.functions[function].code.len();
        let window_length = length.min(self.random.choice(WINDOW_LENGTHS)?);
        let start = center.saturating_sub(window_length / 2).min(length - window_length);
        Some((function, start..start + window_length))
    }

    /// Anneals the choices for the instructions of `function` at the positions in `window`.
    fn improve_window(
        &mut self,
        base: &Arrangement,
        function: usize,
        window: Range<usize>,
    ) -> Result<Choices> {
        let code = self.code;
        let indices = code.assign_indices(&base.order);
        let encode = |instructions: &[Instruction]| {
            let mut bytes = Vec::new();
            instructions
                .iter()
                .for_each(|instruction| instruction.encode(&code.module, &mut bytes));
            bytes
        };
        let mut instructions = code.rewrite_function(function, &base.choices[function], &indices);

        // The model learns from the end of the code to its start. Here it wraps around, so that it
        // reaches the window last, with its usual recent history and the rest of the same function.
        self.estimator.reset(code.arrange(base)?.bytes);
        let local_count = code.count_declared_locals(&base.choices);
        let marker = Vec::from_iter(self.estimator.get_size_marker());
        let encode_start = |function: usize| {
            [&marker[..], &code.functions[function].encode_locals(local_count)].concat()
        };
        let mut others = encode(&instructions[window.end..]);
        others.extend(encode(&instructions[..window.start]));
        let following = base.order.iter().cycle().skip_while(|&&other| other != function).skip(1);
        for &other in following.take_while(|&&other| other != function) {
            others.extend(encode_start(other));
            others.extend(encode(&code.rewrite_function(other, &base.choices[other], &indices)));
        }
        self.estimator.train(&others);

        let mut is_in_window = vec![false; instructions.len()];
        instructions[window.clone()]
            .iter()
            .for_each(|instruction| is_in_window[instruction.index] = true);
        let sites = code.functions[function].list_sites(|index| is_in_window[index]);
        let mut schedule = Vec::new();
        for _ in 0..PASS_COUNT {
            let start = schedule.len();
            schedule.extend(&sites);
            self.random.shuffle(&mut schedule[start..]);
        }
        schedule.truncate(MAX_PRICED_LENGTH / window.len());

        let mut choices = base.choices[function].clone();
        let mut cost = self.estimator.probe(&encode(&instructions[window.clone()]));
        let mut best = (cost, choices.clone());
        for (step, &site) in schedule.iter().enumerate() {
            let mut mutated = choices.clone();
            code.functions[function].mutate_site(&mut mutated, site, &mut self.random);
            if mutated == choices {
                continue;
            }
            let variant = code.rewrite_function(function, &mutated, &indices);
            if variant == instructions
                || variant[..window.start] != instructions[..window.start]
                || variant[window.end..] != instructions[window.end..]
            {
                continue;
            }
            let variant_cost = self.estimator.probe(&encode(&variant[window.clone()]));
            let temperature =
                INITIAL_TEMPERATURE * (1.0 - step as f32 / schedule.len() as f32).powi(2);
            if variant_cost < cost - temperature * self.random.f32().ln() {
                (choices, instructions, cost) = (mutated, variant, variant_cost);
                if cost < best.0 {
                    best = (cost, choices.clone());
                }
            }
        }
        Ok(best.1)
    }
}
