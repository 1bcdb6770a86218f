//! Builds the entry and tunes its size, for `cargo xtask` and for `xtask-tools`.

pub mod cargo;
pub mod entry;
pub mod files;
pub mod tune;
pub mod workspace;
