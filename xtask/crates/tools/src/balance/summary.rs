//! Aggregates one cohort's runs.

use self::Metric::*;
use super::cohort::Cohort;
use super::statistics::Estimate;
use crate::run_result::{FloorResult, Outcome, RunResult};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use thirteen_below::sim::{Group, Kind, LAST_FLOOR, TICKS_PER_SECOND};

const FIRST_BOSS_DEPTH: i32 = 3;
const LATE_DEPTHS: RangeInclusive<i32> = 10..=12;

pub type Summaries = BTreeMap<Cohort, Summary>;

/// The report's keys, which `docs/balance.md` defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Floor1,
    Boss1,
    Wins,
    MeanDepth,
    MinutesToWin,
    SecondsToFirstKill,
    SecondsToFirstCard,
    GoldBanked,
    BossDeathShare,
    InstrumentOfferShare,
    BuildShare,
    MedianMinutes,
    SecondsToFirstHit,
    MinSecondsToFirstHit,
    CanBuyShare,
    Boss1ByRun3,
    Floor7ByRun10,
    Upgrades,
    Reached,
    Seconds,
    Hits,
    Cards,
    Fuel,
    PeakCrowd,
    MeanCrowd,
    IdleShare,
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Serialised as each metric's bare value, and all the [`Estimate`]s under `estimates`.
#[derive(Default)]
pub struct Metrics(pub BTreeMap<Metric, Estimate>);

impl Metrics {
    pub fn get(&self, metric: Metric) -> Estimate {
        self.0[&metric]
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (metric, estimate) in &self.0 {
            map.serialize_entry(metric, &estimate.value)?;
        }
        map.serialize_entry("estimates", &self.0)?;
        map.end()
    }
}

#[derive(Default, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub metrics: Metrics,
    pub stuck_seeds: Vec<u32>,
    pub floors: Vec<FloorSummary>,
    /// Deaths by the kind of entity that touched the hero.
    pub killers: BTreeMap<String, usize>,
    /// Each instrument's share of the damage to monsters, including that of its evolution.
    pub damage_shares: BTreeMap<String, f64>,
    pub instruments: Vec<ItemSummary>,
    pub evolutions: Vec<ItemSummary>,
    pub relics: Vec<ItemSummary>,
    /// Empty for a cohort that plays one run on each save.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub career_runs: Vec<CareerRunSummary>,
}

/// The runs at one position in their careers.
#[derive(Serialize)]
pub struct CareerRunSummary {
    /// From 1.
    #[serde(rename = "run")]
    pub run_number: usize,
    #[serde(flatten)]
    pub metrics: Metrics,
}

#[derive(Serialize)]
pub struct FloorSummary {
    #[serde(rename = "floor")]
    pub depth: i32,
    #[serde(skip)]
    pub is_boss_floor: bool,
    pub deaths: usize,
    /// Deaths by the monster responsible, also for its projectiles and summons.
    pub killers: BTreeMap<String, usize>,
    #[serde(flatten)]
    pub metrics: Metrics,
}

/// The runs that ended with an item, or that a cohort forced to carry it.
#[derive(Serialize)]
pub struct ItemSummary {
    pub name: String,
    pub runs: usize,
    #[serde(flatten)]
    pub metrics: Metrics,
}

fn convert_to_seconds(tick_count: i32) -> f64 {
    f64::from(tick_count) / f64::from(TICKS_PER_SECOND)
}

fn get_minutes(run: &RunResult) -> f64 {
    convert_to_seconds(run.get_tick_count()) / 60.0
}

/// The number of level-ups on [`LATE_DEPTHS`] that offered an instrument, and of all of them.
fn count_late_offers(run: &RunResult) -> (i32, i32) {
    let floors = LATE_DEPTHS.filter_map(|depth| run.get_floor(depth));
    let offer_count = floors.clone().map(|floor| floor.instrument_offer_count).sum();
    (offer_count, floors.map(|floor| floor.card_count).sum())
}

/// The sum of the mean fuel over the floors without a boss, and their number.
fn sum_open_floor_fuel(run: &RunResult) -> (f64, f64) {
    let floors = run.floors.iter().filter(|floor| !floor.is_boss_floor);
    floors.fold((0.0, 0.0), |(fuel, count), floor| (fuel + floor.get_mean_fuel(), count + 1.0))
}

