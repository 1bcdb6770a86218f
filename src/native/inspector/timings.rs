//! Averages the frame rate and each system's duration over fixed intervals.

use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(500);
/// These are listed last, after the systems.
const TOTALS: [&str; 2] = ["tick", "draw"];

struct Accumulator {
    name: &'static str,
    total: Duration,
    sample_count: u32,
}

#[derive(Default)]
pub struct SystemTimings {
    accumulators: Vec<Accumulator>,
    frame_count: u32,
    interval_start: Option<Instant>,
    /// The results of the last complete interval, as text.
    pub lines: Vec<String>,
}

impl SystemTimings {
    pub fn add_sample(&mut self, name: &'static str, duration: Duration) {
        match self.accumulators.iter_mut().find(|accumulator| accumulator.name == name) {
            Some(accumulator) => {
                accumulator.total += duration;
                accumulator.sample_count += 1;
            }
            None => self.accumulators.push(Accumulator { name, total: duration, sample_count: 1 }),
        }
    }

    pub fn count_frame(&mut self, now: Instant) {
        self.frame_count += 1;
        let elapsed = now - *self.interval_start.get_or_insert(now);
        if elapsed < INTERVAL {
            return;
        }
        let frame_rate = f64::from(self.frame_count) / elapsed.as_secs_f64();
        self.lines = vec![format!("{frame_rate:.0} fps")];
        self.accumulators.sort_by_key(|entry| TOTALS.iter().position(|&name| name == entry.name));
        for Accumulator { name, total, sample_count } in self.accumulators.drain(..) {
            self.lines.push(format!("{name} {:.3} ms", (total / sample_count).as_secs_f64() * 1e3));
        }
        (self.frame_count, self.interval_start) = (0, Some(now));
    }
}
