//! The design's targets, and whether a report meets them.

use super::cohort::Cohort::{self, *};
use super::statistics::Estimate;
use super::summary::Metric::{self, *};
use super::summary::{ItemSummary, Summaries, Summary};
use serde::Serialize;
use std::ops::{Bound, RangeBounds};

/// The runs that every item of a group needs before the group's spread counts as met.
const MIN_RUNS_PER_ITEM: usize = 20;

#[derive(Serialize)]
pub struct Target {
    pub name: String,
    #[serde(flatten)]
    pub measured: Estimate,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Judged on the measured value, not on its interval. False without a value or enough runs.
    pub met: bool,
}

/// Returns the targets whose cohorts are all in `summaries`.
pub fn evaluate_targets(summaries: &Summaries, stuck_count: usize) -> Vec<Target> {
    let mut list = TargetList { summaries, targets: Vec::new() };
    list.add_metric(Novice, MinSecondsToFirstHit, 8.0..);
    list.add_metric(Novice, Floor1, 0.95..);
    list.add_floor_metric(Novice, Reached, 3, 0.8..);
    list.add_metric(Novice, Boss1, 0.3..=0.6);
    list.add_metric(Novice, MedianMinutes, 2.5..);
    list.add_metric(Novice, CanBuyShare, 1.0..);
    list.add_floor_metric(Follower, Reached, 2, 0.9..);
    list.add_floor_metric(Follower, Reached, 3, 0.6..);
    list.add_metric(Career, Boss1ByRun3, 0.8..);
    list.add_metric(Career, Floor7ByRun10, 0.7..);
    list.add_metric(Fresh, Floor1, 0.95..);
    list.add_metric(Fresh, Wins, 0.05..=0.3);
    list.add_metric(Fresh, MinutesToWin, 10.0..=14.0);
    list.add_metric(Fresh, SecondsToFirstKill, ..=10.0);
    list.add_metric(Fresh, SecondsToFirstCard, ..=45.0);
    list.add_metric(Fresh, BossDeathShare, 0.25..=0.75);
    list.add_metric(Fresh, Fuel, 0.5..=0.75);
    list.add_metric(Fresh, InstrumentOfferShare, 0.6..);
    list.add_metric(Fresh, BuildShare, ..=0.7);
    list.add_floor_metric(Fresh, MeanCrowd, 5, 12.0..);
    list.add_floor_metric(Fresh, MeanCrowd, 11, 25.0..);
    list.add_floor_metric(Fresh, PeakCrowd, 11, 50.0..);
    if let Some(fresh) = summaries.get(&Fresh) {
        list.add_pacing_targets(fresh);
    }
    list.add_item_spread(ForcedInstrument, |summary| &summary.instruments);
    list.add_item_spread(ForcedEvolution, |summary| &summary.evolutions);
    list.add_item_spread(ForcedRelic, |summary| &summary.relics);
    list.add_metric(Upgraded, Wins, 0.4..);
    for cohort in [Rush, Farm, Reckless] {
        list.add_depth_ratio(cohort, Fresh, ..1.0);
    }
    list.add_depth_ratio(Fresh, NoDash, 1.3..);
    list.add_depth_ratio(Mash, NoDash, ..=1.1);
    list.add_metric(UpgradedNoDash, Wins, 0.2..);
    list.add_depth_ratio(Planner, Fresh, 1.2..);
    list.add_depth_ratio(InstrumentsFirst, CharmsFirst, 1.0 / 1.5..=1.5);
    if let Some(endless) = summaries.get(&Endless) {
        list.add_deadliest_floor(endless);
    }
    list.add_target("stuck runs".into(), Estimate::from_mean([stuck_count as f64]), ..=0.0);
    list.targets
}

struct TargetList<'a> {
    summaries: &'a Summaries,
    targets: Vec<Target>,
}