/// The metrics of whole runs, which must be independent.
fn estimate_run_metrics(runs: &[&RunResult]) -> Metrics {
    let runs = || runs.iter().copied();
    let wins = || runs().filter(|run| run.outcome == Outcome::Won);
    let deaths = || runs().filter(|run| run.get_killer().is_some());
    let estimate_clear_rate =
        |depth| Estimate::from_proportion(runs().map(|run| run.has_cleared(depth)));
    let kill_seconds = runs().filter_map(|run| run.first_kill_tick).map(convert_to_seconds);
    let card_seconds = runs().filter_map(|run| run.first_card_tick).map(convert_to_seconds);
    let hit_seconds = runs().filter_map(|run| run.ticks_to_first_hit).map(convert_to_seconds);
    let boss_deaths = deaths().map(|run| run.get_last_floor().is_boss_floor);
    Metrics(BTreeMap::from([
        (Floor1, estimate_clear_rate(1)),
        (Boss1, estimate_clear_rate(FIRST_BOSS_DEPTH)),
        (Wins, estimate_clear_rate(i32::MAX)),
        (MeanDepth, Estimate::from_mean(runs().map(RunResult::get_depth))),
        (MinutesToWin, Estimate::from_mean(wins().map(get_minutes))),
        (SecondsToFirstKill, Estimate::from_mean(kill_seconds)),
        (SecondsToFirstCard, Estimate::from_mean(card_seconds)),
        (GoldBanked, Estimate::from_mean(runs().map(RunResult::get_banked_gold))),
        (BossDeathShare, Estimate::from_proportion(boss_deaths)),
        (InstrumentOfferShare, Estimate::from_ratio(runs().map(count_late_offers))),
        (BuildShare, Estimate::from_mean(wins().map(RunResult::get_build_share))),
        (Fuel, Estimate::from_ratio(runs().map(sum_open_floor_fuel))),
        (MedianMinutes, Estimate::from_median(runs().map(get_minutes))),
        (SecondsToFirstHit, Estimate::from_mean(hit_seconds.clone())),
        (MinSecondsToFirstHit, Estimate::from_minimum(hit_seconds)),
        (CanBuyShare, Estimate::from_proportion(deaths().map(RunResult::can_buy_upgrade))),
    ]))
}

impl Summary {
    /// `runs` must not be empty, and the runs of one seed must be adjacent and in order.
    pub fn new(cohort: Cohort, runs: &[RunResult]) -> Self {
        let careers: Vec<_> = runs.chunk_by(|left, right| left.seed == right.seed).collect();
        // The runs of one career are not independent samples, so its last run represents it.
        let runs: Vec<_> = careers.iter().filter_map(|career| career.last()).collect();
        let summarize_group = |group: Group| {
            group.iter_kinds().map(|item| ItemSummary::new(cohort, &runs, item)).collect()
        };
        let stuck_runs = runs
            .iter()
            .filter(|run| matches!(run.outcome, Outcome::Unfinished | Outcome::WentHome));
        let killers = runs.iter().filter_map(|run| run.get_killer());
        // A run of a career may start at a deeper stair than the others.
        let first_depth = if cohort == Cohort::Endless { LAST_FLOOR + 1 } else { 1 };
        let depths =
            first_depth..=runs.iter().map(|run| run.get_depth()).fold(LAST_FLOOR, i32::max);
        let mut summary = Self {
            metrics: estimate_run_metrics(&runs),
            stuck_seeds: stuck_runs.map(|run| run.seed).collect(),
            floors: depths.map(|depth| FloorSummary::new(&runs, depth)).collect(),
            killers: count_kinds(killers.map(|killer| killer.source)),
            damage_shares: compute_damage_shares(&runs),
            instruments: summarize_group(Group::Instrument),
            evolutions: summarize_group(Group::Evolution),
            relics: summarize_group(Group::RuleRelic),
            career_runs: Vec::new(),
        };
        if cohort.get_max_run_count() > 1 {
            let estimate_clear_rate = |depth, run_count| {
                let has_cleared = |career: &&[RunResult]| {
                    career.iter().take(run_count).any(|run| run.has_cleared(depth))
                };
                Estimate::from_proportion(careers.iter().map(has_cleared))
            };
            summary.metrics.0.insert(Boss1ByRun3, estimate_clear_rate(FIRST_BOSS_DEPTH, 3));
            summary.metrics.0.insert(Floor7ByRun10, estimate_clear_rate(6, 10));
            summary.career_runs = (0..cohort.get_max_run_count())
                .map(|run_index| CareerRunSummary::new(&careers, run_index))
                .collect();
        }
        summary
    }
}

fn count_kinds(kinds: impl Iterator<Item = Kind>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    kinds.for_each(|kind| *counts.entry(format!("{kind:?}")).or_default() += 1);
    counts
}

fn compute_damage_shares(runs: &[&RunResult]) -> BTreeMap<String, f64> {
    let mut amounts = [0.0; Kind::SAVE_SLOT_COUNT];
    for ((attacker, target), totals) in
        runs.iter().flat_map(|run| &run.floors).flat_map(|floor| &floor.damage)
    {
        if target.is_some() {
            // An evolution has the save slot of its instrument.
            amounts[attacker.source.get_save_slot()] += f64::from(totals.amount);
        }
    }
    let amounts = Group::Instrument
        .iter_kinds()
        .map(|kind| (format!("{kind:?}"), amounts[kind.get_save_slot()]));
    let amounts: Vec<_> = amounts.filter(|&(_, amount)| amount > 0.0).collect();
    let total: f64 = amounts.iter().map(|(_, amount)| amount).sum();
    amounts.into_iter().map(|(name, amount)| (name, amount / total)).collect()
}

