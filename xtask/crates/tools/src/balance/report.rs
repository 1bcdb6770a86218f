//! The whole report, in the shape of its JSON, and as text.

use super::baseline::Change;
use super::statistics::Estimate;
use super::summary::{ItemSummary, Metric, Metrics, Summaries, Summary};
use super::targets::Target;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{Display, Formatter, Result};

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

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (cohort, summary) in &self.cohorts {
            writeln!(out, "{cohort}\n{summary}")?;
        }
        write_targets(out, &self.targets)?;
        if let Some(changes) = &self.changes {
            write_changes(out, changes)?;
        }
        let Self { runs, stuck, .. } = self;
        writeln!(
            out,
            "\n{runs} seeds in each cohort, {stuck} stuck. Brackets hold 95% confidence intervals."
        )
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (metric, estimate) in &self.metrics.0 {
            writeln!(out, "  {:26}{estimate}", metric.to_string())?;
        }
        write!(out, "  floor  deaths")?;
        write_header_cells(out, &self.floors[0].metrics)?;
        write!(out, "  killers")?;
        for floor in
            self.floors.iter().filter(|floor| floor.metrics.get(Metric::Hits).sample_count > 0)
        {
            write!(out, "\n  {:5}  {:6}", floor.depth, floor.deaths)?;
            write_value_cells(out, &floor.metrics)?;
            write!(out, "  {}", format_counts(&floor.killers))?;
        }
        if let Some(first_run) = self.career_runs.first() {
            write!(out, "\n  run")?;
            write_header_cells(out, &first_run.metrics)?;
        }
        for run in &self.career_runs {
            write!(out, "\n  {:3}", run.run_number)?;
            write_value_cells(out, &run.metrics)?;
        }
        writeln!(out, "\n  killed by: {}", format_counts(&self.killers))?;
        let shares = self.damage_shares.iter().map(|(name, share)| format!("{name} {share:.2}"));
        writeln!(out, "  share of damage: {}", format_list(shares))?;
        for (group, items) in [
            ("instrument", &self.instruments),
            ("evolution", &self.evolutions),
            ("relic", &self.relics),
        ] {
            writeln!(out, "  mean depth (runs) by {group}: {}", format_items(items))?;
        }
        if !self.stuck_seeds.is_empty() {
            writeln!(out, "  stuck on seeds {:?}", self.stuck_seeds)?;
        }
        Ok(())
    }
}

fn write_header_cells(out: &mut Formatter, metrics: &Metrics) -> Result {
    metrics.0.keys().try_for_each(|metric| write!(out, "  {:>5}", metric.to_string()))
}

fn write_value_cells(out: &mut Formatter, metrics: &Metrics) -> Result {
    metrics.0.iter().try_for_each(|(metric, estimate)| {
        let width = metric.to_string().len().max(5);
        write!(out, "  {:>width$}", format_number(estimate.value))
    })
}

impl Display for Estimate {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{}", format_number(self.value))?;
        if let Some([low, high]) = self.interval.map(|limits| limits.map(Some).map(format_number)) {
            write!(out, " [{low}, {high}]")?;
        }
        Ok(())
    }
}

/// Formats `value` to about three digits, or as a dash if it is `None`.
fn format_number(value: Option<f64>) -> String {
    match value {
        None => "-".into(),
        Some(value @ 100.0..) => format!("{value:.0}"),
        Some(value @ 10.0..) => format!("{value:.1}"),
        Some(value) => format!("{value:.2}"),
    }
}

fn format_list(entries: impl Iterator<Item = String>) -> String {
    entries.reduce(|list, entry| list + ", " + &entry).unwrap_or("-".into())
}

/// In descending order of count.
fn format_counts(counts: &BTreeMap<String, usize>) -> String {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    format_list(counts.iter().map(|(name, count)| format!("{name} {count}")))
}

fn format_items(items: &[ItemSummary]) -> String {
    format_list(items.iter().filter(|item| item.runs > 0).map(|item| {
        let depth = format_number(item.metrics.get(Metric::MeanDepth).value);
        format!("{} {depth} ({})", item.name, item.runs)
    }))
}

fn write_targets(out: &mut Formatter, targets: &[Target]) -> Result {
    writeln!(out, "| Target | Measured | Range | Met |\n|---|---|---|---|")?;
    for Target { name, measured, min, max, met } in targets {
        let range = match [min, max].map(|limit| limit.map(|limit| (limit * 100.0).round() / 100.0))
        {
            [Some(min), Some(max)] => format!("{min} to {max}"),
            [Some(min), None] => format!("at least {min}"),
            [None, Some(max)] => format!("at most {max}"),
            [None, None] => "any".into(),
        };
        writeln!(out, "| {name} | {measured} | {range} | {} |", if *met { "yes" } else { "NO" })?;
    }
    Ok(())
}

fn write_changes(out: &mut Formatter, changes: &[Change]) -> Result {
    writeln!(out, "\n| Change from the baseline | Before | After | Adjusted p | Verdict |")?;
    writeln!(out, "|---|---|---|---|---|")?;
    for Change { cohort, metric, before, after, p_value, significant } in changes {
        if before.value != after.value {
            let verdict = if *significant { "REAL" } else { "within noise" };
            writeln!(out, "| {cohort} {metric} | {before} | {after} | {p_value:.3} | {verdict} |")?;
        }
    }
    let significant_count = changes.iter().filter(|change| change.significant).count();
    writeln!(
        out,
        "\n{significant_count} of {} figures differ significantly from the baseline.",
        changes.len()
    )
}
