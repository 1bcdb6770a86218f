//! Plays one run of a cohort to its end.

use super::cohort::Cohort;
use crate::run_result::{Outcome, RunResult, RunTracker};
use thirteen_below::sim::{LAST_FLOOR, SECOND};

/// A run that spends this long on one floor is stuck.
const FLOOR_TIMEOUT_TICKS: i32 = 10 * 60 * SECOND;
/// An endless run that gets below this floor counts as won.
const MAX_DEPTH: i32 = 4 * LAST_FLOOR;

pub fn play_run(cohort: Cohort, seed: u32) -> RunResult {
    let (mut game, mut bot) = (cohort.create_game(seed), cohort.create_bot(seed));
    let mut tracker = RunTracker::new(seed);
    loop {
        let input = bot.next_input(&game);
        tracker.update_game(&mut game, input);
        let Some(run) = tracker.runs.first_mut() else { continue };
        if run.get_depth() > MAX_DEPTH {
            run.outcome = Outcome::Won;
        }
        if run.outcome != Outcome::Unfinished
            || run.get_last_floor().tick_count > FLOOR_TIMEOUT_TICKS
        {
            return tracker.runs.remove(0);
        }
    }
}
