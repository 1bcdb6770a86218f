//! The shared secret that authenticates every datagram.

use argon2::Argon2;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

const LENGTH_RANGE: RangeInclusive<usize> = 4..=32;
/// A generated code has this many groups of four digits: 53 bits.
const GROUP_COUNT: usize = 4;
/// Constant, because the first datagram of a connection is already authenticated.
const SALT: &[u8] = b"thirteen-below join code";

pub type Key = [u8; 32];

#[derive(Clone, Debug)]
pub struct JoinCode(String);

impl JoinCode {
    /// Draws digits, which unlike letters are unambiguous in the game's font, from the operating
    /// system's generator.
    pub fn generate() -> Result<Self, getrandom::Error> {
        let groups = (0..GROUP_COUNT).map(|_| Ok(format!("{:04}", getrandom::u64()? % 10_000)));
        Ok(Self(groups.collect::<Result<Vec<_>, _>>()?.join("-")))
    }

    /// Stretches the code with Argon2id, so that each offline guess takes two passes over 19 MiB.
    /// Case, spaces and hyphens are insignificant.
    pub fn derive_key(&self) -> Key {
        let (password, mut key) = (self.0.to_ascii_uppercase().replace('-', ""), Key::default());
        let result = Argon2::default().hash_password_into(password.as_bytes(), SALT, &mut key);
        result.expect("the salt and the key have valid lengths");
        key
    }
}

impl FromStr for JoinCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let groups: Vec<_> = text.split([' ', '-']).filter(|group| !group.is_empty()).collect();
        let characters = groups.concat();
        if !LENGTH_RANGE.contains(&characters.len())
            || !characters.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            let (min, max) = LENGTH_RANGE.into_inner();
            return Err(format!("expected {min} to {max} ASCII letters or digits"));
        }
        Ok(Self(groups.join("-")))
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
