//! The whole report, in the shape of its JSON.

use super::baseline::{Baseline, Change};
use super::summary::Summaries;
use super::targets::{Target, evaluate_targets};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    /// Seeds in each cohort. A seed is one run, or one career.
    pub runs: usize,
    /// Stuck runs in all cohorts.
    pub stuck: usize,
    #[serde(flatten)]
    pub cohorts: Summaries,
    pub targets: Vec<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
}

impl Report {
    pub fn new(runs: usize, cohorts: Summaries, baseline: Option<&Baseline>) -> Self {
        let stuck = cohorts.values().map(|summary| summary.stuck_seeds.len()).sum();
        Self {
            runs,
            stuck,
            targets: evaluate_targets(&cohorts, stuck),
            changes: baseline.map(|baseline| baseline.compare_with(&cohorts)),
            cohorts,
        }
    }
}
