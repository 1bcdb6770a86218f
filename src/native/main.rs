//! The native shell: a window, audio output and a save file around the core.

mod audio;
mod driver;
mod inspector;
mod interpolation;
mod lab;
mod network;
mod options;
mod overlay;
mod player;
mod recording;
mod save;
mod viewer;
mod window;

use anyhow::Result;
use clap::Parser;
use driver::Driver;
use options::Options;
use player::Player;
use recording::Recording;
use save::SaveStore;
use std::fmt::Display;
use std::process::ExitCode;
use thirteen_below::console::Console;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::{InitialState, Replay};
use thirteen_below::sim::Game;

fn main() -> ExitCode {
    let options = Options::parse();
    if options.lab.print_tables {
        lab::print_content_tables();
        return ExitCode::SUCCESS;
    }
    let mut console: Box<Console> = bytemuck::zeroed_box();
    match create_driver(&options, &mut console.game) {
        Ok(driver) => {
            window::run_event_loop(console, driver, options.fullscreen);
            ExitCode::SUCCESS
        }
        Err(error) => {
            report_error(error);
            ExitCode::FAILURE
        }
    }
}

/// Initializes `game`, and returns the driver that `options` select.
fn create_driver(options: &Options, game: &mut Game) -> Result<Box<dyn Driver>> {
    if let Some(path) = &options.replay {
        return Ok(Box::new(viewer::Viewer::new(Replay::open(path)?, game)));
    }
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    if let Some(driver) = network::create_driver(options, seed)? {
        return Ok(driver);
    }
    let mut player = Player::new(seed);
    player.bot = options.bot.then(Bot::default);
    // Only the user's own play reads or writes the user's save.
    let save = if options.bot || options.lab.lab {
        None
    } else {
        player.save_store.insert(SaveStore::open(save::get_default_path()?)).get_stored_save()
    };
    let initial_state = InitialState { seed, save: save.unwrap_or_else(bytemuck::zeroed) };
    initial_state.apply_to(game);
    if let Some(save_store) = &mut player.save_store {
        save_store.mark_clean(&game.progress.save);
    }
    if let Some(path) = &options.record {
        player.recording = Some(Recording::new(path, initial_state)?);
    }
    if options.lab.lab {
        return Ok(Box::new(lab::Lab::new(&options.lab, player, game)?));
    }
    Ok(Box::new(player))
}

/// Prints one line to standard error. An `anyhow::Error` is printed with its causes.
fn report_error(message: impl Display) {
    eprintln!("thirteen-below: {message:#}");
}
