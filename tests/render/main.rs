//! The rendered picture.

// Public, because each test crate uses only a part of it.
#[path = "../harness/mod.rs"]
pub mod harness;

mod feedback;
mod flashes;
mod frame;
mod golden;
mod light;
mod room;
mod sprites;
mod text;
