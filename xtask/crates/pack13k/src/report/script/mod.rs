//! Attributes the cost of each packed byte of a [`Bundle`] to a function and a source file.

mod heat_map;
mod source_map;

pub use heat_map::HeatMap;
pub use source_map::get_map_path;

use super::Item;
use crate::attribution::{CODE_PART, ItemKind, Symbol};
use crate::bundle::{Bundle, BundledScript};
use crate::source::{Location, Source};
use crate::zip;
use anyhow::Result;
use regex::bytes::Regex;
use source_map::SourceMap;
use std::collections::BTreeMap;
use std::iter;

const MARKUP_PART: &str = "markup";
const FILES_PART: &str = "files";

struct ScriptIndex<'a> {
    bundled: &'a BundledScript,
    map: SourceMap,
    /// The qualified name of each region.
    names: Vec<String>,
    /// The innermost region at each offset of the script.
    region_indices: Vec<Option<usize>>,
}

/// Returns the items of `bundle` for the report, given the cost of each byte of its output.
///
/// # Errors
/// A source map is invalid.
pub fn attribute_bundle(bundle: &Bundle, costs: &[f32]) -> Result<(Vec<Item>, HeatMap)> {
    let create_index = |bundled| ScriptIndex::new(&bundle.sources, bundled);
    let scripts = bundle.scripts.iter().map(create_index).collect::<Result<Vec<_>>>()?;
    let mut heat_map = HeatMap::default();
    // Each item, with the text that is packed for it.
    let mut items = BTreeMap::<_, (Item, Vec<u8>)>::new();
    let bytes = bundle.output.text.bytes().zip(&bundle.output.locations).zip(costs);
    for ((byte, &Location { source_index, offset }), &cost) in bytes {
        let script = scripts.iter().find(|ScriptIndex { bundled, .. }| {
            bundled.source_index == source_index && bundled.range.contains(&offset)
        });
        let (built, original) =
            (&bundle.sources[source_index], script.and_then(|script| script.find_original(offset)));
        match original {
            Some((source, Some(offset))) => heat_map.add_cost(source, true, offset, cost),
            _ => heat_map.add_cost(built, false, offset, cost),
        }
        let source = original.map_or(built, |(source, _)| source);

        let (part, chain) = match script {
            Some(script) => (CODE_PART, script.find_regions(offset)),
            None => (MARKUP_PART, vec![(ItemKind::Other, "")]),
        };
        for (depth, (kind, name)) in chain.into_iter().enumerate() {
            let (item, text) =
                items.entry((&source.name, kind.clone(), name)).or_insert_with(|| {
                    let symbol = Symbol::new(&source.name, name);
                    let name = if name.is_empty() {
                        symbol.module.clone()
                    } else {
                        format!("{}: {}", symbol.module, symbol.name)
                    };
                    (Item::new(name, kind, part, &symbol.module), Vec::new())
                });
            item.with_inlined += cost;
            if depth == 0 {
                item.packed += cost;
                text.push(byte);
            }
        }
    }

    // An edit anywhere can change the short names everywhere.
    let short_name = Regex::new(r"(?-u)[$_]|\b[A-Za-z_]\w?\b")?;
    let items = items.into_values().map(|(item, text)| {
        let fingerprint = crc32fast::hash(&short_name.replace_all(&text, b""));
        Item { raw: text.len(), fingerprint, ..item }
    });
    let files =
        bundle.document.iter().flat_map(|document| &document.files).map(|(name, contents)| {
            let packed = zip::measure_entry(name, contents) as f32;
            let name = Symbol::new("", name).name;
            let item = Item::new(name, ItemKind::Asset("file".into()), FILES_PART, "");
            let fingerprint = crc32fast::hash(contents);
            Item { packed, with_inlined: packed, raw: contents.len(), fingerprint, ..item }
        });
    Ok((items.chain(files).collect(), heat_map))
}

impl<'a> ScriptIndex<'a> {
    fn new(sources: &[Source], bundled: &'a BundledScript) -> Result<Self> {
        let BundledScript { source_index, range, script } = bundled;
        let source = &sources[*source_index];
        let map = SourceMap::read(source, range.clone())?;
        let mut index =
            Self { bundled, map, names: Vec::new(), region_indices: vec![None; range.len()] };
        let word = regex::Regex::new(r"[\w$]+")?;
        for (region_index, region) in script.regions.iter().enumerate() {
            let start = range.start + region.name_range.start;
            let text = &source.text[start..][..region.name_range.len()];
            let name = word.replace_all(text, |found: &regex::Captures| {
                let found = found.get_match();
                index.find_original_name(start + found.start()).unwrap_or(found.as_str()).to_owned()
            });
            let owner = region.parent.filter(|&parent| !script.regions[parent].is_callback);
            let name = match (region.is_callback, owner) {
                (true, _) => format!("({name} callback)"),
                (false, Some(owner)) => format!("{}.{name}", index.names[owner]),
                (false, None) => name.into(),
            };
            index.names.push(name);
            index.region_indices[region.range.clone()].fill(Some(region_index));
        }
        Ok(index)
    }

    /// Returns the original file at `offset`, and the offset there if the map includes its text.
    fn find_original(&self, offset: usize) -> Option<(&Source, Option<usize>)> {
        let segment = self.map.find_segment(offset)?;
        Some((&self.map.sources[segment.source_index?], segment.source_offset))
    }

    fn find_original_name(&self, offset: usize) -> Option<&str> {
        self.map.find_segment(offset).filter(|segment| segment.offset == offset)?.name.as_deref()
    }

    /// Returns the kind and the name of each region at `offset`, from the innermost outwards.
    fn find_regions(&self, offset: usize) -> Vec<(ItemKind, &str)> {
        let regions = &self.bundled.script.regions;
        let Some(innermost) = self.region_indices[offset - self.bundled.range.start] else {
            return vec![(ItemKind::Function, "(top level)")];
        };
        let indices = iter::successors(Some(innermost), |&index| regions[index].parent);
        indices.map(|index| (regions[index].kind.clone(), &self.names[index][..])).collect()
    }
}
