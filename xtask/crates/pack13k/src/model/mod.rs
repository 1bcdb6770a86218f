//! The context-mixing model. `js/unpacker.js` is the same model for the page, and the two must
//! agree to the bit.

mod config;
mod history;
mod predictor;

pub use config::{Context, ModelConfig, SectionConfig, Term};
pub(crate) use config::{MAX_CONTEXTS, MAX_DISTANCE};
pub(crate) use history::CallSignatures;
pub use history::{Feature, SectionKind};
pub(crate) use predictor::{BitCoder, SELECTOR_COUNT};

use crate::range_coder::{Estimator, Primer};
use history::History;
use predictor::Predictor;

/// A run of bytes that one [`SectionConfig`] models.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub kind: SectionKind,
    pub bytes: Vec<u8>,
    /// Number of low bits that are coded for each byte.
    pub bit_count: u32,
    /// Value of the unpacker's `position` at the first byte.
    pub start_position: u32,
}

/// The sections in decoding order, and what the unpacker knows before it decodes them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stream {
    /// Text that trains the model of the first section, a script, at no cost.
    pub primer: Vec<u8>,
    pub sections: Vec<Section>,
    pub call_signatures: CallSignatures,
}

/// The model's memory. Reusing one for many runs avoids page faults.
#[derive(Default)]
pub struct Model {
    predictor: Predictor,
}

impl Model {
    /// Runs an untrained model over `stream`. `coder` receives the stream's bytes, and a decoder
    /// ignores them. Returns the bytes that it coded.
    pub(crate) fn run(
        &mut self,
        stream: &Stream,
        config: &ModelConfig,
        coder: &mut impl BitCoder,
    ) -> Vec<u8> {
        self.predictor.reset(config);
        let mut history = History::new(&stream.call_signatures);
        let mut output = Vec::new();
        for (section_index, section) in stream.sections.iter().enumerate() {
            let SectionConfig { rate, contexts } = &config[section.kind];
            let distances: Vec<_> =
                contexts.iter().map(|context| context.get_word_distances(section.kind)).collect();
            let mut hashes = vec![0; contexts.len()];
            let primer = if section_index == 0 { &stream.primer[..] } else { &[] };
            for (index, &byte) in primer.iter().chain(&section.bytes).enumerate() {
                for (hash, distances) in hashes.iter_mut().zip(&distances) {
                    *hash = history.hash_context(*rate, distances);
                }
                let (predictor, bit_count) = (&mut self.predictor, section.bit_count);
                let byte = if index < primer.len() {
                    predictor.code_byte(&hashes, *rate, bit_count, byte, &mut Primer)
                } else {
                    *output.push_mut(predictor.code_byte(&hashes, *rate, bit_count, byte, coder))
                };
                history.push(section.kind, byte, section.start_position + index as u32);
            }
        }
        output
    }

    /// Returns the approximate cost of each byte of `stream`, in packed bytes. Faster than encoding.
    pub(crate) fn estimate_costs(&mut self, stream: &Stream, config: &ModelConfig) -> Vec<f32> {
        let mut estimator = Estimator::default();
        self.run(stream, config, &mut estimator);
        estimator.into_costs()
    }

    /// Returns how many nodes the last run allocated: without weights, and with them.
    pub(crate) fn count_nodes(&self) -> (usize, usize) {
        self.predictor.count_nodes()
    }
}
