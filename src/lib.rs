//! The core of Thirteen Below.

#![no_std]

#[cfg(not(target_arch = "wasm32"))]
extern crate std;

pub mod audio;
pub mod console;
#[cfg(feature = "devtools")]
pub mod devtools;
pub mod glyphs;
pub mod input;
pub mod point;
pub mod render;
pub mod sim;
pub mod table;
#[cfg(target_arch = "wasm32")]
mod web;
