//! `cargo xtask dist` and `size` on the real game.

mod dist;
mod harness;
mod tune;
