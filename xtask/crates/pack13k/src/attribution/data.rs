//! Attributes data. A table without a name goes to the function that first uses it.

use super::{Attribution, CODE_PART, ItemKind, Origin, Symbol, TEXT_PART, UNNAMED_DATA};
use crate::wasm::{self, Metadata};
use anyhow::{Result, ensure};
use regex::bytes::Regex;
use serde::Deserialize;

/// A shorter data segment could match part of an asset table by chance.
const MIN_FRAGMENT_LENGTH: usize = 8;

/// A static that a build script generated. It is found by its contents, whatever its name.
#[derive(Deserialize)]
pub struct AssetTable {
    /// The part of the report that it belongs to.
    pub part: String,
    pub bytes: Vec<u8>,
    /// The kind of `items`.
    #[serde(rename = "sort")]
    pub item_kind: Option<ItemKind>,
    #[serde(default)]
    pub items: Vec<AssetItem>,
}

#[derive(Deserialize)]
pub struct AssetItem {
    pub name: String,
    /// Where it starts in the table.
    pub offset: usize,
}

impl AssetTable {
    /// The compiler may split a static into a segment for each field.
    fn contains_segment(&self, segment: &[u8]) -> bool {
        segment.len() >= MIN_FRAGMENT_LENGTH
            && self.items.is_empty()
            && self.bytes.windows(segment.len()).any(|window| window == segment)
    }
}

impl Attribution {
    pub(super) fn attribute_data(
        &mut self,
        module: &[u8],
        metadata: &Metadata,
        assets: &[AssetTable],
    ) -> Result<()> {
        let segments = wasm::parse_data_segments(module)?;
        for asset in assets {
            ensure!(
                asset.items.is_empty()
                    || segments.iter().any(|segment| module[segment.range.clone()] == asset.bytes),
                "no data segment holds the {} bytes of the table of {}",
                asset.bytes.len(),
                asset.part
            );
            if !self.asset_parts.contains(&asset.part) {
                self.asset_parts.push(asset.part.clone());
            }
        }

        let text_pattern = Regex::new(r"[A-Za-z]{2}[ -~\n]{2,}")?;
        for (index, segment) in segments.into_iter().enumerate() {
            let Some(address) = segment.address else { continue };
            let bytes = &module[segment.range];
            // A constant inside a table may be no address at all, so one at its start has priority.
            let length = if self.constants.contains_key(&address) { 1 } else { bytes.len() };
            let users = self.constants.range(address..address + length);
            let users: Vec<usize> = users.map(|(_, &user)| user).collect();
            let name = metadata.segment_names.get(&index).copied().unwrap_or_default();
            let symbol = self.name_table(name, users.first().copied());

            let asset = assets.iter().find(|asset| asset.bytes == bytes);
            let asset = asset.or_else(|| assets.iter().find(|asset| asset.contains_segment(bytes)));
            let part = asset.map_or(CODE_PART, |asset| &asset.part);
            let table = self.intern(Origin::new(part, ItemKind::Table, symbol.clone()));
            // Each entry is an offset, and the origin of the bytes from there on.
            let mut pieces = vec![(0, table)];
            if let Some(asset) = asset {
                for item in &asset.items {
                    let symbol = Symbol::new(&format!("({part})"), &item.name);
                    let kind = asset.item_kind.clone().unwrap_or(ItemKind::Other);
                    pieces.push((item.offset, self.intern(Origin::new(part, kind, symbol))));
                }
            } else {
                for found in text_pattern.find_iter(bytes) {
                    let text = self.intern(Origin::new(TEXT_PART, ItemKind::Table, symbol.clone()));
                    pieces.extend([(found.start(), text), (found.end(), table)]);
                }
            }
            let mut end = bytes.len();
            for &(start, origin) in pieces.iter().rev() {
                if let Some(piece) = bytes.get(start..end).filter(|piece| !piece.is_empty()) {
                    self.extend_fingerprint(origin, piece);
                    self.memory.insert(address + start, origin);
                    self.users.entry(origin).or_default().extend(&users);
                    end = start;
                }
            }
        }
        Ok(())
    }

    fn name_table(&self, segment_name: &str, first_user: Option<usize>) -> Symbol {
        match (self.parser.parse_segment_name(segment_name), first_user) {
            (Some(symbol), _) => symbol,
            // Without `.L`, the linker has merged the tables of many functions into this segment.
            (None, Some(user)) if segment_name.contains(".L") => {
                let Symbol { module, name } = &self[user].symbol;
                Symbol::new(module, &format!("{name} (data)"))
            }
            _ => self[UNNAMED_DATA].symbol.clone(),
        }
    }
}
