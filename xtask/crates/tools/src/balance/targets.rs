//! The design's targets, and whether a report meets them.

use super::cohort::Cohort::{self, *};
use super::statistics::Estimate;
use super::summary::Metric::{self, *};
use super::summary::{ItemSummary, Summaries, Summary};
use serde::Serialize;
use std::ops::{Bound, RangeBounds};

#[derive(Serialize)]
pub struct Target {
    pub name: String,
    #[serde(flatten)]
    pub measured: Estimate,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Judged on the measured value, not on its interval. False if there is no value.
    pub met: bool,
}

/// Returns the targets whose cohorts are all in `summaries`.
pub fn evaluate_targets(summaries: &Summaries, stuck_count: usize) -> Vec<Target> {
    let mut list = TargetList { summaries, targets: Vec::new() };
    list.add_metric(Fresh, Floor1, 0.95..);
    list.add_metric(Fresh, Boss1, 0.5..=0.85);
    list.add_metric(Fresh, Wins, 0.01..=0.15);
    list.add_metric(Fresh, MinutesToWin, 10.0..=14.0);
    list.add_metric(Fresh, SecondsToFirstKill, ..=10.0);
    list.add_metric(Fresh, SecondsToFirstCard, ..=30.0);
    list.add_metric(Fresh, BossDeathShare, 0.4..=0.65);
    list.add_metric(Fresh, Fuel, 0.5..=0.75);
    list.add_metric(Fresh, InstrumentOfferShare, 0.6..);
    list.add_metric(Fresh, BuildShare, ..=0.7);
    if let Some(fresh) = summaries.get(&Fresh) {
        list.add_floor_targets(fresh);
        list.add_item_spread("instrument", &fresh.instruments, fresh.metrics.get(MeanDepth));
        for (group, items) in [("evolution", &fresh.evolutions), ("relic", &fresh.relics)] {
            let depths = items.iter().filter_map(|item| item.metrics.get(MeanDepth).value);
            list.add_item_spread(group, items, Estimate::from_mean(depths));
        }
    }
    list.add_metric(Upgraded, Wins, 0.4..=0.8);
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
    fn add_target(&mut self, name: String, measured: Estimate, range: impl RangeBounds<f64>) {
        let [min, max] = [range.start_bound(), range.end_bound()].map(|bound| match bound {
            Bound::Included(&limit) | Bound::Excluded(&limit) => Some(limit),
            Bound::Unbounded => None,
        });
        let met = measured.value.is_some_and(|value| range.contains(&value));
        self.targets.push(Target { name, measured, min, max, met });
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

    fn add_floor_targets(&mut self, fresh: &Summary) {
        let minimums = [
            (MeanCrowd, 1, 6.0),
            (MeanCrowd, 5, 12.0),
            (MeanCrowd, 11, 25.0),
            (PeakCrowd, 11, 50.0),
            (PeakCrowd, 12, 50.0),
        ];
        for (metric, depth, min) in minimums {
            self.add_target(
                format!("{Fresh} {metric}, floor {depth}"),
                fresh.floors[depth - 1].metrics.get(metric),
                min..,
            );
        }
        let list_open_floors = |metric| {
            let floors = fresh.floors.iter().filter(|floor| !floor.is_boss_floor);
            floors.map(move |floor| (floor.depth, floor.metrics.get(metric)))
        };
        if let Some([_, (depth, highest)]) = find_extremes(list_open_floors(IdleShare)) {
            self.add_target(
                format!("{Fresh} {IdleShare}, worst open floor ({depth})"),
                highest,
                ..=0.15,
            );
        }
        let extremes = find_extremes(list_open_floors(Seconds)).into_iter().flatten();
        for (label, (depth, seconds)) in ["shortest", "longest"].into_iter().zip(extremes) {
            self.add_target(
                format!("{Fresh} {Seconds}, {label} open floor ({depth})"),
                seconds,
                40.0..=70.0,
            );
        }
    }

    /// The mean depth with each of `items` must be within 25% of `reference`.
    fn add_item_spread(&mut self, group: &str, items: &[ItemSummary], reference: Estimate) {
        let depths = items.iter().map(|item| (&item.name, item.metrics.get(MeanDepth)));
        let extremes = find_extremes(depths).into_iter().flatten();
        for (label, (name, depth)) in ["worst", "best"].into_iter().zip(extremes) {
            let name = format!("{MeanDepth}, {label} {group} ({name}) over the mean");
            self.add_target(name, depth.divide_by(reference), 0.75..=1.25);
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