impl FloorSummary {
    fn new(runs: &[&RunResult], depth: i32) -> Self {
        let visits = runs.iter().filter_map(|run| run.get_floor(depth));
        let estimate_mean =
            |get_value: fn(&FloorResult) -> f64| Estimate::from_mean(visits.clone().map(get_value));
        let estimate_per_sample = |get_total: fn(&FloorResult) -> i32| {
            Estimate::from_ratio(visits.clone().map(|floor| (get_total(floor), floor.sample_count)))
        };
        let arrivals = runs.iter().map(|run| run.get_depth() >= depth);
        let clears = runs.iter().filter(|run| run.has_cleared(depth));
        let clear_ticks = clears.filter_map(|run| Some(run.get_floor(depth)?.tick_count));
        let metrics = [
            (Reached, Estimate::from_proportion(arrivals)),
            (Seconds, Estimate::from_mean(clear_ticks.map(convert_to_seconds))),
            (Hits, estimate_mean(|floor| floor.hit_count.into())),
            (Cards, estimate_mean(|floor| floor.card_count.into())),
            (Fuel, estimate_mean(FloorResult::get_mean_fuel)),
            (PeakCrowd, estimate_mean(|floor| floor.peak_crowd.into())),
            (MeanCrowd, estimate_per_sample(|floor| floor.awake_total)),
            (IdleShare, estimate_per_sample(|floor| floor.idle_sample_count)),
        ];
        let ended_runs = runs.iter().filter(|run| run.get_depth() == depth);
        let killers = ended_runs.filter_map(|run| run.get_killer());
        Self {
            depth,
            is_boss_floor: visits.clone().any(|floor| floor.is_boss_floor),
            deaths: killers.clone().count(),
            killers: count_kinds(killers.map(|killer| killer.owner)),
            metrics: Metrics(metrics.into()),
        }
    }
}

impl CareerRunSummary {
    fn new(careers: &[&[RunResult]], run_index: usize) -> Self {
        let runs: Vec<_> = careers.iter().filter_map(|career| career.get(run_index)).collect();
        let mut metrics = estimate_run_metrics(&runs);
        metrics.0.retain(|key, _| matches!(key, Boss1 | MeanDepth | GoldBanked | MedianMinutes));
        metrics.0.extend([
            (CanBuyShare, Estimate::from_proportion(runs.iter().map(|run| run.can_buy_upgrade()))),
            (Upgrades, Estimate::from_mean(runs.iter().map(|run| run.count_upgrades()))),
        ]);
        Self { run_number: run_index + 1, metrics }
    }
}

impl ItemSummary {
    fn new(cohort: Cohort, runs: &[&RunResult], item: Kind) -> Self {
        let is_forced = cohort.get_forced_group().is_some_and(|group| item.is_in(group));
        let carriers = runs.iter().copied().filter(|run| {
            if is_forced {
                cohort.get_forced_item(run.seed) == Some(item)
            } else {
                run.has_item(item)
            }
        });
        let mean_depth = Estimate::from_mean(carriers.map(RunResult::get_depth));
        Self {
            name: format!("{item:?}"),
            runs: mean_depth.sample_count,
            metrics: Metrics([(MeanDepth, mean_depth)].into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run_result::RunTracker;
    use thirteen_below::sim::Input;

    /// A run of `seed` that is on the floor at `depth`.
    fn create_run(seed: u32, depth: i32) -> RunResult {
        let (mut game, mut tracker) = (Cohort::Fresh.create_game(seed), RunTracker::new(seed));
        game.enter_floor(depth);
        tracker.update_game(&mut game, Input::default());
        tracker.runs.remove(0)
    }

    #[test]
    fn career_milestones_count_only_the_runs_before_their_limits() {
        let careers: [&[i32]; 4] = [&[1, 1, 4, 1], &[3, 3, 3, 7], &[7, 1], &[1, 2, 6]];
        let runs = (0..)
            .zip(careers)
            .flat_map(|(seed, depths)| depths.iter().map(move |&depth| create_run(seed, depth)));
        let summary = Summary::new(Cohort::Career, &runs.collect::<Vec<_>>());
        let metrics = [Metric::Boss1ByRun3, Metric::Floor7ByRun10, Metric::MeanDepth];
        let actual = metrics.map(|metric| summary.metrics.get(metric).value);
        assert_eq!(actual, [0.75, 0.5, 3.75].map(Some), "the values of {metrics:?}");
    }

    #[test]
    fn floors_start_at_1_when_the_first_run_starts_deeper() {
        let summary = Summary::new(Cohort::Career, &[create_run(0, 4), create_run(1, 1)]);
        assert_eq!(summary.floors[0].depth, 1, "the depth of the first floor in the summary");
    }

    #[test]
    fn forced_instrument_counts_only_the_runs_assigned_to_it() {
        let runs = [create_run(0, 5), create_run(1, 1)];
        let lute = &Summary::new(Cohort::ForcedInstrument, &runs).instruments[0];
        let actual = (lute.runs, lute.metrics.get(Metric::MeanDepth).value);
        assert_eq!(actual, (1, Some(5.0)), "the runs and the mean depth of {}", lute.name);
    }
}
