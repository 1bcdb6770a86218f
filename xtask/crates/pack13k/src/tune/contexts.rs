//! Searches the contexts, rates and parameters of a model by hill climbing.
//!
//! A trial traces only the contexts that it changes, and ends as soon as it is clearly behind.

use super::mutation::{choose_index, mutate_parameter, mutate_section};
use super::search::{Search, create_workers};
use crate::input::{Input, SplitModule};
use crate::model::{
    Context, ContextHasher, ContextTree, History, Mixer, ModelConfig, Section, SectionKind, Stream,
    Trace, TracedSection, compute_total_cost,
};
use crate::page::create_stream;
use crate::unpacker::{TableSize, Unpacker};
use anyhow::Result;
use fastrand::Rng;
use std::sync::Arc;

/// What a character adds to the zip, in bytes. The decoder is deflated, and the loader is packed.
const DECODER_CHARACTER_COST: f64 = 0.55;
const LOADER_CHARACTER_COST: f64 = 0.36;
/// Unpacking time is proportional to contexts times bits. A context must save this many bytes for
/// each bit that it models.
const TIME_COST_PER_BIT: f64 = 0.000_02;
/// A game in JavaScript has more bits to unpack for the same zip, and gains more from each context.
const TIME_COST_PER_SCRIPT_BIT: f64 = 0.000_08;
/// The share of trials, in percent, that change a parameter of all sections.
const PARAMETER_PERCENT: u8 = 1;
/// A trial is compared with the best one after each of this many parts of a section.
const PART_COUNT: usize = 8;
/// A trial on one section ends if it starts more than this many bytes behind. The margin then shrinks.
const INITIAL_MARGIN: f64 = 4.0;

/// All the sections of one kind in one input.
struct Target {
    stream: Stream,
    /// The sections, concatenated.
    section: Section,
}

/// A target under some settings.
#[derive(Clone, Default)]
struct Evaluation {
    traces: Vec<Arc<Trace>>,
    /// In packed bytes.
    part_costs: [f64; PART_COUNT],
}

struct Candidate {
    config: ModelConfig,
    /// One for each target.
    evaluations: Vec<Evaluation>,
    /// What the settings cost in the unpacker and in time, in bytes.
    overhead: f64,
}

#[derive(Default)]
struct Worker {
    tree: ContextTree,
    mixer: Mixer,
}

struct Tuner<'a> {
    inputs: Vec<(&'a Input, SplitModule)>,
    targets: Vec<Target>,
}

/// Fits `config` to all of `inputs` together. `save` receives each improvement.
///
/// # Errors
/// `config` is invalid, or `save` fails.
pub fn tune_model(
    inputs: &[Input],
    config: ModelConfig,
    search: &mut Search,
    mut save: impl FnMut(&ModelConfig) -> Result<()>,
) -> Result<ModelConfig> {
    config.validate()?;
    let (tuner, mut workers) = (Tuner::new(inputs, &config), create_workers(Worker::default));
    if tuner.targets.is_empty() {
        return Ok(config);
    }
    let mut best = tuner.evaluate(config, None, &mut workers[0]).expect("it has no rival");
    while let Some(candidate) = search.find_success(&mut workers, |worker, random| {
        tuner.evaluate(tuner.mutate(&best.config, random), Some(&best), worker)
    }) {
        search.saved_bytes += (best.get_score() - candidate.get_score()) as f32;
        best = candidate;
        save(&best.config)?;
    }
    Ok(best.config)
}

impl Candidate {
    fn get_score(&self) -> f64 {
        let costs = self.evaluations.iter().flat_map(|evaluation| evaluation.part_costs);
        costs.sum::<f64>() + self.overhead
    }
}

impl<'a> Tuner<'a> {
    fn new(inputs: &'a [Input], config: &ModelConfig) -> Self {
        let inputs: Vec<_> = inputs.iter().map(|input| (input, input.split_module())).collect();
        let mut targets = Vec::new();
        for (input, module) in &inputs {
            let stream = create_stream(input, module, config, TableSize::default()).1;
            for kind in SectionKind::ALL {
                let mut stream = stream.clone();
                stream.sections.retain(|section| section.kind == kind);
                let Some(first) = stream.sections.first() else { continue };
                let bytes = stream.sections.iter().flat_map(|section| &section.bytes);
                let section = Section { bytes: bytes.copied().collect(), ..first.clone() };
                targets.push(Target { stream, section });
            }
        }
        Self { inputs, targets }
    }

    fn mutate(&self, config: &ModelConfig, random: &mut Rng) -> ModelConfig {
        let mut mutated = config.clone();
        while mutated == *config {
            let kind = self.targets[choose_index(self.targets.len(), random)].section.kind;
            match random.u8(..100) {
                ..PARAMETER_PERCENT => mutate_parameter(&mut mutated, random),
                _ => mutate_section(&mut mutated, kind, random),
            }
        }
        mutated
    }

