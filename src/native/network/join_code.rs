//! The shared secret that authenticates every datagram.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::str::FromStr;

const LENGTH_RANGE: RangeInclusive<usize> = 4..=32;

#[derive(Clone, Debug)]
pub struct JoinCode(String);

impl JoinCode {
    /// Twelve digits, which unlike letters are unambiguous in the game's font.
    pub fn generate() -> Self {
        // The operating system's generator seeds `RandomState`, unlike `fastrand`.
        let random = RandomState::new().hash_one(());
        let get_group = |index| random / 10_000_u64.pow(index) % 10_000;
        Self(format!("{:04}-{:04}-{:04}", get_group(0), get_group(1), get_group(2)))
    }

    /// The letters and digits in upper case, so that case, spaces and hyphens are insignificant.
    pub fn to_key(&self) -> Vec<u8> {
        self.0.to_ascii_uppercase().bytes().filter(u8::is_ascii_alphanumeric).collect()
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
