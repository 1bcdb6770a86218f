//! The command line.

use crate::lab::LabOptions;
use crate::network::NetworkOptions;
use clap::Parser;
use std::path::PathBuf;
use thirteen_below::devtools::replay::BUILD_ID;

/// Carry a lantern down thirteen floors. Steer, and dash on the beat; your instruments fight.
#[derive(Parser)]
#[command(version = BUILD_ID, after_help = CONTROLS_HELP)]
pub struct Options {
    /// Generate the floors from this seed [default: random]
    #[arg(long)]
    pub seed: Option<u32>,
    /// Start in fullscreen
    #[arg(long)]
    pub fullscreen: bool,
    /// Record the game to this file, which must not exist
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play back a recorded game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "record", "bot"])]
    pub replay: Option<PathBuf>,
    /// Let the bot play, from a new save that is not stored
    #[arg(long)]
    pub bot: bool,
    #[command(flatten)]
    pub network: NetworkOptions,
    #[command(flatten)]
    pub lab: LabOptions,
}

impl Options {
    /// Only the user's own play reads or writes the user's save.
    pub fn uses_save(&self) -> bool {
        !self.bot && !self.lab.lab && self.replay.is_none() && self.network.join.is_none()
    }
}

const CONTROLS_HELP: &str = "\
Controls:
  Arrows, WASD or a held mouse  Steer
  Space, Enter or right click   Dash
  Space, Enter or a click       Select
  Escape or P                   Pause
  F11 or Alt+Enter              Fullscreen
  F3, and F4 to F7              Timings and counts, and debug overlays

In a replay:
  Space, Escape or P            Pause
  Comma and period              Step one tick back and forward
  Left and Right                Seek five seconds back and forward
  Up and Down                   Double and halve the speed, from 1/8 to 64
  Home and End                  Seek to the start and to the end";
