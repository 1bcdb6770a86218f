//! `cargo xtask bench`: the game's speed, compared with its peers and its targets.

mod commands;
mod crowds;
mod pack;
mod play;
mod report;
mod rollback;
mod trees;

use crate::wasm::WasmModules;
use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use std::path::PathBuf;
use std::time::Instant;
use thirteen_below::devtools::scene::CrowdShape;
use xtask::workspace::Workspace;

const CROWD_SIZES: [usize; 3] = [300, 1_000, 10_000];
/// A measurement is the minimum of this many trials, because noise only adds time.
const TRIAL_COUNT: u32 = 3;

/// Measures the entry in Chromium and the core natively
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Options {
    #[command(subcommand)]
    subcommand: Option<Subcommand>,
    /// What to measure [default: trees rollback crowds play]
    parts: Vec<Part>,
    /// The seed of the floors and crowds [default: random]
    #[arg(long)]
    seed: Option<u32>,
    /// Another game's zip to play in the same browser, with the arrow keys and the space bar
    #[arg(long, value_name = "ZIP")]
    peer: Option<PathBuf>,
    /// Write a screenshot of each game to this directory
    #[arg(long, value_name = "DIRECTORY")]
    shots: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    Pack(pack::Options),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The quadtree, compared with rstar, kiddo and a grid
    Trees,
    /// A network rollback of 8 ticks with 300 monsters
    Rollback,
    /// Ticks and frames with up to 10,000 monsters awake
    Crowds,
    /// The zip in a fight at two window sizes, throttled, paused and hidden, and its first picture
    Play,
    /// The duration of builds and of the other commands, which takes some minutes
    Tools,
}

/// Times are in milliseconds.
#[derive(Serialize)]
struct Report {
    seed: u32,
    trees: Option<Vec<trees::Row>>,
    rollback: Option<Vec<rollback::Row>>,
    crowds: Option<Vec<crowds::Row>>,
    play: Option<play::Measurements>,
    tools: Option<Vec<commands::Row>>,
}

pub fn run(options: &Options) -> Result<()> {
    let workspace = &Workspace::find()?;
    if let Some(Subcommand::Pack(options)) = &options.subcommand {
        return options.run(workspace);
    }
    ensure!(
        !cfg!(debug_assertions),
        "the benchmark needs a release build; use `cargo xtask bench`"
    );
    if let Some(peer) = &options.peer {
        fs_err::File::open(peer)?;
    }
    let is_selected = |part| options.parts.is_empty() || options.parts.contains(&part);
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..1_000_000));
    let mut report =
        Report { seed, trees: None, rollback: None, crowds: None, play: None, tools: None };

    if is_selected(Part::Trees) {
        eprintln!("measuring the quadtree");
        report.trees = Some(trees::measure_trees(seed)?);
    }
    if is_selected(Part::Rollback) {
        eprintln!("measuring rollbacks");
        report.rollback = Some(rollback::measure_rollbacks(seed)?);
    }
    if is_selected(Part::Crowds) || is_selected(Part::Play) {
        eprintln!("building the entry and the instrumented wasm");
        let modules = WasmModules::build()?;
        workspace.install_npm_packages(".")?;
        if is_selected(Part::Crowds) {
            eprintln!("measuring crowds");
            report.crowds = Some(crowds::measure_crowds(&modules, seed)?);
        }
        if is_selected(Part::Play) {
            eprintln!("measuring play");
            report.play = Some(play::measure_play(&modules, seed, options)?);
        }
    }
    if options.parts.contains(&Part::Tools) {
        eprintln!("timing the commands");
        report.tools = Some(commands::measure_commands(workspace)?);
    }
    if options.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        report::print_report(&report);
    }
    Ok(())
}

/// Every combination of a crowd's size and shape.
fn list_crowd_cases() -> impl Iterator<Item = (usize, CrowdShape)> {
    CROWD_SIZES.into_iter().flat_map(|count| CrowdShape::ALL.map(|shape| (count, shape)))
}

fn measure_milliseconds(operation: impl FnOnce()) -> f64 {
    let start = Instant::now();
    operation();
    start.elapsed().as_secs_f64() * 1e3
}

fn find_min_time(trial_count: u32, mut run_trial: impl FnMut() -> f64) -> f64 {
    (0..trial_count).map(|_| run_trial()).fold(f64::INFINITY, f64::min)
}
