//! The context-mixing model. `js/unpacker.js` is the same model for the page, and the two must
//! agree to the bit.

mod config;
mod features;
mod history;
mod mixer;
mod section;
pub(crate) mod syntax;
mod tree;

pub use config::{Context, ModelConfig, SectionConfig, Term};
pub(crate) use config::{MAX_DISTANCE, SELECTOR_COUNTS};
pub use features::{Feature, SectionKind};
pub(crate) use history::{ContextHasher, History};
pub(crate) use mixer::{
    BitCoder, MAX_CONTEXTS, MAX_RATE, Mixer, SHARED_WEIGHT_SPAN, TracedSection, compute_costs,
    compute_total_cost,
};
pub(crate) use section::{Section, Stream};
pub(crate) use tree::{ContextTree, HASH_BITS, Trace};

/// The model's memory. Reusing one for many runs avoids page faults.
#[derive(Default)]
pub struct Model {
    history: History,
    trees: Vec<ContextTree>,
    mixer: Mixer,
}

impl Model {
    /// Untrains the model, and sizes it for sections of `kinds`.
    pub(crate) fn reset(&mut self, kinds: impl Iterator<Item = SectionKind>, config: &ModelConfig) {
        let context_count = config.count_contexts(kinds);
        self.history = History::default();
        self.trees.resize_with(context_count, ContextTree::default);
        self.trees.iter_mut().for_each(|tree| tree.reset(config.get_count_settings()));
        self.mixer.reset(context_count, config.get_mixer_settings());
    }

    /// Runs an untrained model over `stream`. `mix` returns the probability of each byte of a section.
    fn run(
        &mut self,
        stream: &Stream,
        config: &ModelConfig,
        mut mix: impl FnMut(&mut Mixer, TracedSection) -> Vec<f64>,
    ) -> Vec<f64> {
        self.reset(stream.sections.iter().map(|section| section.kind), config);
        let run_section = |section: &Section| {
            self.train(section, &config.create_hasher(section.kind, &stream.syntax), &mut mix)
        };
        stream.sections.iter().flat_map(run_section).collect()
    }

    /// Continues the model's run with `section`. Returns the probability of each byte.
    pub(crate) fn train(
        &mut self,
        section: &Section,
        hasher: &ContextHasher,
        mix: impl FnOnce(&mut Mixer, TracedSection) -> Vec<f64>,
    ) -> Vec<f64> {
        let hashes = self.history.hash_contexts(section, hasher);
        let traces = self.train_trees(section, &hashes);
        let traces = &Vec::from_iter(&traces);
        mix(&mut self.mixer, TracedSection { section, traces, rate: hasher.seed })
    }

    /// Returns the approximate probability of each byte of `section` if it came next. The model
    /// learns nothing.
    pub(crate) fn probe(&mut self, section: &Section, hasher: &ContextHasher) -> Vec<f64> {
        self.history.truncate_front((usize::from(MAX_DISTANCE) + 1) * hasher.features.len());
        let hashes = self.history.clone().hash_contexts(section, hasher);
        let traces = self.train_trees(section, &hashes);
        self.trees.iter_mut().zip(&traces).for_each(|(tree, trace)| tree.roll_back(section, trace));
        self.mixer.probe(TracedSection {
            section,
            traces: &Vec::from_iter(&traces),
            rate: hasher.seed,
        })
    }

    fn train_trees(&mut self, section: &Section, hashes: &[Vec<u32>]) -> Vec<Trace> {
        self.trees
            .iter_mut()
            .zip(hashes)
            .map(|(tree, hashes)| tree.train(section, hashes))
            .collect()
    }

    /// Gives each bit of `stream` to `coder`. Returns the cost of each byte, in packed bytes.
    pub(crate) fn encode(
        &mut self,
        stream: &Stream,
        config: &ModelConfig,
        coder: &mut impl BitCoder,
    ) -> Vec<f32> {
        compute_costs(&self.run(stream, config, |mixer, section| mixer.encode(section, coder)))
    }

    /// Returns the approximate probability of each byte of `stream`. Faster than encoding.
    pub(crate) fn estimate(&mut self, stream: &Stream, config: &ModelConfig) -> Vec<f64> {
        self.run(stream, config, estimate_section)
    }

    /// Returns how many nodes the last run allocated for each context.
    pub(crate) fn count_nodes(&self) -> impl Iterator<Item = usize> {
        self.trees.iter().map(ContextTree::count_nodes)
    }
}

pub(crate) fn estimate_section(mixer: &mut Mixer, traced: TracedSection) -> Vec<f64> {
    mixer.estimate(traced, 0..traced.section.bytes.len())
}
