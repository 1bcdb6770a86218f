//! The game's content, as tables that a designer can read.
//!
//! `kinds.rs` defines each [`Kind`] with one of the types in `definitions.rs`. At compile time,
//! `lowering.rs` converts every definition to one packed row, and `columns.rs` stores the rows by
//! column.

mod behavior;
mod biomes;
pub mod columns;
mod definitions;
mod groups;
mod kinds;
mod lowering;

pub use behavior::{Movement, RenderStyle, Role, Targeting, Trait};
pub use biomes::{BIOMES, Biome, FLOORS_PER_BIOME, LAST_BIOME_INDEX, LAST_FLOOR};
pub use groups::Group;
pub use kinds::Kind;
