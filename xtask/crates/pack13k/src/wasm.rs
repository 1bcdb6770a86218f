//! Reads a module section by section, and writes one back.

use crate::files;
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
pub use wasm_encoder::SectionId;
use wasm_encoder::{Encode, Module, Section};
use wasmparser::{
    BinaryReader, DataKind, Export, FromReader, FuncType, ImportSectionReader, KnownCustom, Name,
    Operator, Parser, Payload, SectionLimited, TypeRef, TypeSectionReader, Validator, WasmFeatures,
};

/// The largest file that [`read_module`] accepts, with its debug information.
pub const MAX_FILE_LENGTH: usize = 4 << 20;

/// Reads and validates a module.
pub fn read_module(path: &Path) -> Result<Vec<u8>> {
    let module = files::read_bounded(path, MAX_FILE_LENGTH)?;
    ensure!(module.starts_with(b"\0asm"), "{}: the file is not WebAssembly", path.display());
    Validator::new_with_features(WasmFeatures::all() - WasmFeatures::COMPONENT_MODEL)
        .validate_all(&module)
        .with_context(|| format!("{}: the module is truncated or invalid", path.display()))?;
    Ok(module)
}

/// Returns each section's id, and the range of its contents.
pub fn parse_sections(module: &[u8]) -> Result<Vec<(u8, Range<usize>)>> {
    let payloads: Vec<Payload> = Parser::new(0).parse_all(module).collect::<Result<_, _>>()?;
    let sections = payloads.iter().filter_map(Payload::as_section);
    Ok(sections.map(|(id, range)| (id, range.start as usize..range.end as usize)).collect())
}

/// Returns the range of a section's contents, if `module` is wasm and has that section.
pub fn find_section(module: &[u8], id: SectionId) -> Option<Range<usize>> {
    let section = parse_sections(module).ok()?.into_iter().find(|section| section.0 == id as u8);
    section.map(|(_, range)| range)
}

/// Copies a module, with the contents that `edit` returns for each section's id and contents. A
/// section for which it returns `None` is dropped.
pub fn edit_sections(
    module: &[u8],
    mut edit: impl FnMut(u8, &[u8]) -> Option<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut copy = Module::HEADER.to_vec();
    for (id, range) in parse_sections(module)? {
        if let Some(contents) = edit(id, &module[range]) {
            copy.push(id);
            contents.encode(&mut copy);
        }
    }
    Ok(copy)
}

/// Copies a module without the custom sections, except for those named in `kept_names`.
pub fn strip_custom_sections(module: &[u8], kept_names: &[&str]) -> Result<Vec<u8>> {
    edit_sections(module, |id, contents| {
        let name = BinaryReader::new(contents, 0).read_string();
        let is_kept = id != SectionId::Custom as u8 || name.is_ok_and(|n| kept_names.contains(&n));
        is_kept.then(|| contents.into())
    })
}

/// Copies a module with each of `sections` in place of the one that has its id.
pub fn replace_sections(module: &[u8], sections: &[&dyn Section]) -> Result<Vec<u8>> {
    edit_sections(module, |id, contents| {
        let Some(section) = sections.iter().find(|section| section.id() == id) else {
            return Some(contents.into());
        };
        let mut encoded = Vec::new();
        section.encode(&mut encoded);
        let length_width = encoded.iter().position(|&byte| byte < 0x80)? + 1;
        Some(encoded.split_off(length_width))
    })
}

/// A function's body.
pub struct Body {
    /// Starts at the body's size.
    pub range: Range<usize>,
    pub instructions: Vec<Range<usize>>,
}

pub fn parse_bodies(module: &[u8]) -> Result<Vec<Body>> {
    let mut bodies: Vec<Body> = Vec::new();
    let mut start = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::CodeSectionStart { unchecked_range, size, .. } => {
                start = unchecked_range.end as usize - size as usize;
            }
            Payload::CodeSectionEntry(body) => {
                let mut reader = body.get_operators_reader()?;
                let mut instructions = Vec::new();
                while !reader.eof() {
                    let start = reader.original_position() as usize;
                    reader.read()?;
                    instructions.push(start..reader.original_position() as usize);
                }
                let end = body.range().end as usize;
                bodies.push(Body { range: start..end, instructions });
                start = end;
            }
            _ => {}
        }
    }
    Ok(bodies)
}

