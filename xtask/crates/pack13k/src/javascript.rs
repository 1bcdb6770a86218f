//! Assembles and minifies the regions of `js/unpacker.js`.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const SOURCE: &str = include_str!("../js/unpacker.js");
const DECLARATIONS: &str = include_str!("../js/unpacker.d.ts");
/// The variable that holds the module. It keeps its name.
const MODULE_VARIABLE: &str = "a";
/// Letters in the order in which variables without a preferred name take them.
pub const LETTERS: &str = "teronhlidscgfupmxyvwbkjqzAFCMSIBDEGHJKLNOPQRTUVWXYZ";

struct Line {
    tokens: Vec<&'static str>,
    /// The name after `#if`.
    condition: Option<&'static str>,
    /// The name after `#for`.
    variable: Option<&'static str>,
}

struct Template {
    regions: BTreeMap<&'static str, Vec<Line>>,
    /// The parameters of `decodeByte`, then the variables of `unpacker.d.ts`.
    variables: Vec<&'static str>,
    local_count: usize,
    /// Every token of `decodeByte`.
    function_tokens: BTreeSet<&'static str>,
}

static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let pattern = Regex::new(r#""[^"]*"|//.*|/\*.*\*/|\d[\w.]*|\w+|\S"#).expect("a valid pattern");
    let tokenize = |source: &'static str| -> Vec<_> {
        let tokens = pattern.find_iter(source).map(|token| token.as_str());
        tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect()
    };
    let parse_line = |line: &'static str| {
        let find_name = |tag| line.split_once(tag)?.1.split_whitespace().next();
        let (condition, variable) = (find_name(" #if "), find_name(" #for "));
        Line { tokens: tokenize(line), condition, variable }
    };
    let regions = SOURCE.split("// #region ").skip(1).filter_map(|part| part.split_once('\n'));
    let regions = regions.map(|(name, code)| (name.trim(), code.lines().map(parse_line).collect()));

    let function = tokenize(SOURCE.split_once("\n},").expect("decodeByte comes first").0);
    let parameters = function.iter().copied().skip(1).take_while(|&token| token != ")");
    let mut variables: Vec<_> = parameters.filter(|token| is_word(token)).collect();
    let local_count = variables.len();
    variables.extend(tokenize(DECLARATIONS).array_windows().filter_map(|&[keyword, name]| {
        (keyword == "var" && name != MODULE_VARIABLE).then_some(name)
    }));
    let function_tokens = function.into_iter().skip(1).collect();
    Template { regions: regions.collect(), variables, local_count, function_tokens }
});

fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphanumeric)
}

/// Returns the tokens of `regions`, in the given order, less the lines that are not needed.
pub fn select_tokens(regions: &[&str], conditions: &[String]) -> Vec<&'static str> {
    let is_met = |name| conditions.iter().any(|condition| condition == name);
    let lines = regions.iter().flat_map(|&region| &TEMPLATE.regions[region]);
    let lines = lines.filter(|line| line.condition.is_none_or(is_met));
    let mut tokens = Vec::new();
    loop {
        let is_needed = |line: &&Line| line.variable.is_none_or(|name| tokens.contains(&name));
        let needed_lines = lines.clone().filter(is_needed);
        let needed_tokens: Vec<_> = needed_lines.flat_map(|line| &line.tokens).copied().collect();
        if needed_tokens.len() == tokens.len() {
            return tokens;
        }
        tokens = needed_tokens;
    }
}

/// Returns the variables among `tokens` that are not parameters of `decodeByte`.
pub fn find_shared_variables(tokens: &[&str]) -> impl Iterator<Item = &'static str> {
    let variables = TEMPLATE.variables[TEMPLATE.local_count..].iter().copied();
    variables.filter(|variable| tokens.contains(variable))
}

/// The text that replaces each variable and placeholder.
#[derive(Clone, Default)]
pub struct Substitutions(BTreeMap<&'static str, String>);

impl Substitutions {
    /// Names each variable among `tokens` by its `preferred` letter if that is free. The most frequent
    /// of the others choose first. Only a parameter of `decodeByte` may take a `reserved` name.
    pub fn new(
        tokens: &[&str],
        preferred: &BTreeMap<String, char>,
        reserved: &BTreeSet<String>,
    ) -> Self {
        let Template { variables, local_count, function_tokens, .. } = &*TEMPLATE;
        let locals = &variables[..*local_count];
        let count_uses = |variable: &str| tokens.iter().filter(|&&token| token == variable).count();
        let mut variables = variables.clone();
        variables.retain(|variable| tokens.contains(variable));
        variables.sort_by_cached_key(|variable| std::cmp::Reverse(count_uses(variable)));

        let mut names = BTreeMap::<&str, String>::new();
        // A variable that `decodeByte` does not use may share a name with one of its parameters.
        let can_share = |local, other| locals.contains(&local) && !function_tokens.contains(other);
        let suffixed =
            (0..).flat_map(|n| LETTERS.chars().map(move |letter| format!("{letter}{n}")));
        let all_names = LETTERS.chars().map(String::from).chain(suffixed);
        for uses_fallback in [false, true] {
            for &variable in &variables {
                let is_free = |name: &String| {
                    let is_reserved = name == MODULE_VARIABLE || reserved.contains(name);
                    let mut users = names.iter().filter(|(_, other)| *other == name);
                    (locals.contains(&variable) || !is_reserved)
                        && users.all(|(&user, _)| {
                            can_share(user, variable) || can_share(variable, user)
                        })
                };
                let name = match (names.contains_key(variable), uses_fallback) {
                    (true, _) => None,
                    (false, false) => preferred.get(variable).map(char::to_string).filter(is_free),
                    (false, true) => all_names.clone().find(is_free),
                };
                names.extend(name.map(|name| (variable, name)));
            }
        }
        Self(names)
    }

    /// Returns each variable that is named by one letter, with that letter.
    pub fn get_letters(&self) -> BTreeMap<String, char> {
        let names = self.0.iter().filter(|(key, _)| TEMPLATE.variables.contains(key));
        names.filter_map(|(&variable, name)| Some((variable.into(), name.parse().ok()?))).collect()
    }

    /// Sets a placeholder. Variables in `expression` are renamed.
    pub fn set(&mut self, placeholder: &'static str, expression: impl ToString) {
        let expression = expression.to_string();
        let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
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

    /// Returns the minified text of `tokens`.
    pub fn render(&self, tokens: &[&str]) -> String {
        let mut text = String::new();
        for token in tokens {
            let token = self.substitute(token);
            let token = if token.starts_with("0.") { &token[1..] } else { token };
            if is_word(token) && text.ends_with(char::is_alphanumeric) {
                text.push(' ');
            } else if token == "}" && text.ends_with(';') || token == ")" && text.ends_with(',') {
                text.pop();
            }
            text.push_str(token);
        }
        text
    }
}
