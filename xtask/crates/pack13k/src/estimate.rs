//! Costs of inputs that need no page, or that are too long for one.

use crate::model::syntax::{CodeSyntax, reverse_instructions};
use crate::model::{
    Model, ModelConfig, Section, SectionKind, Stream, compute_costs, compute_total_cost,
    estimate_section,
};
use crate::{Costs, Input, MAX_INPUT_LENGTH, pack};
use anyhow::Result;
use indicatif::ProgressIterator;

/// Returns the cost in packed bytes of each pixel of `image`, which has one byte a pixel.
pub fn estimate_pixel_costs(image: &[u8], config: &ModelConfig) -> Vec<f32> {
    let sections = vec![Section::new(SectionKind::Pixels, image.into(), 0)];
    compute_costs(&Model::default().estimate(&Stream { sections, ..Stream::default() }, config))
}

/// Returns the costs of packing `input`. A module that is too long to pack is estimated in slices of
/// [`MAX_INPUT_LENGTH`] bytes, each with an untrained model.
///
/// # Errors
/// The script alone is too long to pack, or `config` is invalid.
pub fn measure_costs(input: &Input, config: &ModelConfig) -> Result<Costs> {
    if input.check_length().is_ok() {
        return Ok(pack(input, config)?.costs);
    }
    let mut costs = pack(&Input { module: Vec::new(), ..input.clone() }, config)?.costs;
    let (module, mut model) = (input.split_module(), Model::default());
    let mut slices = Vec::new();
    for section in &module.sections {
        let chunks = section.bytes.chunks(MAX_INPUT_LENGTH);
        slices.extend(chunks.map(|bytes| Section::new(section.kind, bytes.into(), 0)));
    }
    let mut probabilities = Vec::new();
    for slice in slices.into_iter().progress() {
        let stream = Stream { sections: vec![slice], syntax: module.syntax.clone() };
        probabilities.extend(model.estimate(&stream, config));
    }
    costs.module = module.get_module_costs(&compute_costs(&probabilities));
    costs.zip_length += compute_total_cost(&probabilities).ceil() as usize;
    Ok(costs)
}

impl Model {
    /// Returns the approximate cost of each byte of `input.module` in packed bytes. Bytes outside
    /// the sections of `kinds` are skipped, and cost zero.
    pub fn estimate_module_costs(
        &mut self,
        input: &Input,
        kinds: &[SectionKind],
        config: &ModelConfig,
    ) -> Vec<f32> {
        let module = input.split_module();
        let is_included = |section: &&Section| kinds.contains(&section.kind);
        let sections = module.sections.iter().filter(is_included).cloned().collect();
        let stream = Stream { sections, syntax: module.syntax.clone() };
        let mut included_costs = compute_costs(&self.estimate(&stream, config)).into_iter();
        let mut costs = Vec::new();
        for section in &module.sections {
            let end = costs.len() + section.bytes.len();
            if is_included(&section) {
                costs.extend(included_costs.by_ref().take(section.bytes.len()));
            }
            costs.resize(end, 0.0);
        }
        module.get_module_costs(&costs)
    }
}

/// Prices variants of a piece of code against a model that has learned the rest of the module. Each
/// takes time in proportion to its own length, and not to the module's.
pub struct CodeEstimator<'a> {
    model: Model,
    config: &'a ModelConfig,
    syntax: CodeSyntax,
}

impl<'a> CodeEstimator<'a> {
    pub fn new(config: &'a ModelConfig) -> Self {
        Self { model: Model::default(), config, syntax: CodeSyntax::default() }
    }

    /// Untrains the model, and gives it the header of `module`.
    pub fn reset(&mut self, module: Vec<u8>) {
        let module = Input { module, ..Input::default() }.split_module();
        self.model.reset([SectionKind::Code].into_iter(), self.config);
        self.syntax = module.syntax.clone();
        let header = module.get_code()[..self.syntax.header_length].to_vec();
        self.train_section(&Section::new(SectionKind::Code, header, 0));
    }

    /// Returns the byte that stands for the size of a function in the module.
    pub fn get_size_marker(&self) -> Option<u8> {
        self.syntax.size_marker
    }

    /// Learns `code`, as what precedes in the module the code that was learned last.
    pub fn train(&mut self, code: &[u8]) {
        self.train_section(&Section::new(SectionKind::Code, reverse_instructions(code), 0));
    }

    /// Returns the cost that `code` would have in [`Self::train`], in packed bytes.
    pub fn probe(&mut self, code: &[u8]) -> f32 {
        let section = Section::new(SectionKind::Code, reverse_instructions(code), 0);
        let hasher = self.config.create_hasher(SectionKind::Code, &self.syntax);
        compute_total_cost(&self.model.probe(&section, &hasher)) as f32
    }

    fn train_section(&mut self, section: &Section) {
        let hasher = self.config.create_hasher(SectionKind::Code, &self.syntax);
        self.model.train(section, &hasher, estimate_section);
    }
}
