//! What is to be packed, split into the sections that the model treats differently.

use crate::function_sizes::{SizeMarkers, replace_sizes};
use crate::model::syntax::{
    CodeSyntax, TYPE_CYCLE_LENGTH, reverse_instructions, split_instructions,
};
use crate::model::{Section, SectionKind};
use crate::wasm::{self, SectionId};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::ops::Range;

/// The most bytes of module and script together that can be packed.
pub const MAX_INPUT_LENGTH: usize = 128 << 10;
/// An image starts at a multiple of this position, so that position features align with it.
const IMAGE_ALIGNMENT: usize = 256;
/// The page looks up the types of this many functions in the header.
const TYPE_LOOKUP_COUNT: isize = 128;
/// The page assumes at most this many parameters.
const MAX_PARAMETER_COUNT: usize = 9;

/// A module and a script. Either may be empty.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The bytes that the script finds in the array `a`. Anything but wasm is packed as plain data.
    pub module: Vec<u8>,
    /// A range of `module` after its code that holds an image at one byte a pixel. The settings give
    /// the length of its rows.
    pub pixels: Range<usize>,
    pub script: String,
    /// Every global name that the script uses or declares, including the ids of elements. The
    /// unpacker's variables are then global, and avoid these. With `None` they are local, which
    /// costs about 25 bytes.
    pub script_globals: Option<BTreeSet<String>>,
    /// With this, `script` is HTML, which the page writes into its document.
    pub document: Option<Document>,
}

/// What a packed HTML document needs besides its text.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Markup that must precede the unpacker, such as the doctype.
    pub prefix: String,
    /// The name and the contents of each other file of the zip.
    pub files: Vec<(String, Vec<u8>)>,
}

/// The module as the model sees it.
#[derive(Clone, Debug)]
pub(crate) struct SplitModule {
    /// Code, data, pixels and data, less any that is empty. After its header, the code has its
    /// instructions in reverse order: wasm is postfix, so each operand then follows its consumer.
    pub sections: Vec<Section>,
    pub size_markers: Option<SizeMarkers>,
    pub syntax: CodeSyntax,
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
        let code_range = wasm::find_section(module, SectionId::Code).unwrap_or_default();
        // A last instruction that the page takes for incomplete could not come first.
        let measure_instructions = |code| split_instructions(code).map(<[u8]>::len).sum::<usize>();
        let marked = replace_sizes(module);
        let (code, code_end, size_markers) = match &marked {
            Some((code, markers)) if measure_instructions(code) == code.len() => {
                (&code[..], code_range.end, Some(markers.clone()))
            }
            _ => {
                let code_end = measure_instructions(&module[..code_range.end]);
                (&module[..code_end], code_end, None)
            }
        };
        let mut syntax = find_call_syntax(module).unwrap_or_default();
        syntax.size_marker = size_markers.as_ref().map(|markers| markers.marker);
        let lookup_end = (syntax.type_index_offset + TYPE_LOOKUP_COUNT).max(0) as usize;
        for instruction in split_instructions(code) {
            if syntax.header_length < lookup_end.max(code_range.start) {
                syntax.header_length += instruction.len();
            }
        }

        let code = reverse_body(code, syntax.header_length);
        let mut sections = vec![Section::new(SectionKind::Code, code, 0)];
        let clamp = |offset: usize| offset.clamp(code_end, module.len());
        let pixels = clamp(self.pixels.start)..clamp(self.pixels.end.max(self.pixels.start));
        let mut position = code_end.wrapping_sub(pixels.start) % IMAGE_ALIGNMENT;
        for (kind, range) in [
            (SectionKind::Data, code_end..pixels.start),
            (SectionKind::Pixels, pixels.clone()),
            (SectionKind::Data, pixels.end..module.len()),
        ] {
            sections.push(Section::new(kind, module[range.clone()].to_vec(), position));
            position += range.len();
        }
        sections.retain(|section| !section.bytes.is_empty());
        SplitModule { sections, size_markers, syntax }
    }
}

impl SplitModule {
    /// Returns the code section's bytes, which are none if the module has no code.
    pub fn get_code(&self) -> &[u8] {
        let code = self.sections.first().filter(|section| section.kind == SectionKind::Code);
        code.map_or(&[], |section| &section.bytes)
    }

    /// Converts the cost of each byte of the sections into the cost of each byte of the module.
    pub fn get_module_costs(&self, section_costs: &[f32]) -> Vec<f32> {
        let (code, mut costs) = (self.get_code(), section_costs.to_vec());
        let (mut start, mut end) = (self.syntax.header_length, code.len());
        for length in split_instructions(&code[start..]).map(<[u8]>::len) {
            costs[end - length..end].copy_from_slice(&section_costs[start..start + length]);
            (start, end) = (start + length, end - length);
        }
        for &offset in self.size_markers.iter().flat_map(|markers| &markers.removed_offsets) {
            costs.insert(offset, 0.0);
        }
        costs
    }

    /// Converts the sections into the module, as the page does.
    pub fn restore_module(&self) -> Vec<u8> {
        let mut module = reverse_body(self.get_code(), self.syntax.header_length);
        if let Some(markers) = &self.size_markers {
            module = markers.restore_sizes(&module);
        }
        let data = self.sections.iter().filter(|section| section.kind != SectionKind::Code);
        module.extend(data.flat_map(|section| &section.bytes));
        module
    }
}

/// Reverses the instructions after the header. This is its own inverse.
fn reverse_body(code: &[u8], header_length: usize) -> Vec<u8> {
    let (header, body) = code.split_at(header_length);
    [header, &reverse_instructions(body)].concat()
}

fn find_call_syntax(module: &[u8]) -> Option<CodeSyntax> {
    let function_section = wasm::find_section(module, SectionId::Function)?;
    let function_count = wasm::parse_function_types(module).ok()?.len();
    let import_count = wasm::count_imported_functions(module).ok()?;
    let type_index_offset =
        function_section.end as isize - (function_count + import_count) as isize;
    let types = wasm::parse_types(module).ok()?;
    let counts = types.iter().map(|ty| ty.params().len().min(MAX_PARAMETER_COUNT));
    // A few wrong counts among the last types cost less than a table of all.
    let mut leading_counts = counts.clone().take(2 * TYPE_CYCLE_LENGTH).enumerate();
    let is_regular = leading_counts.all(|(index, count)| count == index % TYPE_CYCLE_LENGTH);
    let parameter_counts = (!is_regular).then(|| counts.map(|count| count as u8).collect());
    Some(CodeSyntax { type_index_offset, parameter_counts, ..CodeSyntax::default() })
}