pub struct DataSegment {
    /// The segment's bytes in the module.
    pub range: Range<usize>,
    /// `None` for a passive segment, or a computed address.
    pub address: Option<usize>,
}

pub fn parse_data_segments(module: &[u8]) -> Result<Vec<DataSegment>> {
    let mut segments = Vec::new();
    for data in parse_entries::<wasmparser::Data>(module, SectionId::Data)? {
        let mut address = None;
        if let DataKind::Active { offset_expr, .. } = data.kind
            && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
        {
            address = Some(value as u32 as usize);
        }
        let end = data.range.end as usize;
        segments.push(DataSegment { range: end - data.data.len()..end, address });
    }
    Ok(segments)
}

/// Returns the value of an `i32.const`, or the offset of a load or a store.
pub fn parse_constant(instruction: &[u8]) -> Option<i32> {
    match instruction {
        [0x41, value @ ..] => BinaryReader::new(value, 0).read_var_i32().ok(),
        [0x28..=0x3e, _, offset @ ..] => {
            Some(BinaryReader::new(offset, 0).read_var_u32().ok()? as i32)
        }
        _ => None,
    }
}

/// Returns the function index of a `call`.
pub fn parse_callee(instruction: &[u8]) -> Option<usize> {
    let [0x10, index @ ..] = instruction else { return None };
    Some(BinaryReader::new(index, 0).read_var_u32().ok()? as usize)
}

fn open_section(module: &[u8], id: SectionId) -> BinaryReader<'_> {
    const NO_ENTRIES: &[u8] = &[0];
    match find_section(module, id) {
        Some(range) => BinaryReader::new(&module[range.clone()], range.start as _),
        None => BinaryReader::new(NO_ENTRIES, 0),
    }
}

fn parse_entries<'a, T: FromReader<'a>>(module: &'a [u8], id: SectionId) -> Result<Vec<T>> {
    Ok(SectionLimited::new(open_section(module, id))?.into_iter().collect::<Result<_, _>>()?)
}

pub fn parse_exports(module: &[u8]) -> Result<Vec<Export<'_>>> {
    parse_entries(module, SectionId::Export)
}

/// Returns the type index of each function that the module defines.
pub fn parse_function_types(module: &[u8]) -> Result<Vec<u32>> {
    parse_entries(module, SectionId::Function)
}

/// # Errors
/// The module has a type that is not a function's.
pub fn parse_types(module: &[u8]) -> Result<Vec<FuncType>> {
    let reader = TypeSectionReader::new(open_section(module, SectionId::Type))?;
    Ok(reader.into_iter_err_on_gc_types().collect::<Result<_, _>>()?)
}

pub fn count_imported_functions(module: &[u8]) -> Result<usize> {
    let imports = ImportSectionReader::new(open_section(module, SectionId::Import))?.into_imports();
    Ok(imports.flatten().filter(|import| matches!(import.ty, TypeRef::Func(_))).count())
}

/// A module's custom sections, and the names in its name section.
#[derive(Default)]
pub struct Metadata<'a> {
    pub sections: HashMap<&'a str, &'a [u8]>,
    pub function_names: HashMap<usize, &'a str>,
    pub segment_names: HashMap<usize, &'a str>,
}

pub fn parse_metadata(module: &[u8]) -> Result<Metadata<'_>> {
    let mut metadata = Metadata::default();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::CustomSection(section) = payload? else { continue };
        metadata.sections.insert(section.name(), section.data());
        let KnownCustom::Name(subsections) = section.as_known() else { continue };
        // Engines ignore a malformed name section, so it is read as far as it is valid.
        for subsection in subsections.map_while(Result::ok) {
            let (names, entries) = match subsection {
                Name::Function(entries) => (&mut metadata.function_names, entries),
                Name::Data(entries) => (&mut metadata.segment_names, entries),
                _ => continue,
            };
            let entries = entries.into_iter().map_while(Result::ok);
            names.extend(entries.map(|entry| (entry.index as usize, entry.name)));
        }
    }
    Ok(metadata)
}
