//! Validates the names of songs, parts, effects and timbres.

use thirteen_below_tokenizer::{Error, Token};

/// Parses a name that differs from all `existing_names`, and returns it in lower case.
pub(crate) fn parse_unique<'a>(
    token: Token,
    existing_names: impl Iterator<Item = &'a str>,
) -> Result<String, Error> {
    if !token.is_identifier() {
        return Err(token.make_mismatch_error("a name of letters and digits, other than `self`"));
    }
    check_unique(token, existing_names)
}

/// Returns the token in lower case, if it differs from all `existing_names`.
pub(crate) fn check_unique<'a>(
    token: Token,
    mut existing_names: impl Iterator<Item = &'a str>,
) -> Result<String, Error> {
    if existing_names.any(|name| token.is(name)) {
        return Err(token.make_error(format!("duplicate name `{}`", token.text)));
    }
    Ok(token.text.to_ascii_lowercase())
}
