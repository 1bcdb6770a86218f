//! The size report: the model's cost for each byte, summed by the byte's origin.

pub mod retention;
#[cfg(feature = "command")]
pub(crate) mod script;
pub mod text;
pub mod treemap;

use crate::attribution::{AttributedModule, Attribution, CODE_PART, ItemKind, TEXT_PART, Waste};
use crate::{Costs, zip};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const SCRIPT_PART: &str = "shell";

/// What a report describes.
pub struct Subject<'a> {
    /// The module as the linker wrote it, with its names.
    pub linked: &'a [u8],
    pub attribution: &'a Attribution,
    /// The module as it was packed.
    pub module: &'a AttributedModule,
    pub script: &'a str,
    pub costs: &'a Costs,
}

/// A part of the zip, or a source module.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub packed: usize,
    pub raw: usize,
    /// Changes when the source of this row is edited, and mostly not otherwise.
    #[serde(default)]
    pub fingerprint: u32,
}

/// The parts add up to `bytes`, and the modules to the part `code`.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub bytes: usize,
    pub limit: usize,
    pub parts: Vec<Row>,
    pub modules: Vec<Row>,
    /// The functions and tables of scripts, for comparison with a later report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<Row>,
}

/// A function, a table or an asset.
#[derive(Serialize)]
pub struct Item {
    pub name: String,
    #[serde(rename = "sort")]
    pub kind: ItemKind,
    pub part: String,
    pub module: String,
    pub packed: f32,
    pub raw: usize,
    /// `packed`, plus that of the functions that were inlined into this one.
    pub with_inlined: f32,
    #[serde(skip)]
    fingerprint: u32,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub summary: Summary,
    /// Sorted by `packed`, the largest first.
    pub items: Vec<Item>,
    pub waste: Vec<Waste>,
}

impl Report {
    pub fn new(subject: &Subject, limit: usize) -> Self {
        // The script's numbers include addresses, which an edit of the module moves.
        let text = subject.script.replace(|character: char| character.is_ascii_digit(), "");
        let packed = subject.costs.script.iter().sum();
        let script = Item {
            packed,
            with_inlined: packed,
            raw: subject.script.len(),
            fingerprint: crc32fast::hash(text.as_bytes()),
            ..Item::new("(shell)::script".into(), ItemKind::Other, SCRIPT_PART, "(shell)")
        };
        Self::with_script_items(subject, vec![script], limit)
    }

    /// Creates a report in which `script_items` account for all but the module and the unpacker.
    pub(crate) fn with_script_items(
        subject: &Subject,
        script_items: Vec<Item>,
        limit: usize,
    ) -> Self {
        let Subject { attribution, costs, .. } = subject;
        let functions = script_items.iter().filter(|item| item.part == CODE_PART).map(|item| {
            let &Item { raw, fingerprint, .. } = item;
            Row { name: item.name.clone(), packed: item.packed.round() as usize, raw, fingerprint }
        });
        let functions = functions.collect();
        let mut script_parts: BTreeSet<_> =
            script_items.iter().map(|item| item.part.clone()).collect();
        script_parts.remove(CODE_PART);
        let mut items = collect_module_items(subject);
        items.extend(script_items);
        items.retain(|item| item.with_inlined > 0.0);
        items.sort_by(|a, b| b.packed.total_cmp(&a.packed));
        let bytes = costs.zip_length;
        let payload = items.iter().map(|item| item.packed).sum::<f32>().round() as usize;
        let create_row =
            |name: &str, packed, raw| Row { name: name.into(), packed, raw, fingerprint: 0 };
        let mut parts = vec![
            create_row("zip", zip::OVERHEAD, zip::OVERHEAD),
            // This includes the loader, the contexts, and what writing the digits as text wastes.
            create_row("unpacker", bytes - zip::OVERHEAD - payload, costs.unpacker_length),
        ];
        let text_part = (!subject.linked.is_empty()).then_some(TEXT_PART);
        let names = script_parts.iter().chain(&attribution.asset_parts).map(String::as_str);
        let names = names.chain(text_part).chain([CODE_PART]);
        let get_items = |part| items.iter().filter(|item| item.part == part).collect();
        parts.extend(sum_groups(names.map(|part| (part, get_items(part))).collect(), payload));

        let mut groups = BTreeMap::<&str, Vec<&Item>>::new();
        for item in get_items(CODE_PART) {
            groups.entry(&item.module).or_default().push(item);
        }
        let mut modules = sum_groups(groups.into_iter().collect(), parts[parts.len() - 1].packed);
        modules.sort_by_key(|module| Reverse(module.packed));
        let summary = Summary { bytes, limit, parts, modules, functions };
        Self { summary, items, waste: attribution.find_waste(subject.module) }
    }
}

