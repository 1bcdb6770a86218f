//! Moves the data of a module that was linked with `--emit-relocs --no-merge-data-segments`.
//!
//! The code keeps its length, so any debug information stays valid.

mod search;

use super::stored::sort_by_names;
use anyhow::{Context, Result, bail};
use pack13k::attribution::SymbolParser;
use pack13k::wasm;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use wasm_encoder::{
    ConstExpr, DataSection, GlobalSection, GlobalType, MemorySection, MemoryType, ValType,
};
use wasmparser::{BinaryReader, KnownCustom, Linking, Parser, Payload, RelocationType};

/// The name of the block that holds all zero-initialized statics.
const ZEROED_BLOCK: &str = "(zeroed)";
/// The alignment that is kept for that block.
const ZEROED_ALIGNMENT: usize = 4;
/// Characters of an anonymous table's contents that serve as its name.
const ANONYMOUS_NAME_LENGTH: usize = 24;
const PAGE_LENGTH: usize = 1 << 16;
/// A longer run of zeros is not written, but starts a new data segment.
const MAX_GAP: usize = 2048;
/// Relocations in code are LEB128 numbers that are padded to this length.
const PADDED_LENGTH: usize = 5;

/// Any memory layout is valid for any module. Names that match no block are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MemoryLayout {
    /// The lowest address of the first block.
    pub start_address: usize,
    /// The lowest addresses of some other blocks.
    pub min_addresses: BTreeMap<String, usize>,
    /// The names of the blocks, in ascending order of address.
    pub order: Vec<String>,
}

/// A static, an anonymous constant, or all the zero-initialized statics.
pub struct Block {
    pub name: String,
    /// Where the linker put it.
    pub addresses: Range<usize>,
    alignment: usize,
    /// Where the module holds its bytes.
    contents: Option<Range<usize>>,
}

/// A linked module's memory.
pub struct Memory<'a> {
    module: &'a [u8],
    /// In the order of the data segments, with the zeroed block last.
    pub blocks: Vec<Block>,
    relocations: Vec<Relocation>,
    stack_length: usize,
}

struct Relocation {
    ty: RelocationType,
    /// Offset in the module of the address.
    offset: usize,
    addend: i64,
}

