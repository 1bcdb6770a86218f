//! Compares a report with an earlier one.

use super::cohort::Cohort;
use super::statistics::{ALPHA, Estimate, adjust_p_values};
use super::summary::{Metric, Summaries};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The estimates of each cohort in an earlier report.
pub struct Baseline(BTreeMap<Cohort, BTreeMap<Metric, Estimate>>);

#[derive(Serialize)]
pub struct Change {
    pub cohort: Cohort,
    pub metric: Metric,
    pub before: Estimate,
    pub after: Estimate,
    /// Adjusted for the number of comparisons.
    pub p_value: f64,
    pub significant: bool,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let read_and_parse = || Self::parse_report(&fs::read_to_string(path)?);
        read_and_parse().with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    fn parse_report(text: &str) -> Result<Self> {
        let report: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let mut cohorts = BTreeMap::new();
        for &cohort in Cohort::value_variants() {
            if let Some(estimates) = report[cohort.to_string()].get("estimates") {
                let estimates = Deserialize::deserialize(estimates);
                cohorts
                    .insert(cohort, estimates.with_context(|| format!("in `{cohort}.estimates`"))?);
            }
        }
        ensure!(
            !cohorts.is_empty(),
            "no cohort has `estimates`; expected the output of `balance --json`"
        );
        Ok(Self(cohorts))
    }

    /// Tests every whole-run metric that both reports have.
    pub fn compare_with(&self, summaries: &Summaries) -> Vec<Change> {
        let mut changes = Vec::new();
        for (&cohort, summary) in summaries {
            for (&metric, &before) in self.0.get(&cohort).into_iter().flatten() {
                if let Some(&after) = summary.metrics.0.get(&metric)
                    && let Some(p_value) = after.test_difference(before)
                {
                    let significant = false;
                    changes.push(Change { cohort, metric, before, after, p_value, significant });
                }
            }
        }
        let p_values: Vec<_> = changes.iter().map(|change| change.p_value).collect();
        for (change, p_value) in changes.iter_mut().zip(adjust_p_values(&p_values)) {
            (change.p_value, change.significant) = (p_value, p_value < ALPHA);
        }
        changes
    }
}
