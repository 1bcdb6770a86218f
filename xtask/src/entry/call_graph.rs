//! The game's functions and their calls, read from LLVM's IR before any optimization.

use super::tuning::Inlining;
use pack13k::attribution::SymbolParser;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// The instances of one function in the source.
#[derive(Default)]
pub struct Function {
    pub linker_names: BTreeSet<String>,
    /// The caller of each call.
    pub callers: Vec<String>,
    /// Whether it belongs to `core` or another library.
    pub is_library: bool,
    /// Whether the source says `#[inline(always)]` or `#[inline(never)]`.
    pub has_inline_attribute: bool,
}

#[derive(Default)]
pub struct CallGraph {
    /// The functions that the crate defines or instantiates, by stable name.
    pub functions: BTreeMap<String, Function>,
    /// The linker names of the external functions that never return, which are `core`'s panics.
    pub panics: BTreeSet<String>,
}

impl CallGraph {
    pub fn parse(ir: &str, parser: &SymbolParser) -> Self {
        let symbol_pattern = Regex::new(r"@(\w+)\(").expect("a valid pattern");
        let (mut graph, mut attributes, mut caller) = (Self::default(), "", "");
        let (mut names, mut calls) = (BTreeMap::new(), Vec::new());
        for line in ir.lines().filter(|line| !line.starts_with('!')) {
            let linker_name = symbol_pattern.captures(line).map(|found| found.extract::<1>().1[0]);
            match (line.split(' ').next(), linker_name) {
                (Some(";"), _) => attributes = line,
                (Some("declare"), Some(name)) if name.starts_with("_R") => {
                    graph.panics.extend(attributes.contains("noreturn").then(|| name.into()));
                }
                (Some("define"), Some(linker_name)) => {
                    let symbol = parser.parse(linker_name);
                    let is_closure =
                        linker_name.trim_start_matches(['_', 'R', 'I']).starts_with("NC");
                    let name = format!("{symbol}{}", if is_closure { "::{closure}" } else { "" });
                    let function = graph.functions.entry(name.clone()).or_default();
                    function.linker_names.insert(linker_name.into());
                    function.is_library = symbol.is_library();
                    function.has_inline_attribute |=
                        attributes.contains("alwaysinline") || attributes.contains("noinline");
                    names.insert(linker_name, name);
                    caller = linker_name;
                }
                (_, Some(callee)) => calls.push((caller, callee)),
                _ if line.is_empty() => attributes = "",
                _ => {}
            }
        }
        for (caller, callee) in calls {
            if let Some(function) = names.get(callee).and_then(|name| graph.functions.get_mut(name))
            {
                function.callers.extend(names.get(caller).cloned());
            }
        }
        graph
    }

    /// Returns the LLVM options that apply `inlining`, and that remove every path to a panic.
    pub fn get_llvm_options(&self, inlining: &Inlining) -> Vec<String> {
        let force = |name, attribute| format!("-force-attribute={name}:{attribute}");
        // A call that never returns and is promised to return is unreachable. This is wasm-opt's
        // `--traps-never-happen`, early enough for the linker to drop the panics' data too.
        let mut options: Vec<_> =
            self.panics.iter().map(|name| force(name, "willreturn")).collect();
        for (name, function) in self.functions.iter().filter(|(_, f)| !f.has_inline_attribute) {
            let attribute = if inlining.never.contains(name) {
                "noinline"
            } else if inlining.always.iter().any(|pattern| matches_pattern(name, pattern)) {
                "alwaysinline"
            } else {
                continue;
            };
            options.extend(function.linker_names.iter().map(|name| force(name, attribute)));
        }
        options
    }

    /// Returns the entries of `inlining` that match no function.
    pub fn find_stale_names(&self, inlining: &Inlining) -> Vec<String> {
        let is_stale =
            |pattern: &&String| !self.functions.keys().any(|name| matches_pattern(name, pattern));
        inlining.never.iter().chain(&inlining.always).filter(is_stale).cloned().collect()
    }
}

fn matches_pattern(name: &str, pattern: &str) -> bool {
    pattern.strip_suffix('*').map_or(name == pattern, |prefix| name.starts_with(prefix))
}
