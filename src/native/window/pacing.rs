//! Detects a display that is faster than the ticks, and paces the frames on it.
//!
//! miniquad reports neither the refresh rate nor whether vertical sync works, so a probe measures
//! both. It times frames without a delay, and then with a short one, which vertical sync absorbs.

use std::time::Duration;

/// The number of frames in each half of the probe.
const SAMPLE_COUNT: usize = 20;
/// 70 Hz. A slower display shows each tick once.
const MAX_FAST_INTERVAL: Duration = Duration::from_micros(14_286);

#[derive(Default)]
pub struct FramePacer {
    /// The time of the last [`Self::begin_frame`], and the delay that it returned.
    last_frame: Option<(Duration, Duration)>,
    intervals: Vec<Duration>,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    ProbingWithoutDelay,
    /// Each holds the median frame interval without a delay.
    ProbingWithDelay(Duration),
    FollowingDisplay(Duration),
    FollowingTicks,
}

impl FramePacer {
    /// Call this when the window may have moved to another display.
    pub fn restart_probe(&mut self) {
        *self = Self::default();
    }

    pub fn is_display_fast(&self) -> bool {
        matches!(self.state, State::FollowingDisplay(_))
    }

    /// Returns the delay before the frame that begins at `now`, or None to wait for the next tick.
    pub fn begin_frame(&mut self, now: Duration) -> Option<Duration> {
        let (last_time, last_delay) = self.last_frame.unwrap_or((now, Duration::ZERO));
        let interval = now - last_time;
        self.update_probe(interval);
        let delay = match self.state {
            State::ProbingWithoutDelay => Duration::ZERO,
            State::ProbingWithDelay(refresh_interval) => refresh_interval / 3,
            // This bounds the rate if vertical sync stops blocking, as for a covered window.
            State::FollowingDisplay(refresh_interval) => {
                (refresh_interval / 2).saturating_sub(interval.saturating_sub(last_delay))
            }
            State::FollowingTicks => return None,
        };
        self.last_frame = Some((now, delay));
        Some(delay)
    }

    fn update_probe(&mut self, interval: Duration) {
        let undelayed_interval = match self.state {
            State::ProbingWithoutDelay => None,
            State::ProbingWithDelay(interval) => Some(interval),
            State::FollowingDisplay(_) | State::FollowingTicks => return,
        };
        self.intervals.push(interval);
        if self.intervals.len() == SAMPLE_COUNT {
            let median = *self.intervals.select_nth_unstable(SAMPLE_COUNT / 2).1;
            self.intervals.clear();
            self.state = match undelayed_interval {
                None if median <= MAX_FAST_INTERVAL => State::ProbingWithDelay(median),
                Some(undelayed) if median.abs_diff(undelayed) < undelayed / 16 => {
                    State::FollowingDisplay(undelayed)
                }
                _ => State::FollowingTicks,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct SimulatedDisplay {
        pacer: FramePacer,
        time_us: u64,
    }

    impl SimulatedDisplay {
        /// Returns the number of frames in one second. Each takes `work_us`, and then waits for the
        /// next refresh if there is a `refresh_rate`.
        fn count_frames(&mut self, refresh_rate: Option<u64>, work_us: u64) -> usize {
            let (end_us, mut frame_count) = (self.time_us + 1_000_000, 0);
            while self.time_us < end_us {
                self.time_us = match self.pacer.begin_frame(Duration::from_micros(self.time_us)) {
                    Some(delay) => self.time_us + delay.as_micros() as u64,
                    None => self.time_us.next_multiple_of(1_000_000_u64.div_ceil(60)),
                };
                let interval_us = refresh_rate.map_or(1, |rate| 1_000_000_u64.div_ceil(rate));
                self.time_us = (self.time_us + work_us).next_multiple_of(interval_us);
                frame_count += 1;
            }
            frame_count
        }

        fn run_probe(refresh_rate: Option<u64>, work_us: u64) -> Self {
            let mut display = Self { pacer: FramePacer::default(), time_us: 0 };
            display.count_frames(refresh_rate, work_us);
            display
        }
    }

    #[test]
    fn fast_display_gets_every_frame() {
        for rate in [75, 120, 144, 240, 360] {
            let mut display = SimulatedDisplay::run_probe(Some(rate), 900);
            assert!(display.pacer.is_display_fast(), "expected {rate} Hz to be fast");
            assert_eq!(display.count_frames(Some(rate), 900), rate as usize, "at {rate} Hz");
            let unsynchronized_count = display.count_frames(None, 100);
            assert!(unsynchronized_count <= 2 * rate as usize + 2, "got {unsynchronized_count}");
        }
    }

    #[test]
    fn slow_or_unsynchronized_display_gets_one_frame_per_tick() {
        for (refresh_rate, work_us) in [(Some(60), 900), (None, 100), (None, 7_000)] {
            let mut display = SimulatedDisplay::run_probe(refresh_rate, work_us);
            assert!(!display.pacer.is_display_fast(), "expected {refresh_rate:?} not to be fast");
            let frame_count = display.count_frames(refresh_rate, work_us);
            assert!((60..=61).contains(&frame_count), "expected 60 frames, got {frame_count}");
        }
    }
}
