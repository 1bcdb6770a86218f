//! Costs of inputs that need no page, or that are too long for one.

use crate::model::{Model, ModelConfig, Section, SectionKind, Stream};
use crate::{Costs, Input, MAX_INPUT_LENGTH, pack};
use anyhow::Result;
use indicatif::ProgressIterator;

/// Returns the cost in packed bytes of each pixel of `sheet`, which holds 16×16 sprites at one byte
/// a pixel.
pub fn estimate_pixel_costs(sheet: &[u8], config: &ModelConfig) -> Vec<f32> {
    let sections = vec![Section::new(SectionKind::Pixels, sheet.into(), 0)];
    Model::default().estimate_costs(&Stream { sections, ..Stream::default() }, config)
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
    let mut section_costs = Vec::new();
    for slice in slices.into_iter().progress() {
        let call_signatures = module.call_signatures.clone();
        let stream = Stream { primer: Vec::new(), sections: vec![slice], call_signatures };
        section_costs.extend(model.estimate_costs(&stream, config));
    }
    costs.module = module.get_module_costs(&section_costs);
    costs.zip_length += costs.module.iter().copied().map(f64::from).sum::<f64>().ceil() as usize;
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
        let call_signatures = module.call_signatures.clone();
        let stream = Stream { primer: Vec::new(), sections, call_signatures };
        let mut included_costs = self.estimate_costs(&stream, config).into_iter();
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
