//! Plays the runs of one seed of a cohort.

use super::cohort::Cohort;
use crate::run_result::{Outcome, RunResult, RunTracker};
use anyhow::{Result, ensure};
use thirteen_below::sim::{LAST_FLOOR, TICKS_PER_SECOND};

/// A run that spends this long on one floor is stuck.
const FLOOR_TIMEOUT_TICKS: i32 = 10 * 60 * TICKS_PER_SECOND;
/// An endless run that gets below this floor counts as won.
const MAX_DEPTH: i32 = 4 * LAST_FLOOR;

/// Plays on one save, through the game's menus and camp, until a run ends other than by death or the
/// cohort has its number of runs. The result is never empty.
///
/// # Errors
/// If the bot spends [`FLOOR_TIMEOUT_TICKS`] outside a run.
pub fn play_runs(cohort: Cohort, seed: u32) -> Result<Vec<RunResult>> {
    let (mut game, mut bot) = (cohort.create_game(seed), cohort.create_bot(seed));
    let (mut tracker, mut runs) = (RunTracker::new(seed), Vec::new());
    let mut ticks_outside_run = 0;
    loop {
        let input = bot.next_input(&game);
        tracker.update_game(&mut game, input);
        let Some(run) = tracker.runs.first_mut() else {
            ticks_outside_run += 1;
            ensure!(
                ticks_outside_run < FLOOR_TIMEOUT_TICKS,
                "{cohort} with seed {seed} started no run within {FLOOR_TIMEOUT_TICKS} ticks, and is on screen {:?}",
                game.screen
            );
            continue;
        };
        if run.get_depth() > MAX_DEPTH {
            run.outcome = Outcome::Won;
        }
        if run.outcome != Outcome::Unfinished
            || run.get_last_floor().tick_count > FLOOR_TIMEOUT_TICKS
        {
            let has_died = run.get_killer().is_some();
            runs.append(&mut tracker.runs);
            ticks_outside_run = 0;
            if !has_died || runs.len() == cohort.get_max_run_count() {
                return Ok(runs);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forced_item_is_carried_to_the_end_of_its_run() {
        for cohort in [Cohort::ForcedInstrument, Cohort::ForcedEvolution, Cohort::ForcedRelic] {
            let (item, runs) = (cohort.get_forced_item(3).unwrap(), play_runs(cohort, 3).unwrap());
            let actual: Vec<_> = runs.iter().map(|run| run.has_item(item)).collect();
            assert_eq!(actual, [true], "whether each run of {cohort} ended with {item:?}");
        }
    }
}
