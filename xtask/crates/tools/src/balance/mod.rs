//! `cargo xtask balance`: plays whole runs with the bot, and reports their statistics.

mod baseline;
mod cohort;
mod plot;
mod report;
mod simulation;
mod statistics;
mod summary;
mod targets;

use crate::ledger::{Ledger, Origin};
use anyhow::{Context, Result, ensure};
use baseline::Baseline;
use clap::ValueEnum;
use cohort::Cohort;
use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;
use report::Report;
use std::ops::Range;
use std::path::PathBuf;
use summary::{Summaries, Summary};

const MAX_SEED_COUNT: usize = 100_000;

/// Plays whole runs with the bot, on all cores
#[derive(clap::Args)]
pub struct Options {
    /// The seeds to play: from A up to but not including B, at most 100,000 of them
    #[arg(long, value_name = "A..B", default_value = "0..200", value_parser = parse_seeds)]
    seeds: Range<u32>,
    /// Play only these cohorts [default: all]
    #[arg(long, value_name = "COHORTS", value_delimiter = ',', ignore_case = true)]
    only: Vec<Cohort>,
    /// Plot survival by floor, as a .png or .svg file
    #[arg(long, value_name = "FILE", value_parser = plot::parse_path)]
    plot: Option<PathBuf>,
    /// Test which figures differ significantly from this earlier --json report
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    /// Append every run to this SQLite database, which is created if it is missing
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

fn parse_seeds(text: &str) -> Result<Range<u32>> {
    let (start, end) = text.split_once("..").context("expected a range, such as 0..200")?;
    let seeds = start.trim().parse()?..end.trim().parse()?;
    ensure!(!seeds.is_empty(), "the range is empty: B must be greater than A");
    ensure!(seeds.len() <= MAX_SEED_COUNT, "the range has more than {MAX_SEED_COUNT} seeds");
    Ok(seeds)
}

pub fn report_balance(options: &Options) -> Result<()> {
    let Options { seeds, only, .. } = options;
    let baseline = options.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut cohorts = Cohort::value_variants().to_vec();
    cohorts.retain(|cohort| only.is_empty() || only.contains(cohort));
    let mut ledger = options.ledger.as_deref().map(Ledger::open).transpose()?;
    let progress_bar = ProgressBar::new((cohorts.len() * seeds.len()) as u64);
    let mut summaries = Summaries::new();
    for cohort in cohorts {
        let jobs =
            seeds.clone().into_par_iter().with_max_len(1).progress_with(progress_bar.clone());
        let runs = jobs.map(|seed| simulation::play_runs(cohort, seed));
        let runs: Vec<_> = runs.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        if let Some(ledger) = &mut ledger {
            ledger.append_runs(Origin::Cohort(&cohort.to_string()), &runs)?;
        }
        summaries.insert(cohort, Summary::new(cohort, &runs));
    }
    progress_bar.finish_and_clear();

    let stuck = summaries.values().map(|summary| summary.stuck_seeds.len()).sum();
    let targets = targets::evaluate_targets(&summaries, stuck);
    let changes = baseline.map(|baseline| baseline.compare_with(&summaries));
    let report = Report { runs: seeds.len(), stuck, cohorts: summaries, targets, changes };
    if options.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    if let Some(path) = &options.plot {
        plot::write_plot(&report.cohorts, path)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
