//! Tests of the sprite, palette and font baker.

mod art;
mod color_vision;
mod harness;
mod parsing;
mod stamps;
