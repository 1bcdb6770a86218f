//! Parses a linker's name for a function or a table into a module and a short name.

use regex::Regex;
use std::fmt;
use std::sync::LazyLock;

/// Code that is inlined from these crates is attributed to the function that uses it.
const LIBRARIES: [&str; 5] = ["core", "alloc", "std", "compiler_builtins", "bytemuck"];

/// A name without hashes or generic arguments, which is stable across builds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol {
    pub module: String,
    pub name: String,
}

#[derive(Clone, Default)]
pub struct SymbolParser {
    /// The modules of this crate are shown without the crate's name.
    pub root_crate: String,
}

impl SymbolParser {
    /// Parses a plain name, or one in either of Rust's manglings. A closure counts as the function
    /// that contains it.
    pub fn parse(&self, linker_name: &str) -> Symbol {
        static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)+").unwrap());
        static HASH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"::h[0-9a-f]{16}$").unwrap());
        let demangled = format!("{:#}", rustc_demangle::demangle(linker_name));
        let demangled = HASH.replace(&demangled, "");
        let path = remove_brackets(&demangled);
        let mut names: Vec<_> =
            path.split("::").filter(|name| !name.is_empty() && !name.starts_with('{')).collect();

        let mut modules: Vec<&str>;
        if let Some(qualified) = demangled.strip_prefix('<').filter(|_| path.starts_with("::")) {
            // The form is `<Type>::method` or `<Type as Trait>::method`.
            let (ty, trait_path) = qualified.split_once(" as ").unwrap_or((qualified, ""));
            let is_provided_method = V0_PROVIDED_METHOD.is_match(linker_name);
            let owner = if is_provided_method { trait_path } else { ty };
            let owner = owner.split(['<', '>']).next().unwrap_or(owner);
            modules =
                PATH.find(owner).map_or(vec!["core", owner], |path| split_path(path.as_str()));
            names.splice(..0, modules.pop());
            modules = parse_impl_module(linker_name).unwrap_or(modules);
        } else if names.len() > 1 {
            // Rust capitalizes its types, and not its modules.
            let first_type = names.iter().position(|name| name.starts_with(char::is_uppercase));
            modules = names.drain(..first_type.unwrap_or(names.len() - 1)).collect();
        } else {
            return Symbol::new("(no module)", &demangled);
        }
        let is_in_root_crate = modules.len() > 1 && modules[0] == self.root_crate;
        Symbol::new(&modules[usize::from(is_in_root_crate)..].join("::"), &names.join("::"))
    }

    /// Parses the name of a data segment, such as `.rodata._RNv…`. `None` if it is anonymous.
    pub fn parse_segment_name(&self, segment_name: &str) -> Option<Symbol> {
        let dot = segment_name.find("._ZN").or(segment_name.find("._R"))?;
        let mangled = segment_name[dot + 1..].split('.').next()?;
        Some(self.parse(if mangled.starts_with("_R") { mangled } else { &segment_name[dot + 1..] }))
    }
}

/// A v0 name whose innermost parent is a trait rather than an impl block.
static V0_PROVIDED_METHOD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^_R(I|N[a-zA-Z])*Y").unwrap());

fn split_path(path: &str) -> Vec<&str> {
    path.split("::").collect()
}

/// Returns the path of the module that contains a method's impl block. A v0 name encodes that, but
/// its demangled form omits it.
fn parse_impl_module(linker_name: &str) -> Option<Vec<&str>> {
    static IMPL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^_R(?:I|N[a-zA-Z])*[MX](?:s[[:alnum:]]*_)?((?:N[a-zA-Z])*)C").unwrap()
    });
    static LENGTH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^(?:s[[:alnum:]]*_)?u?(0|[1-9][0-9]*)_?").unwrap());
    let captures = IMPL.captures(linker_name)?;
    let mut rest = &linker_name[captures[0].len()..];
    let parse_identifier = |_| {
        let length = LENGTH.captures(rest)?;
        let identifier;
        (identifier, rest) = rest[length[0].len()..].split_at_checked(length[1].parse().ok()?)?;
        Some(identifier)
    };
    (0..=captures[1].len() / 2).map(parse_identifier).collect()
}

/// Removes everything between angle brackets.
fn remove_brackets(text: &str) -> String {
    let mut depth = 0;
    let text = text.replace("->", "");
    let outside = text.chars().filter(|&character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        depth == 0 && character != '>'
    });
    outside.collect()
}

impl Symbol {
    pub fn new(module: &str, name: &str) -> Self {
        // Names come from untrusted files, and must not control the terminal.
        let sanitize = |text: &str| text.replace(char::is_control, "\u{fffd}");
        Self { module: sanitize(module), name: sanitize(name) }
    }

    pub fn is_library(&self) -> bool {
        LIBRARIES.iter().any(|&library| self.is_within(library))
    }

    fn is_within(&self, module: &str) -> bool {
        let rest = self.module.strip_prefix(module);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }

    /// Returns whether this is part of Rust's panic machinery.
    pub fn is_panic(&self) -> bool {
        let has_word = |word| self.name.contains(word);
        self.is_within("core::panicking")
            || self.is_within("std::panicking")
            || self.is_library() && ["_fail", "panic", "_overflow"].into_iter().any(has_word)
    }

    /// Returns whether this is part of Rust's machinery for panics or for formatting.
    pub fn is_waste(&self) -> bool {
        self.is_panic() || self.is_within("core::fmt") || self.is_within("alloc::fmt")
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.module.is_empty() || self.module.starts_with('(') {
            formatter.pad(&self.name)
        } else {
            formatter.pad(&format!("{}::{}", self.module, self.name))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Symbol, SymbolParser};

    #[test]
    fn name_is_attributed_to_module_that_contains_its_source() {
        let parser = SymbolParser { root_crate: "game".into() };
        for (linker_name, module, name) in [
            ("_ZN4game6glyphs5SHEET17h0de4baad7c821fd3E", "glyphs", "SHEET"),
            ("_RNvNtCs1a_4game6glyphs5SHEET", "glyphs", "SHEET"),
            ("_RNvMNtNtCs1a_4game3sim4heroNtB4_4Game4walk", "sim::hero", "Game::walk"),
            ("_RNCNvMNtNtCs1a_4game3sim4heroNtB6_4Game4walk0", "sim::hero", "Game::walk"),
            ("_RNvMs0_NtCsgXGp5Oqx2Ny_4core3numl3abs", "core::num", "i32::abs"),
            (
                "_RNvYNtCs1a_4game4WalkNtNtCs2b_4core4iter8Iterator3nth",
                "core::iter",
                "Iterator::nth",
            ),
            ("game::sim::hero::<impl game::sim::Game>::walk", "sim::hero", "walk"),
            ("game::sim::tree::Tree<T>::near::{{closure}}", "sim::tree", "Tree::near"),
            ("<game::point::Point as core::ops::Add>::add", "point", "Point::add"),
            ("core::fmt::write::h0123456789abcdef", "core::fmt", "write"),
            ("<i32>::abs", "core", "i32::abs"),
            ("update", "(no module)", "update"),
        ] {
            assert_eq!(parser.parse(linker_name), Symbol::new(module, name), "{linker_name}");
        }
    }
}
