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
use std::io::{self, Write};
use std::process::ExitCode;
use thirteen_below::console::Console;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::{InitialState, Replay};
use thirteen_below::sim::Game;

fn main() -> ExitCode {
    let options = Options::parse();
    #[cfg(feature = "watch")]
    if options.lab.print_tables {
        lab::print_content_tables();
        return ExitCode::SUCCESS;
    }
    match run_game(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report_error(error);
            ExitCode::FAILURE
        }
    }
}

fn run_game(options: &Options) -> Result<()> {
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    let save_path = options.uses_save().then(save::get_default_path).transpose()?;
    let mut save_store = save_path.map(|path| SaveStore::open(path, seed));
    let new_game = InitialState { seed, save: bytemuck::zeroed() };
    let initial_state = save_store.as_ref().map_or(new_game, SaveStore::get_initial_state);
    let mut console: Box<Console> = bytemuck::zeroed_box();
    let driver = create_driver(options, initial_state, &mut console.game)?;
    if let Some(save_store) = &mut save_store {
        save_store.mark_clean(driver.get_save(&console.game));
    }
    window::run_event_loop(console, driver, save_store, options.fullscreen);
    Ok(())
}

/// Initializes `game`, and returns the driver that `options` select.
fn create_driver(
    options: &Options,
    initial_state: InitialState,
    game: &mut Game,
) -> Result<Box<dyn Driver>> {
    if let Some(path) = &options.replay {
        return Ok(Box::new(viewer::Viewer::new(Replay::open(path)?, game)));
    }
    let path = options.record.as_deref();
    if let Some(peer) = network::create_driver(&options.network, initial_state, path, options.bot)?
    {
        return Ok(peer);
    }
    initial_state.apply_to(game);
    let recording =
        path.map_or(Ok(Recording::Off), |path| Recording::new(path.into(), initial_state))?;
    let player = Player { bot: options.bot.then(Bot::default), recording };
    if options.lab.lab {
        return lab::create_driver(&options.lab, player, game);
    }
    Ok(Box::new(player))
}

/// Prints one line to standard output. Unlike `println!`, it tolerates a closed pipe.
fn print_event(message: &str) {
    if !cfg!(test) {
        let _ = writeln!(io::stdout(), "{message}");
    }
}

/// Prints one line to standard error. An `anyhow::Error` is printed with its causes.
fn report_error(message: impl Display) {
    eprintln!("thirteen-below: {message:#}");
}
