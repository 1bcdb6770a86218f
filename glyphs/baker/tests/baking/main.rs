//! Tests of the sprite, palette and font baker.

mod art;
mod harness;
mod parsing;
mod stamps;