/// The difference between two summaries, by cause.
pub struct Changes {
    /// The change of each part that was edited. That of `code` is the sum of `modules`.
    pub parts: BTreeMap<String, isize>,
    /// The change of each module that was edited, added or removed.
    pub modules: BTreeMap<String, isize>,
    /// The same for each function and table of a script.
    pub functions: BTreeMap<String, isize>,
    /// The change of everything else, because constants, addresses and statistics have shifted.
    pub side_effects: isize,
}

impl Summary {
    pub fn compare_with(&self, baseline: &Self) -> Changes {
        let modules = compare_rows(&self.modules, &baseline.modules);
        let mut parts = compare_rows(&self.parts, &baseline.parts);
        parts.insert(CODE_PART.into(), modules.values().sum());
        let total = self.bytes as isize - baseline.bytes as isize;
        let functions = compare_rows(&self.functions, &baseline.functions);
        Changes { side_effects: total - parts.values().sum::<isize>(), parts, modules, functions }
    }
}

fn compare_rows(rows: &[Row], baseline: &[Row]) -> BTreeMap<String, isize> {
    let mut changes = BTreeMap::new();
    for (rows, other_rows, sign) in [(rows, baseline, 1), (baseline, rows, -1)] {
        for row in rows {
            let is_same =
                |other: &Row| other.name == row.name && other.fingerprint == row.fingerprint;
            if !other_rows.iter().any(is_same) {
                *changes.entry(row.name.clone()).or_default() += sign * row.packed as isize;
            }
        }
    }
    changes
}

impl Item {
    fn new(name: String, kind: ItemKind, part: &str, module: &str) -> Self {
        let (part, module) = (part.into(), module.into());
        Self { name, kind, part, module, packed: 0.0, raw: 0, with_inlined: 0.0, fingerprint: 0 }
    }
}

fn collect_module_items(Subject { attribution, module, costs, .. }: &Subject) -> Vec<Item> {
    let mut totals = vec![(0.0, 0); attribution.iter().count()];
    for (&origin, &cost) in module.origins.iter().zip(&costs.module) {
        totals[origin] = (totals[origin].0 + f64::from(cost), totals[origin].1 + 1);
    }

    let mut items = BTreeMap::new();
    for ((origin, fingerprint), (packed, raw)) in attribution.iter().zip(totals) {
        for symbol in [&origin.symbol].into_iter().chain(&origin.callers) {
            let item = items.entry((&origin.part, &origin.kind, symbol)).or_insert_with(|| {
                Item::new(symbol.to_string(), origin.kind.clone(), &origin.part, &symbol.module)
            });
            item.with_inlined += packed as f32;
            if *symbol == origin.symbol {
                item.packed += packed as f32;
                item.raw += raw;
                item.fingerprint = item.fingerprint.wrapping_add(fingerprint);
            }
        }
    }
    items.into_values().collect()
}

/// Sums each group of items. Rounds the running sum, so that the rows add up to `total`.
fn sum_groups(groups: Vec<(&str, Vec<&Item>)>, total: usize) -> Vec<Row> {
    let sum_costs = |items: &[&Item]| items.iter().map(|item| f64::from(item.packed)).sum::<f64>();
    let scale = total as f64 / groups.iter().map(|(_, items)| sum_costs(items)).sum::<f64>();
    let (mut running_sum, mut assigned) = (0.0, 0);
    let rows = groups.iter().map(|(name, items)| {
        running_sum += sum_costs(items) * scale;
        let packed = running_sum.round() as usize - assigned;
        assigned += packed;
        Row {
            name: name.to_string(),
            packed,
            raw: items.iter().map(|item| item.raw).sum(),
            fingerprint: items.iter().fold(0, |sum, item| item.fingerprint.wrapping_add(sum)),
        }
    });
    rows.collect()
}
