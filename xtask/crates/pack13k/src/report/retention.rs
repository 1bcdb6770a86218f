//! What retains an item in the module: the shortest path to it from an export, through twiggy's
//! graph of the linked module and then through the functions that it was inlined into.

use super::{Report, Subject};
use crate::attribution::{Attribution, ItemKind, Origin, Symbol, SymbolParser};
use crate::wasm;
use anyhow::{Result, ensure};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::{fmt, iter};
use twiggy_ir::{Id, Items};

const MAX_ITEMS: usize = 8;
const MAX_PATHS: usize = 4;
const MAX_INDENT_DEPTH: usize = 12;

#[derive(Serialize)]
pub struct Retention {
    name: String,
    packed: f32,
    /// Each leads from the item to a root.
    paths: Vec<Vec<String>>,
}

/// Explains the items that are named `query`, or else those whose names contain it.
///
/// # Errors
/// No item matches.
pub fn explain_items(subject: &Subject, report: &Report, query: &str) -> Result<Vec<Retention>> {
    let lowercase_query = query.to_lowercase();
    let names = report.items.iter().map(|item| &item.name);
    let names = names.chain(report.waste.iter().map(|waste| &waste.name));
    let mut seen = BTreeSet::new();
    let mut names: Vec<_> = names
        .filter(|name| name.to_lowercase().contains(&lowercase_query) && seen.insert(*name))
        .collect();
    let is_exact = |name: &&String| *name == query || name.ends_with(&format!("::{query}"));
    if names.iter().any(is_exact) {
        names.retain(is_exact);
    }
    ensure!(!names.is_empty(), "nothing in the wasm is named `{query}`; --top lists the names");

    let graph = Graph::new(subject.linked, &subject.attribution.parser)?;
    let explain = |name: &String| {
        let items = report.items.iter().filter(|item| item.name == *name);
        let packed = items.fold(0.0, |sum, item| sum + item.packed);
        Retention {
            name: name.clone(),
            packed,
            paths: find_paths(subject.attribution, &graph, name),
        }
    };
    Ok(names.into_iter().take(MAX_ITEMS).map(explain).collect())
}

fn find_paths(attribution: &Attribution, graph: &Graph, name: &str) -> Vec<Vec<String>> {
    let trace_function = |origin: &Origin| -> Vec<String> {
        let inlined = origin.callers.iter().map(|caller| format!("inlined into {caller}"));
        inlined.chain(graph.find_path(origin.callers.last().unwrap_or(&origin.symbol))).collect()
    };
    let mut paths = BTreeSet::new();
    for (origin, _) in attribution.iter().filter(|(origin, _)| origin.symbol.to_string() == name) {
        if origin.kind == ItemKind::Function {
            paths.insert(trace_function(origin));
        }
        for user in attribution.get_users(origin) {
            paths.insert([vec![format!("read by {}", user.symbol)], trace_function(user)].concat());
        }
    }
    let mut paths: Vec<_> = paths.into_iter().filter(|path| !path.is_empty()).collect();
    paths.sort_by_key(Vec::len);
    paths.truncate(MAX_PATHS);
    paths
}

struct Graph<'a> {
    items: Items,
    parser: &'a SymbolParser,
    /// The linker name for each of twiggy's demangled names, which omit an impl block's module.
    linker_names: HashMap<String, &'a str>,
    /// For each live item, the next on its shortest path to the root.
    parents: BTreeMap<Id, Id>,
}

impl<'a> Graph<'a> {
    fn new(module: &'a [u8], parser: &'a SymbolParser) -> Result<Self> {
        let items = twiggy_parser::parse(module)?;
        let mut parents = BTreeMap::new();
        let mut queue = VecDeque::from([items.meta_root()]);
        while let Some(parent) = queue.pop_front() {
            for child in items.neighbors(parent) {
                parents.entry(child).or_insert_with(|| {
                    queue.push_back(child);
                    parent
                });
            }
        }
        let names = wasm::parse_metadata(module)?.function_names.into_values();
        let linker_names = names.map(|name| (rustc_demangle::demangle(name).to_string(), name));
        Ok(Self { items, parser, linker_names: linker_names.collect(), parents })
    }

    fn find_path(&self, function: &Symbol) -> Vec<String> {
        let is_code = |id: Id| matches!(self.items[id].kind(), twiggy_ir::ItemKind::Code(_));
        let get_symbol = |id: Id| {
            let name = self.items[id].name();
            self.parser.parse(self.linker_names.get(name).unwrap_or(&name))
        };
        let start = self.parents.keys().find(|&&id| is_code(id) && get_symbol(id) == *function);
        (iter::successors(start, |id| self.parents.get(id)).skip(1))
            .filter(|&&id| id != self.items.meta_root())
            .map(|&id| {
                format!("{} by {}", if is_code(id) { "called" } else { "kept" }, get_symbol(id))
            })
            .collect()
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{} ({:.0} packed bytes)", self.name, self.packed)?;
        if self.paths.is_empty() {
            writeln!(formatter, "  no path to it from an export is known")?;
        }
        for path in &self.paths {
            for (depth, step) in path.iter().enumerate() {
                let indent = 2 + 2 * depth.min(MAX_INDENT_DEPTH);
                writeln!(formatter, "{:indent$}{step}", "")?;
            }
        }
        Ok(())
    }
}
