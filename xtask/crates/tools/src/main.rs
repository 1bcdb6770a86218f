//! The `cargo xtask` commands that link the game's core.

mod balance;
mod bench;
mod ledger;
mod probe;
mod replay;
mod run_result;
mod sheet;
mod shots;
mod song;
mod wasm;

use clap::Parser;
use std::process::ExitCode;

/// The commands that link the game's core.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    Balance(balance::Options),
    Bench(bench::Options),
    Replay(replay::Options),
    Sheet(sheet::Options),
    Shots(shots::Options),
    Song(song::Options),
    #[command(subcommand, hide = true)]
    Probe(probe::Query),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Balance(options) => balance::report_balance(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Replay(options) => replay::verify_replay(&options),
        Command::Sheet(options) => sheet::report_sprites(&options),
        Command::Shots(options) => shots::run(&options),
        Command::Song(options) => song::render_song(&options),
        Command::Probe(query) => probe::run(&query),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
