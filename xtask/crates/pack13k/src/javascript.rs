//! Assembles and minifies the regions of `js/unpacker.js`.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const SOURCE: &str = include_str!("../js/unpacker.js");
const DECLARATIONS: &str = include_str!("../js/unpacker.d.ts");
/// The variable that holds the module. It keeps its name.
const MODULE_VARIABLE: &str = "a";
/// Letters in the order in which variables without a preferred name take them.
pub const LETTERS: &str = "teroanhldfgcisxpumyvwbjkqzACFMSIBDEGHJKLNOPQRTUVWXYZ";

struct Template {
    /// The tokens of each region.
    regions: BTreeMap<&'static str, Vec<&'static str>>,
    globals: Vec<&'static str>,
    /// The parameters of `decodeByte`.
    locals: Vec<&'static str>,
}

static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let pattern = Regex::new(r"//.*|/\*(?s:.*?)\*/|\d[\w.]*|\w+|\S").expect("a valid pattern");
    let tokenize = |source: &'static str| -> Vec<_> {
        let tokens = pattern.find_iter(source).map(|token| token.as_str());
        tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect()
    };
    let declarations = tokenize(DECLARATIONS);
    let globals = (declarations.array_windows()).filter_map(|&[keyword, name]| {
        (keyword == "var" && name != MODULE_VARIABLE).then_some(name)
    });
    let parts = SOURCE.split("// #region ").skip(1);
    let regions: BTreeMap<_, _> = (parts.filter_map(|part| part.split_once('\n')))
        .map(|(name, source)| (name.trim(), tokenize(source)))
        .collect();
    let parameters = regions["decode-byte"].iter().skip(1).take_while(|&&token| token != ")");
    let locals =
        parameters.copied().filter(|token| token.starts_with(char::is_alphabetic)).collect();
    Template { regions, globals: globals.collect(), locals }
});

/// Returns the names of all the unpacker's variables.
pub fn get_variables() -> impl Iterator<Item = &'static str> {
    TEMPLATE.locals.iter().chain(&TEMPLATE.globals).copied()
}

/// Returns every word of `script` that could be the name of a variable of the unpacker.
pub fn find_short_identifiers(script: &str) -> BTreeSet<String> {
    let words = script.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| word.len() <= 3).map(String::from).collect()
}

/// The text that replaces each variable and placeholder.
#[derive(Clone, Default)]
pub struct Substitutions(BTreeMap<&'static str, String>);

impl Substitutions {
    /// Names each variable by its `preferred` letter if that is free. No global variable takes a
    /// `reserved` name.
    pub fn new(preferred: &BTreeMap<String, char>, reserved: &BTreeSet<String>) -> Self {
        let Template { regions, locals, .. } = &*TEMPLATE;
        let mut names = BTreeMap::<&str, String>::new();
        // A global that `decodeByte` does not use may share a name with a local.
        let can_share =
            |local, global| locals.contains(local) && !regions["decode-byte"].contains(global);
        let suffixed =
            (0..).flat_map(|n| LETTERS.chars().map(move |letter| format!("{letter}{n}")));
        let all_names = LETTERS.chars().map(String::from).chain(suffixed);
        let variables: Vec<_> = get_variables().collect();
        for uses_fallback in [false, true] {
            for variable in &variables {
                let is_free = |name: &String| {
                    let is_reserved = name == MODULE_VARIABLE || reserved.contains(name);
                    let mut users = variables.iter().filter(|&user| names.get(user) == Some(name));
                    (locals.contains(variable) || !is_reserved)
                        && users.all(|user| can_share(user, variable) || can_share(variable, user))
                };
                let name = match (names.contains_key(variable), uses_fallback) {
                    (true, _) => None,
                    (false, false) => preferred.get(*variable).map(char::to_string).filter(is_free),
                    (false, true) => all_names.clone().find(is_free),
                };
                names.extend(name.map(|name| (*variable, name)));
            }
        }
        Self(names)
    }

    /// Sets a placeholder. Variables in `expression` are renamed.
    pub fn set(&mut self, placeholder: &'static str, expression: impl ToString) {
        let expression = expression.to_string();
        let is_boundary = |letter: char| !letter.is_alphanumeric();
        let renamed = expression.split_inclusive(is_boundary).map(|piece| {
            let word = piece.trim_end_matches(is_boundary);
            format!("{}{}", self.substitute(word), &piece[word.len()..])
        });
        self.0.insert(placeholder, renamed.collect());
    }

    /// Returns the name or the text that replaces `token`.
    pub fn substitute<'a>(&'a self, token: &'a str) -> &'a str {
        self.0.get(token).map_or(token, String::as_str)
    }

    /// Returns the minified text of `regions`, in the given order.
    pub fn render(&self, regions: &[&str]) -> String {
        let mut text = String::new();
        for token in regions.iter().flat_map(|&region| &TEMPLATE.regions[region]) {
            let token = self.substitute(token);
            let token = if token.starts_with("0.") { &token[1..] } else { token };
            if token.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric) {
                text.push(' ');
            } else if token == "}" && text.ends_with(';') {
                text.pop();
            }
            text.push_str(token);
        }
        text
    }
}
