//! Attributes each byte of a module to a function, a table or an asset.

mod code;
mod data;
mod symbol;

pub use data::{AssetItem, AssetTable};
pub use symbol::{Symbol, SymbolParser};

use crate::wasm::{self, SectionId};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, Range};

/// The part of the report for everything that is not text or an asset.
pub const CODE_PART: &str = "code";
pub const TEXT_PART: &str = "text";

/// Indices of the origins that every module has.
const HEADERS: usize = 0;
const UNNAMED_DATA: usize = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    Function,
    Table,
    Other,
    /// A kind that an [`AssetTable`] names.
    #[serde(untagged)]
    Asset(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The part of the report.
    pub part: String,
    pub kind: ItemKind,
    pub symbol: Symbol,
    /// The functions that this one was inlined into, from the innermost outwards.
    pub callers: Vec<Symbol>,
    /// Set for a call to panic or formatting code.
    pub waste: Option<Waste>,
}

impl Origin {
    pub fn new(part: &str, kind: ItemKind, symbol: Symbol) -> Self {
        Self { part: part.into(), kind, symbol, callers: Vec::new(), waste: None }
    }
}

/// A call from the module's own code to panic or formatting code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Waste {
    pub name: String,
    pub caller: String,
    /// The caller's file and line, if the module has line information.
    pub line: Option<String>,
}

/// From `offset` in the code section's contents on, instructions have the origin at this index.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    pub offset: usize,
    pub origin: usize,
}

/// A module, and for each of its bytes an index into an [`Attribution`].
#[derive(Clone, Default)]
pub struct AttributedModule {
    pub bytes: Vec<u8>,
    pub origins: Vec<usize>,
}

/// Where the code of one function ended up.
#[derive(Default)]
pub struct Instances {
    pub is_inlined: bool,
    /// A hash of each call site that holds a copy.
    pub sites: BTreeSet<u64>,
    /// The length of all the copies.
    pub byte_count: usize,
}

/// The origins of the bytes of a linked module.
#[derive(Default)]
pub struct Attribution {
    pub parser: SymbolParser,
    /// The origin of each instruction.
    pub mappings: Vec<Mapping>,
    /// The instances of each function, by linker name.
    pub instances: BTreeMap<String, Instances>,
    /// The parts of the assets, in the order of their tables.
    pub asset_parts: Vec<String>,
    origins: Vec<Origin>,
    indices: HashMap<Origin, usize>,
    /// For each origin, a checksum that an edit of its source is likely to change, and that
    /// relocation is not.
    fingerprints: Vec<u32>,
    /// From each of these addresses on, memory has this origin.
    memory: BTreeMap<usize, usize>,
    /// For each constant in the code, the origin of its first use.
    constants: BTreeMap<usize, usize>,
    /// For each origin in the data, the origins of the code that holds an address in its table.
    users: HashMap<usize, BTreeSet<usize>>,
}

impl Attribution {
    /// Reads the names and the line information of `linked`, whichever it has.
    ///
    /// # Errors
    /// The module is invalid, or lacks a table of `assets` that has items.
    pub fn new(linked: &[u8], parser: SymbolParser, assets: &[AssetTable]) -> Result<Self> {
        let mut attribution = Self { parser, ..Self::default() };
        let headers = Symbol::new("(wasm)", "headers");
        attribution.intern(Origin::new(CODE_PART, ItemKind::Other, headers));
        attribution.intern(Origin::new(
            CODE_PART,
            ItemKind::Table,
            Symbol::new("(data)", "unnamed"),
        ));
        let metadata = wasm::parse_metadata(linked)?;
        attribution.attribute_code(linked, &metadata)?;
        attribution.attribute_data(linked, &metadata, assets)?;
        Ok(attribution)
    }

    fn intern(&mut self, origin: Origin) -> usize {
        *self.indices.entry(origin).or_insert_with_key(|origin| {
            self.origins.push(origin.clone());
            self.fingerprints.push(0);
            self.origins.len() - 1
        })
    }

    /// Adds `bytes` to a fingerprint, which does not depend on the order of additions.
    fn extend_fingerprint(&mut self, origin: usize, bytes: &[u8]) {
        self.fingerprints[origin] = self.fingerprints[origin].wrapping_add(crc32fast::hash(bytes));
    }

    /// Returns each origin with its fingerprint, in the order of their indices.
    pub fn iter(&self) -> impl Iterator<Item = (&Origin, u32)> {
        self.origins.iter().zip(self.fingerprints.iter().copied())
    }

    /// Returns the origins of the code that refers to `data`.
    pub fn get_users(&self, data: &Origin) -> impl Iterator<Item = &Origin> {
        self.users.get(&self.indices[data]).into_iter().flatten().map(|&user| &self[user])
    }

    /// Finds the origin of each byte in a later form of the module, given those of its instructions.
    ///
    /// # Errors
    /// The module is invalid.
    pub fn attribute_module(
        &self,
        bytes: Vec<u8>,
        mappings: &[Mapping],
    ) -> Result<AttributedModule> {
        let mut origins = vec![HEADERS; bytes.len()];
        let code_start = wasm::find_section(&bytes, SectionId::Code).unwrap_or_default().start;
        let count_before =
            |offset| mappings.partition_point(|mapping| code_start + mapping.offset < offset);
        for wasm::Body { range, .. } in wasm::parse_bodies(&bytes)? {
            // A function's size and locals go with its first instruction.
            let (mut start, mut origin) = (range.start, None);
            for mapping in &mappings[count_before(range.start)..count_before(range.end)] {
                let end = code_start + mapping.offset;
                origins[start..end].fill(origin.unwrap_or(mapping.origin));
                (start, origin) = (end, Some(mapping.origin));
            }
            origins[start..range.end].fill(origin.unwrap_or(HEADERS));
        }
        for wasm::DataSegment { range, address } in wasm::parse_data_segments(&bytes)? {
            for (offset, origin) in origins[range].iter_mut().enumerate() {
                let entry =
                    address.and_then(|start| self.memory.range(..=start + offset).next_back());
                *origin = entry.map_or(UNNAMED_DATA, |(_, &origin)| origin);
            }
        }
        Ok(AttributedModule { bytes, origins })
    }

    /// Returns the range of `module` that holds the items of `kind`. Empty if it has none.
    pub fn find_range(&self, module: &AttributedModule, kind: &ItemKind) -> Range<usize> {
        let has_kind = |&origin: &usize| self[origin].kind == *kind;
        let end = module.origins.iter().rposition(has_kind).map_or(0, |last| last + 1);
        module.origins.iter().position(has_kind).unwrap_or(0)..end
    }

    /// Returns the calls to panic or formatting code of which `module` keeps the call or the callee.
    pub fn find_waste(&self, module: &AttributedModule) -> Vec<Waste> {
        let survivors: BTreeSet<_> = module.origins.iter().copied().collect();
        let get_outermost =
            |origin: &Origin| origin.callers.last().unwrap_or(&origin.symbol).to_string();
        let callees: BTreeSet<_> =
            survivors.iter().map(|&index| get_outermost(&self[index])).collect();
        let calls = self.origins.iter().enumerate().filter_map(|(index, origin)| {
            let waste = origin.waste.as_ref()?;
            (survivors.contains(&index) || callees.contains(&waste.name)).then(|| waste.clone())
        });
        calls.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Index<usize> for Attribution {
    type Output = Origin;

    fn index(&self, index: usize) -> &Origin {
        &self.origins[index]
    }
}
