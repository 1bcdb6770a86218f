//! Packs a wasm module and a script into one self-unpacking, zipped page, and reports what each
//! function and table costs there.
//!
//! ```
//! use pack13k::{Input, ModelConfig};
//!
//! let input = Input { script: "document.write('Hello')".into(), ..Input::default() };
//! let package = pack13k::pack(&input, &ModelConfig::default())?;
//! assert!(package.zip.len() < pack13k::JS13K_LIMIT);
//! # anyhow::Ok(())
//! ```

pub mod attribution;
#[cfg(feature = "command")]
mod bundle;
pub mod cli;
#[cfg(feature = "command")]
pub mod command;
mod estimate;
mod files;
mod function_sizes;
mod input;
mod javascript;
mod model;
mod page;
mod range_coder;
pub mod report;
#[cfg(feature = "command")]
mod script;
#[cfg(feature = "command")]
mod source;
pub mod tune;
mod unpacker;
pub mod wasm;
pub mod zip;

pub use estimate::{CodeEstimator, estimate_pixel_costs, measure_costs};
pub use input::{Document, Input, MAX_INPUT_LENGTH};
pub use model::syntax::TYPE_CYCLE_LENGTH;
pub use model::{Context, Feature, Model, ModelConfig, SectionConfig, SectionKind, Term};
pub use page::{Costs, Package, pack};

/// The js13k competition's limit on the zip, in bytes.
pub const JS13K_LIMIT: usize = 13 << 10;