impl TargetList<'_> {
    fn add_target(
        &mut self,
        name: String,
        measured: Estimate,
        range: impl RangeBounds<f64>,
    ) -> &mut Target {
        let [min, max] = [range.start_bound(), range.end_bound()].map(|bound| match bound {
            Bound::Included(&limit) | Bound::Excluded(&limit) => Some(limit),
            Bound::Unbounded => None,
        });
        let met = measured.value.is_some_and(|value| range.contains(&value));
        self.targets.push_mut(Target { name, measured, min, max, met })
    }

    fn get_estimate(&self, cohort: Cohort, metric: Metric) -> Option<Estimate> {
        Some(self.summaries.get(&cohort)?.metrics.get(metric))
    }

    fn add_metric(&mut self, cohort: Cohort, metric: Metric, range: impl RangeBounds<f64>) {
        if let Some(estimate) = self.get_estimate(cohort, metric) {
            self.add_target(format!("{cohort} {metric}"), estimate, range);
        }
    }

    fn add_depth_ratio(&mut self, cohort: Cohort, reference: Cohort, range: impl RangeBounds<f64>) {
        let depths = [cohort, reference].map(|cohort| self.get_estimate(cohort, MeanDepth));
        if let [Some(depth), Some(reference_depth)] = depths {
            let name = format!("{MeanDepth}, {cohort} over {reference}");
            self.add_target(name, depth.divide_by(reference_depth), range);
        }
    }

    fn add_floor_metric(
        &mut self,
        cohort: Cohort,
        metric: Metric,
        depth: usize,
        range: impl RangeBounds<f64>,
    ) {
        if let Some(summary) = self.summaries.get(&cohort) {
            let estimate = summary.floors[depth - 1].metrics.get(metric);
            self.add_target(format!("{cohort} {metric}, floor {depth}"), estimate, range);
        }
    }

    /// Covers the open floors after floor 1, which is a prelude.
    fn add_pacing_targets(&mut self, fresh: &Summary) {
        let list_open_floors = |metric| {
            let floors =
                fresh.floors.iter().filter(|floor| floor.depth > 1 && !floor.is_boss_floor);
            floors.map(move |floor| (floor.depth, floor.metrics.get(metric)))
        };
        if let Some([_, (depth, highest)]) = find_extremes(list_open_floors(IdleShare)) {
            let name = format!("{Fresh} {IdleShare}, worst open floor ({depth})");
            self.add_target(name, highest, ..=0.15);
        }
        let extremes = find_extremes(list_open_floors(Seconds)).into_iter().flatten();
        for (label, (depth, seconds)) in ["shortest", "longest"].into_iter().zip(extremes) {
            let name = format!("{Fresh} {Seconds}, {label} open floor ({depth})");
            self.add_target(name, seconds, 40.0..=70.0);
        }
    }

    /// The mean depth with each item that `cohort` forces must be within 25% of the items' mean.
    fn add_item_spread(&mut self, cohort: Cohort, get_items: fn(&Summary) -> &[ItemSummary]) {
        let Some(items) = self.summaries.get(&cohort).map(get_items) else { return };
        let depths = items.iter().map(|item| (&item.name, item.metrics.get(MeanDepth)));
        let reference = Estimate::from_mean(depths.clone().filter_map(|(_, depth)| depth.value));
        let run_count = Estimate::from_minimum(items.iter().map(|item| item.runs as f64));
        let name = format!("{cohort} runs of each item");
        let has_enough_runs = self.add_target(name, run_count, MIN_RUNS_PER_ITEM as f64..).met;
        let extremes = find_extremes(depths).into_iter().flatten();
        for (label, (item, depth)) in ["worst", "best"].into_iter().zip(extremes) {
            let name = format!("{cohort} {MeanDepth}, {label} ({item}) over the mean");
            self.add_target(name, depth.divide_by(reference), 0.75..=1.25).met &= has_enough_runs;
        }
    }

    fn add_deadliest_floor(&mut self, endless: &Summary) {
        let run_count = endless.metrics.get(MeanDepth).sample_count;
        if let Some(floor) = endless.floors.iter().max_by_key(|floor| floor.deaths) {
            let share = Estimate::from_proportion((0..run_count).map(|index| index < floor.deaths));
            let name = format!("{Endless} share of deaths, worst floor ({})", floor.depth);
            self.add_target(name, share, ..=0.35);
        }
    }
}

/// The entries with the lowest and the highest value.
fn find_extremes<T: Copy>(
    entries: impl Iterator<Item = (T, Estimate)>,
) -> Option<[(T, Estimate); 2]> {
    let mut entries: Vec<_> = entries.filter_map(|entry| Some((entry.1.value?, entry))).collect();
    entries.sort_by(|left, right| left.0.total_cmp(&right.0));
    Some([entries.first()?.1, entries.last()?.1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balance::summary::Metrics;

    /// Returns whether each target is met, for instruments with `run_count` runs at each of `depths`.
    fn evaluate_instruments(depths: [i32; 4], run_count: usize) -> Vec<bool> {
        let create_item = |depth| ItemSummary {
            name: String::new(),
            runs: run_count,
            metrics: Metrics([(MeanDepth, Estimate::from_mean(vec![depth; run_count]))].into()),
        };
        let summary = Summary { instruments: depths.map(create_item).into(), ..Summary::default() };
        let targets = evaluate_targets(&[(ForcedInstrument, summary)].into(), 0);
        targets[..3].iter().map(|target| target.met).collect()
    }

    #[test]
    fn item_spread_fails_for_an_outlier_or_too_few_runs() {
        for (depths, run_count, expected) in [
            ([6, 6, 6, 7], 20, [true, true, true]),
            ([6, 6, 6, 4], 20, [true, false, true]),
            ([6, 6, 6, 9], 20, [true, true, false]),
            ([6, 6, 6, 7], 19, [false, false, false]),
        ] {
            let actual = evaluate_instruments(depths, run_count);
            assert_eq!(actual, expected, "runs, worst and best for {run_count} runs at {depths:?}");
        }
    }
}