    fn measure_overhead(&self, config: &ModelConfig) -> f64 {
        let unpacker_costs = self.inputs.iter().map(|(input, module)| {
            let unpacker = Unpacker::new(input, module, config, TableSize::default());
            unpacker.decoder.len() as f64 * DECODER_CHARACTER_COST
                + unpacker.loader.len() as f64 * LOADER_CHARACTER_COST
        });
        let time_costs = self.targets.iter().map(|Target { section, .. }| {
            // A selector takes about as long as two more contexts.
            let context_count = config[section.kind].contexts.len() + 2 * config.selector_count;
            let is_script = section.kind == SectionKind::Script;
            let bit_cost = if is_script { TIME_COST_PER_SCRIPT_BIT } else { TIME_COST_PER_BIT };
            (context_count * section.bytes.len() * section.bit_count) as f64 * bit_cost
        });
        unpacker_costs.chain(time_costs).sum()
    }

    /// Returns `None` unless `config` is better than `best`.
    fn evaluate(
        &self,
        config: ModelConfig,
        best: Option<&Candidate>,
        worker: &mut Worker,
    ) -> Option<Candidate> {
        let overhead = self.measure_overhead(&config);
        let mut evaluations = best
            .map_or(vec![Evaluation::default(); self.targets.len()], |best| {
                best.evaluations.clone()
            });
        let is_changed = |kind| {
            best.is_none_or(|Candidate { config: old, .. }| {
                old[kind] != config[kind]
                    || old.get_count_settings() != config.get_count_settings()
                    || old.get_mixer_settings() != config.get_mixer_settings()
            })
        };
        let mut changed: Vec<_> = self.targets.iter().zip(&mut evaluations).collect();
        changed.retain(|(target, _)| is_changed(target.section.kind));

        let part_count = (changed.len() * PART_COUNT) as f64;
        let margin = INITIAL_MARGIN * changed.len() as f64;
        let (mut excess, mut remaining_count) = (0.0, part_count);
        for (target, evaluation) in changed {
            let Target { section, .. } = target;
            let old = best.map(|best| (&best.config, &evaluation.traces[..]));
            evaluation.traces = target.trace_contexts(&config, old, &mut worker.tree);
            let traces = &Vec::from_iter(evaluation.traces.iter().map(Arc::as_ref));
            let traced = TracedSection { section, traces, rate: config[section.kind].rate };
            worker.mixer.reset(traces.len(), config.get_mixer_settings());
            for (index, cost) in evaluation.part_costs.iter_mut().enumerate() {
                let [start, end] = [index, index + 1].map(|n| n * section.bytes.len() / PART_COUNT);
                let probabilities = worker.mixer.estimate(traced, start..end);
                let old_cost = std::mem::replace(cost, compute_total_cost(&probabilities));
                let Some(best) = best else { continue };
                excess += *cost - old_cost + (overhead - best.overhead) / part_count;
                remaining_count -= 1.0;
                if excess >= margin * remaining_count / part_count {
                    return None;
                }
            }
        }
        Some(Candidate { config, evaluations, overhead })
    }
}

impl Target {
    /// Returns a trace for each context of `config`, reusing those of `old` settings that still hold.
    fn trace_contexts(
        &self,
        config: &ModelConfig,
        old: Option<(&ModelConfig, &[Arc<Trace>])>,
        tree: &mut ContextTree,
    ) -> Vec<Arc<Trace>> {
        let kind = self.section.kind;
        let old = old.filter(|(old, _)| old.get_count_settings() == config.get_count_settings());
        let get_trace = |context: &Context| {
            let reused = old.and_then(|(old, traces)| {
                Some(traces[old[kind].contexts.iter().position(|old| old == context)?].clone())
            });
            reused.unwrap_or_else(|| self.trace_context(context, config, tree).into())
        };
        config[kind].contexts.iter().map(get_trace).collect()
    }

    fn trace_context(
        &self,
        context: &Context,
        config: &ModelConfig,
        tree: &mut ContextTree,
    ) -> Trace {
        let features = self.section.kind.select_features(context.get_features());
        let hasher = ContextHasher {
            distances: vec![context.get_distances(&features)],
            features,
            seed: 0,
            row_length: config.row_length.into(),
            syntax: &self.stream.syntax,
        };
        let (mut history, sections) = (History::default(), self.stream.sections.iter());
        let hashes = sections.map(|section| history.hash_contexts(section, &hasher).remove(0));
        tree.reset(config.get_count_settings());
        tree.train(&self.section, &hashes.collect::<Vec<_>>().concat())
    }
}
