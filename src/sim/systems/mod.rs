//! The systems of play. Each is a set of functions over the parts of the state that it needs.

pub mod ai;
pub mod autopilot;
pub mod band;
pub mod boss;
pub mod combat;
pub mod dash;
pub mod health;
pub mod hero;
pub mod lantern;
pub mod motion;
pub mod partner;
pub mod pickups;
pub mod rhythm;
pub mod spawn;
pub mod spawner;
