//! The model's input.

use super::features::SectionKind;
use super::syntax::CodeSyntax;

/// A run of bytes that one set of contexts models.
#[derive(Clone, Debug)]
pub struct Section {
    pub kind: SectionKind,
    pub bytes: Vec<u8>,
    /// Number of leading bytes that the page already knows. They train the model at no cost.
    pub primer_length: usize,
    /// Number of low bits that are coded for each byte.
    pub bit_count: usize,
    /// Value of the unpacker's `position` at the first byte.
    pub start_position: u32,
}

/// The sections in decoding order.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    pub sections: Vec<Section>,
    pub syntax: CodeSyntax,
}

impl Section {
    pub fn new(kind: SectionKind, bytes: Vec<u8>, start_position: usize) -> Self {
        let bit_count = match kind {
            SectionKind::Script if bytes.is_ascii() => 7,
            SectionKind::Pixels => bytes.iter().fold(1, |bits, byte| bits | byte).ilog2() + 1,
            _ => 8,
        } as usize;
        Self { kind, bytes, primer_length: 0, bit_count, start_position: start_position as u32 }
    }
}
