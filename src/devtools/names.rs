//! Looks up a name that the user has typed.

use std::prelude::rust_2024::*;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownName(String);

/// Returns the index of `name` in `names`, ignoring case and surrounding whitespace. The error
/// says which `category` was expected, and lists `names`.
pub fn find_name_index(
    category: &str,
    name: &str,
    names: impl IntoIterator<Item = impl ToString>,
) -> Result<usize, UnknownName> {
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    let index = names.iter().position(|candidate| candidate.eq_ignore_ascii_case(name.trim()));
    let choices = names.join(", ");
    index
        .ok_or(UnknownName(std::format!("no {category} is called `{name}`; choose from {choices}")))
}
