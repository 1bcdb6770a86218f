//! Attributes each instruction to the innermost function, inlined or not, that is not a library's.

use super::{Attribution, CODE_PART, ItemKind, Mapping, Origin, Waste};
use crate::wasm::{self, Metadata, SectionId};
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use anyhow::Result;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

type DebugInfo<'a> = addr2line::Context<EndianSlice<'a, LittleEndian>>;

/// A function's linker name, and the file and line of the current instruction in it.
type Frame<'a> = (&'a str, Option<(&'a str, u32)>);

impl Attribution {
    pub(super) fn attribute_code(&mut self, module: &[u8], metadata: &Metadata) -> Result<()> {
        let load_section = |id: gimli::SectionId| {
            let bytes = metadata.sections.get(id.name()).copied().unwrap_or_default();
            Ok::<_, gimli::Error>(EndianSlice::new(bytes, LittleEndian))
        };
        let debug_info = Dwarf::load(load_section).and_then(DebugInfo::from_dwarf).ok();
        let code_start = wasm::find_section(module, SectionId::Code).unwrap_or_default().start;
        let import_count = wasm::count_imported_functions(module)?;
        let waste_functions: HashMap<_, _> = (metadata.function_names.iter())
            .map(|(&index, name)| (index, self.parser.parse(name)))
            .filter(|(_, symbol)| symbol.is_waste())
            .collect();

        for (index, body) in (import_count..).zip(wasm::parse_bodies(module)?) {
            // This is twiggy's name for a function without one.
            let numbered_name = format!("code[{}]", index - import_count);
            let name = metadata.function_names.get(&index).copied().unwrap_or(&numbered_name);
            // Demangling is slow, and adjacent instructions mostly share their frames.
            let mut cache: HashMap<Vec<&str>, (usize, usize)> = HashMap::new();
            for range in body.instructions {
                let (offset, instruction) = (range.start - code_start, &module[range]);
                let mut frames = find_frames(debug_info.as_ref(), offset);
                if frames.is_empty() {
                    frames.push((name, None));
                }
                let names = frames.iter().map(|frame| frame.0).collect();
                let (mut origin, depth) =
                    *cache.entry(names).or_insert_with_key(|names| self.intern_chain(names));
                self.record_instances(index, &frames, instruction.len());
                if is_significant(instruction[0]) {
                    self.extend_fingerprint(origin, &instruction[..1]);
                }
                if let Some(value) = wasm::parse_constant(instruction) {
                    self.constants.entry(value as usize).or_insert(origin);
                }
                if let Some(callee) = wasm::parse_callee(instruction)
                    && let Some(callee) = waste_functions.get(&callee)
                    && !self[origin].symbol.is_waste()
                {
                    let (name, caller) = (callee.to_string(), self[origin].symbol.to_string());
                    let waste = Waste { name, caller, line: frames[depth].1.map(format_location) };
                    origin = self.intern(Origin { waste: Some(waste), ..self[origin].clone() });
                }
                self.mappings.push(Mapping { offset, origin });
            }
        }
        Ok(())
    }

    fn record_instances(&mut self, function_index: usize, frames: &[Frame], byte_count: usize) {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        for (depth, (name, _)) in frames.iter().enumerate() {
            let instances = self.instances.entry(name.to_string()).or_default();
            instances.byte_count += byte_count;
            instances.is_inlined |= depth + 1 < frames.len();
            instances.sites.insert(hasher.hash_one((function_index, &frames[depth + 1..])));
        }
    }

    /// Returns the origin for a chain of inlined functions, and the depth of the one that it names.
    fn intern_chain(&mut self, names: &[&str]) -> (usize, usize) {
        let mut chain: Vec<_> = names.iter().map(|name| self.parser.parse(name)).collect();
        let depth = chain.iter().position(|symbol| !symbol.is_library()).unwrap_or(chain.len() - 1);
        let mut callers = chain.split_off(depth);
        let symbol = callers.remove(0);
        callers.retain(|caller| !caller.is_library() && *caller != symbol);
        callers.dedup();
        let origin = Origin { callers, ..Origin::new(CODE_PART, ItemKind::Function, symbol) };
        (self.intern(origin), depth)
    }
}

/// Returns whether `opcode` computes something. The others (blocks, locals and constants) come and
/// go with edits of the surrounding code.
fn is_significant(opcode: u8) -> bool {
    !matches!(opcode, 0x00..=0x0c | 0x0f | 0x1a | 0x20..=0x24 | 0x41 | 0x45)
}

fn format_location((file, line): (&str, u32)) -> String {
    let file = file.rfind("src/").map_or(file, |start| &file[start..]);
    format!("{}:{line}", file.escape_debug())
}

/// Returns the frames at an offset of the code section, from the innermost outwards.
fn find_frames<'a>(debug_info: Option<&'a DebugInfo<'a>>, offset: usize) -> Vec<Frame<'a>> {
    let mut frames = Vec::new();
    let lookup = debug_info.map(|info| info.find_frames(offset as u64).skip_all_loads());
    let Some(Ok(mut iterator)) = lookup else { return frames };
    while let Ok(Some(frame)) = iterator.next() {
        let name = frame.function.and_then(|function| function.name.to_string().ok());
        let location = frame.location.and_then(|location| location.file.zip(location.line));
        frames.extend(name.map(|name| (name, location)));
    }
    frames
}
