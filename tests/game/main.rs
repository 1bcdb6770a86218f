//! The rules of the game, tested through the public API.

// Public, because each test crate uses only a part of it.
#[path = "../harness/mod.rs"]
pub mod harness;

mod beginning;
mod bosses;
mod cards;
mod charms;
mod conservation;
mod dash;
mod duet;
mod evolutions;
mod floors;
mod instruments;
mod lantern;
mod manual;
mod menus;
mod monsters;
mod omens;
mod pulse;
mod relics;
mod runs;
mod saves;
mod stress;
