//! What is to be packed, split into the sections that the model treats differently.

use crate::function_sizes::{SizeMarkers, replace_sizes};
use crate::model::{CallSignatures, Section, SectionKind};
use crate::wasm::{self, SectionId};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::ops::Range;

/// The most bytes of module and script together that can be packed.
pub const MAX_INPUT_LENGTH: usize = 128 << 10;
/// Bytes in one sprite.
const SPRITE_LENGTH: usize = 256;

/// A module and a script. Either may be empty.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The bytes that the script finds in the array `a`. Anything but wasm is packed as plain data.
    pub module: Vec<u8>,
    /// A range of `module` after its code that holds 16×16 sprites at one byte a pixel.
    pub pixels: Range<usize>,
    pub script: String,
    /// Every global name that the script uses or declares, including the ids of elements. The
    /// unpacker's variables avoid these. With `None` they avoid every word of the script, which
    /// costs a few bytes.
    pub script_globals: Option<BTreeSet<String>>,
}

/// The module as the model sees it.
#[derive(Clone, Debug)]
pub(crate) struct SplitModule {
    /// Code, data, pixels and data, less any that is empty.
    pub sections: Vec<Section>,
    pub size_markers: Option<SizeMarkers>,
    pub call_signatures: CallSignatures,
}

impl Input {
    /// # Errors
    /// The input is longer than [`MAX_INPUT_LENGTH`].
    pub fn check_length(&self) -> Result<()> {
        let length = self.module.len() + self.script.len();
        ensure!(
            length <= MAX_INPUT_LENGTH,
            "the input has {length} bytes, but the limit is {MAX_INPUT_LENGTH}"
        );
        Ok(())
    }

    pub(crate) fn split_module(&self) -> SplitModule {
        let module = &self.module[..];
        let code_end = wasm::find_section(module, SectionId::Code).map_or(0, |code| code.end);
        let clamp = |offset: usize| offset.clamp(code_end, module.len());
        let pixels = clamp(self.pixels.start)..clamp(self.pixels.end.max(self.pixels.start));
        let (code, size_markers) = match replace_sizes(module) {
            Some((code, markers)) => (code, Some(markers)),
            None => (module[..code_end].to_vec(), None),
        };

        let mut sections = vec![Section::new(SectionKind::Code, code, 0)];
        // Sprites start at multiples of their length, so that position features align with them.
        let mut position = code_end.wrapping_sub(pixels.start) % SPRITE_LENGTH;
        for (kind, range) in [
            (SectionKind::Data, code_end..pixels.start),
            (SectionKind::Pixels, pixels.clone()),
            (SectionKind::Data, pixels.end..module.len()),
        ] {
            sections.push(Section::new(kind, module[range.clone()].to_vec(), position));
            position += range.len();
        }
        sections.retain(|section| !section.bytes.is_empty());
        let call_signatures = find_call_signatures(module).unwrap_or_default();
        SplitModule { sections, size_markers, call_signatures }
    }
}

impl Section {
    pub(crate) fn new(kind: SectionKind, bytes: Vec<u8>, start_position: usize) -> Self {
        let bit_count = match kind {
            SectionKind::Script if bytes.is_ascii() => 7,
            SectionKind::Pixels => bytes.iter().fold(1, |bits, byte| bits | byte).ilog2() + 1,
            _ => 8,
        };
        Self { kind, bytes, bit_count, start_position: start_position as u32 }
    }
}

impl SplitModule {
    /// Converts the cost of each byte of the sections into the cost of each byte of the module.
    pub fn get_module_costs(&self, section_costs: &[f32]) -> Vec<f32> {
        let mut costs = section_costs.to_vec();
        for &offset in self.size_markers.iter().flat_map(|markers| &markers.removed_offsets) {
            costs.insert(offset, 0.0);
        }
        costs
    }

    /// Converts the decoded bytes of the sections into the module.
    pub fn restore_module(&self, decoded: &[u8]) -> Vec<u8> {
        let Some(markers) = &self.size_markers else { return decoded.to_vec() };
        let (code, data) = decoded.split_at(self.sections[0].bytes.len());
        [&markers.restore_sizes(code), data].concat()
    }
}

fn find_call_signatures(module: &[u8]) -> Option<CallSignatures> {
    let function_section = wasm::find_section(module, SectionId::Function)?;
    let function_count = wasm::parse_function_types(module).ok()?.len();
    let import_count = wasm::count_imported_functions(module).ok()?;
    let type_index_offset =
        function_section.end as isize - (function_count + import_count) as isize;
    let types = wasm::parse_types(module).ok()?;
    let counts: Vec<_> = (types.iter())
        .map(|ty| CallSignatures::get_operand_count(ty.params().len(), ty.results().len()))
        .collect();
    // Later types then count as statements, which is right for all but unusual signatures.
    let is_identity = counts.starts_with(&Vec::from_iter(0..wasm::FIRST_VOID_TYPE as u8));
    Some(CallSignatures { type_index_offset, operand_counts: (!is_identity).then_some(counts) })
}
