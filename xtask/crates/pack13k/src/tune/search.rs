//! What all searches share: a budget, a progress bar, and trials on every core.

use fastrand::Rng;
use indicatif::{ProgressBar, ProgressStyle};
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// When a search ends.
#[derive(Clone, Copy)]
pub enum Budget {
    Duration(Duration),
    /// With a given seed, the result is then the same on every machine.
    Trials(u64),
}

/// The budget, random numbers and progress bar of one search.
pub struct Search {
    pub random: Rng,
    /// The sum of the gains so far, in bytes.
    pub saved_bytes: f32,
    budget: Budget,
    start: Instant,
    trial_count: u64,
    progress: ProgressBar,
}

impl Budget {
    pub(super) fn get_share(self, percent: u32) -> Self {
        match self {
            Self::Duration(duration) => Self::Duration(duration * percent / 100),
            Self::Trials(count) => Self::Trials(count.saturating_mul(percent.into()) / 100),
        }
    }
}

impl Search {
    pub fn start(name: &str, budget: Budget, seed: u64) -> Self {
        let style = ProgressStyle::with_template("{prefix:9} {bar:30} {msg}").expect("valid style");
        let progress = ProgressBar::new(100).with_style(style).with_prefix(name.to_owned());
        let (random, start) = (Rng::with_seed(seed), Instant::now());
        Self { random, saved_bytes: 0.0, budget, start, trial_count: 0, progress }
    }

    /// Updates the progress bar, and returns whether the budget allows another trial.
    pub fn poll_deadline(&self) -> bool {
        self.poll_trial(self.trial_count)
    }

    fn poll_trial(&self, index: u64) -> bool {
        let fraction = match self.budget {
            Budget::Duration(duration) => self.start.elapsed().div_duration_f64(duration),
            Budget::Trials(count) => index as f64 / count as f64,
        };
        self.progress.set_position((100.0 * fraction) as u64);
        self.progress.set_message(format!("{:.0} bytes saved", self.saved_bytes));
        fraction < 1.0
    }

    /// Runs trials on a thread for each of `workers`, until one succeeds or the budget ends. The
    /// result is that of running them in sequence, as each has its own random numbers.
    pub fn find_success<W: Send, T: Send>(
        &mut self,
        workers: &mut [W],
        run_trial: impl Fn(&mut W, &mut Rng) -> Option<T> + Sync,
    ) -> Option<T> {
        let first_seed = self.random.u64(..);
        let (next_index, is_done) = (AtomicU64::new(self.trial_count), AtomicBool::new(false));
        let results = run_workers(workers, |worker| {
            while !is_done.load(Ordering::Relaxed) {
                let index = next_index.fetch_add(1, Ordering::Relaxed);
                if !self.poll_trial(index) {
                    break;
                }
                if let Some(result) = run_trial(worker, &mut Rng::with_seed(first_seed ^ index)) {
                    is_done.store(true, Ordering::Relaxed);
                    return Some((index, result));
                }
            }
            None
        });
        let first = results.into_iter().flatten().min_by_key(|(index, _)| *index);
        self.trial_count = first.as_ref().map_or(next_index.into_inner(), |(index, _)| index + 1);
        first.map(|(_, result)| result)
    }

    /// Replaces the progress bar by a line with the result.
    pub fn finish(self) {
        self.progress.finish_and_clear();
        eprintln!("{}: {:.0} bytes saved", self.progress.prefix(), self.saved_bytes);
    }
}

/// Returns one worker for each core.
pub fn create_workers<W>(create: impl FnMut() -> W) -> Vec<W> {
    let core_count = thread::available_parallelism().map_or(1, NonZero::get);
    std::iter::repeat_with(create).take(core_count).collect()
}

/// Runs `work` for all `workers` at once. A single one needs no thread, which wasm32 lacks.
pub fn run_workers<W: Send, T: Send>(
    workers: &mut [W],
    work: impl Fn(&mut W) -> T + Sync,
) -> Vec<T> {
    let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
    thread::scope(|scope| {
        let threads: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| work(other))).collect();
        let results = threads.into_iter().map(|thread| thread.join().expect("no worker panics"));
        std::iter::once(work(first)).chain(results).collect()
    })
}