impl<'a> Memory<'a> {
    /// `module` must have its stack of `stack_length` bytes after its data.
    ///
    /// # Errors
    /// The module was linked otherwise.
    pub fn parse(module: &'a [u8], stack_length: usize, parser: &SymbolParser) -> Result<Self> {
        let sections = wasm::parse_sections(module)?;
        let (mut relocations, mut alignments, mut stack_end) = (Vec::new(), Vec::new(), None);
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::GlobalSection(globals) => {
                    let stack_pointer = globals.into_iter().next().transpose()?;
                    let initializer =
                        stack_pointer.map(|global| global.init_expr.get_binary_reader());
                    let range = initializer.map(|reader| reader.range());
                    stack_end = range.and_then(|at| wasm::parse_constant(&module[at.start as _..]));
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Reloc(reader) => {
                        let (id, range) = &sections[reader.section_index() as usize];
                        for entry in reader.entries().into_iter().filter(|_| *id != 0) {
                            let entry = entry?;
                            let offset = range.start + entry.offset as usize;
                            relocations.push(Relocation {
                                ty: entry.ty,
                                offset,
                                addend: entry.addend,
                            });
                        }
                    }
                    KnownCustom::Linking(reader) => {
                        for subsection in reader {
                            let Linking::SegmentInfo(segments) = subsection? else { continue };
                            for segment in segments {
                                alignments.push(1 << segment?.alignment);
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }

        let names = wasm::parse_metadata(module)?.segment_names;
        let mut blocks = Vec::new();
        for (index, segment) in wasm::parse_data_segments(module)?.into_iter().enumerate() {
            let address = segment.address.context("a data segment has no address")?;
            let symbol = names.get(&index).and_then(|name| parser.parse_segment_name(name));
            let prefix = module[segment.range.clone()].iter().take(ANONYMOUS_NAME_LENGTH);
            let prefix: String =
                prefix.flat_map(|byte| byte.escape_ascii()).map(char::from).collect();
            blocks.push(Block {
                name: symbol.map_or(format!("'{prefix}'"), |symbol| symbol.to_string()),
                addresses: address..address + segment.range.len(),
                alignment: *alignments.get(index).context("the module has no relocations")?,
                contents: Some(segment.range),
            });
        }
        let data_end = blocks.iter().fold(0, |end, block| end.max(block.addresses.end));
        let stack_start = stack_end.context("the module has no stack")? as usize - stack_length;
        blocks.push(Block {
            name: ZEROED_BLOCK.into(),
            addresses: data_end..stack_start,
            alignment: alignments[blocks.len()..]
                .iter()
                .copied()
                .fold(ZEROED_ALIGNMENT, usize::max),
            contents: None,
        });
        let zeroed = blocks.last_mut().expect("a block was just pushed");
        zeroed.addresses.start = data_end.next_multiple_of(zeroed.alignment);
        Ok(Self { module, blocks, relocations, stack_length })
    }

    /// Returns the indices of the blocks in the order of `layout`, and its names that match none.
    pub fn sort_blocks(&self, layout: &MemoryLayout) -> (Vec<usize>, Vec<String>) {
        let names: Vec<_> = self.blocks.iter().map(|block| block.name.as_str()).collect();
        let (order, mut stale_names) = sort_by_names(&names, &layout.order);
        let anchors = layout.min_addresses.keys();
        stale_names.extend(anchors.filter(|name| !names.contains(&name.as_str())).cloned());
        (order, stale_names)
    }

    /// Returns the new address of each block.
    pub fn assign_addresses(&self, layout: &MemoryLayout) -> Vec<usize> {
        let (mut addresses, mut end) = (vec![0; self.blocks.len()], layout.start_address);
        for index in self.sort_blocks(layout).0 {
            let block = &self.blocks[index];
            let min_address = layout.min_addresses.get(&block.name).copied().unwrap_or(0);
            addresses[index] = end.max(min_address).next_multiple_of(block.alignment);
            end = addresses[index] + block.addresses.len();
        }
        addresses
    }

    /// Returns the module with its blocks at `addresses`, and its stack at the end of its memory.
    ///
    /// # Errors
    /// A relocation refers to no block.
    pub fn relocate(&self, addresses: &[usize]) -> Result<Vec<u8>> {
        let mut module = self.module.to_vec();
        for &Relocation { ty, offset, addend } in &self.relocations {
            let mut reader = BinaryReader::new(&self.module[offset..], 0);
            let old_value = match ty {
                RelocationType::MemoryAddrLeb => reader.read_var_u32()? as i32,
                RelocationType::MemoryAddrSleb => reader.read_var_i32()?,
                RelocationType::MemoryAddrI32 => reader.read_u32()? as i32,
                _ => continue,
            };
            let target = (i64::from(old_value) - addend) as usize;
            let mut blocks = self.blocks.iter().zip(addresses);
            let Some((block, &address)) =
                blocks.rfind(|(block, _)| block.addresses.start <= target)
            else {
                bail!("a relocation refers to address {target}, which is before the data");
            };
            let value = old_value + address as i32 - block.addresses.start as i32;
            if ty == RelocationType::MemoryAddrI32 {
                module[offset..][..4].copy_from_slice(&value.to_le_bytes());
                continue;
            }
            let value = match ty {
                RelocationType::MemoryAddrLeb => i64::from(value as u32),
                _ => i64::from(value),
            };
            for (index, byte) in module[offset..][..PADDED_LENGTH].iter_mut().enumerate() {
                *byte = *byte & 0x80 | (value >> (7 * index)) as u8 & 0x7f;
            }
        }

        let (mut data, mut end) = (DataSection::new(), 0);
        for (block, &address) in self.blocks.iter().zip(addresses) {
            end = end.max(address + block.addresses.len());
            if let Some(contents) = block.contents.clone() {
                data.active(0, &ConstExpr::i32_const(address as i32), module[contents].to_vec());
            }
        }
        let page_count = (end + self.stack_length).div_ceil(PAGE_LENGTH);
        let (mut memory, mut globals) = (MemorySection::new(), GlobalSection::new());
        memory.memory(MemoryType {
            minimum: page_count as u64,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        });
        let stack_pointer = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
        globals.global(stack_pointer, &ConstExpr::i32_const((page_count * PAGE_LENGTH) as i32));
        wasm::replace_sections(&module, &[&memory, &globals, &data])
    }
}

/// Returns the data of `module` in as few segments as possible, because runs of zeros pack smaller
/// than the headers that would skip them.
///
/// # Errors
/// A segment has no constant address.
pub fn merge_data_segments(module: &[u8]) -> Result<DataSection> {
    let mut segments = wasm::parse_data_segments(module)?;
    segments.sort_by_key(|segment| segment.address);
    let mut runs = Vec::<(usize, Vec<u8>)>::new();
    for segment in segments {
        let address = segment.address.context("a data segment has no address")?;
        let (start, bytes) = match runs.last_mut() {
            Some(run) if address <= run.0 + run.1.len() + MAX_GAP => run,
            _ => runs.push_mut((address, Vec::new())),
        };
        bytes.resize(address - *start, 0);
        bytes.extend(&module[segment.range]);
    }
    let mut section = DataSection::new();
    for (address, bytes) in runs {
        let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        section.active(0, &ConstExpr::i32_const(address as i32), bytes[..end].to_vec());
    }
    Ok(section)
}
