//! Times the bot's presses of the dash button.

use crate::audio::STEP_SHIFT;
use crate::sim::{Game, Random};
use core::ops::Range;

/// The standard deviation of a press's timing error, in hundredths of a tick: 40 ms.
const TIMING_DEVIATION: i32 = 240;
/// The bot commits to a dash this many ticks before the beat: over three standard deviations.
const COMMIT_TICKS: i32 = 9;
const MASH_INTERVAL_TICKS: i32 = 6;
/// The bounds of the uniform interval between untimed presses: 0.5 to 3.5 seconds.
const UNTIMED_INTERVAL_TICKS: Range<i32> = 30..210;
/// Units of the tracker's position.
const BEAT_LENGTH: i32 = 4 << STEP_SHIFT;
const BEATS_PER_BAR: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DashPolicy {
    /// Aims for a beat, to escape a threat and about once a bar to keep the streak.
    OnBeat,
    Never,
    /// Presses ten times a second, regardless of the beat.
    Mash,
    /// Presses at random intervals of two seconds on average, regardless of the beat and of threats.
    Untimed,
}

#[derive(Default)]
pub struct DashTimer {
    /// Ticks until the press that the bot has committed to.
    countdown: Option<i32>,
    /// Whether the bot has decided about the coming beat.
    has_decided: bool,
    beats_since_press: i32,
}

impl DashTimer {
    /// Returns whether to press on this tick. `should_dash` is called once before each beat, with
    /// whether a bar will have passed since the last press.
    pub fn advance_tick(
        &mut self,
        policy: DashPolicy,
        game: &Game,
        random: &mut Random,
        should_dash: impl FnOnce(bool) -> bool,
    ) -> bool {
        match policy {
            DashPolicy::Never => return false,
            DashPolicy::Mash => return game.floor.tick_count % MASH_INTERVAL_TICKS == 0,
            DashPolicy::OnBeat => self.schedule_timed_press(game, random, should_dash),
            DashPolicy::Untimed => {
                let Range { start, end } = UNTIMED_INTERVAL_TICKS;
                self.countdown.get_or_insert_with(|| start + random.next_below(end - start));
            }
        }
        let is_pressed = self.countdown.take_if(|ticks| *ticks <= 1).is_some();
        self.countdown = self.countdown.map(|ticks| ticks - 1);
        if is_pressed {
            self.beats_since_press = 0;
        }
        is_pressed
    }

    fn schedule_timed_press(
        &mut self,
        game: &Game,
        random: &mut Random,
        should_dash: impl FnOnce(bool) -> bool,
    ) {
        // Both times are in hundredths of a tick.
        let time_to_beat =
            (-game.tracker.position).rem_euclid(BEAT_LENGTH) * 100 / game.tracker.speed.max(1);
        let is_beat_near = (1..COMMIT_TICKS * 100).contains(&time_to_beat);
        if is_beat_near && !self.has_decided {
            self.beats_since_press += 1;
            if should_dash(self.beats_since_press >= BEATS_PER_BAR) {
                self.countdown = Some((time_to_beat + sample_timing_error(random) + 50) / 100);
            }
        }
        self.has_decided = is_beat_near;
    }

    /// Abandons a pending press, as a player does when a menu opens.
    pub fn cancel_press(&mut self) {
        self.countdown = None;
    }
}

/// An approximately normal sample: the sum of twelve uniform ones has their range as its deviation.
fn sample_timing_error(random: &mut Random) -> i32 {
    (0..12).map(|_| random.next_below(TIMING_DEVIATION + 1) - TIMING_DEVIATION / 2).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Input, TICKS_PER_SECOND};
    use std::prelude::rust_2024::*;

    #[test]
    fn presses_once_a_bar_with_an_unbiased_error_of_40_ms() {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        game.start(0, false);
        game.enter_floor(0);
        let (mut timer, mut random, mut errors) = (DashTimer::default(), Random(1), Vec::new());
        let mut beat_count = 0;
        while beat_count < 4000 {
            let is_pressed = timer.advance_tick(DashPolicy::OnBeat, &game, &mut random, |due| due);
            game.update(Input::default());
            beat_count += usize::from(game.floor.rhythm.get_starting_beat().is_some());
            if is_pressed {
                let ticks = f64::from(game.tracker.position as i16) / f64::from(game.tracker.speed);
                errors.push(ticks * 1000.0 / f64::from(TICKS_PER_SECOND));
            }
        }
        let count = errors.len() as f64;
        let mean = errors.iter().sum::<f64>() / count;
        let deviation = (errors.iter().map(|error| error * error).sum::<f64>() / count).sqrt();
        assert!((995.0..1005.0).contains(&count), "expected 1000 presses, got {count}");
        assert!(mean.abs() < 4.0, "expected no bias, got {mean} ms");
        assert!((37.0..43.0).contains(&deviation), "expected 40 ms, got {deviation} ms");
    }

    #[test]
    fn untimed_presses_are_two_seconds_apart_and_independent_of_the_beat() {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        game.start(0, false);
        game.enter_floor(0);
        let (mut timer, mut random) = (DashTimer::default(), Random(1));
        let mut quarter_counts = [0; 4];
        for _ in 0..2000 * TICKS_PER_SECOND {
            if timer.advance_tick(DashPolicy::Untimed, &game, &mut random, |_| false) {
                let phase = game.tracker.position.rem_euclid(BEAT_LENGTH);
                quarter_counts[(4 * phase / BEAT_LENGTH) as usize] += 1;
            }
            game.update(Input::default());
        }
        assert!(
            quarter_counts.iter().all(|count| (200..300).contains(count)),
            "expected about 250 presses in each quarter of the beat, got {quarter_counts:?}"
        );
    }
}
