//! Estimates with confidence intervals, and significance tests between two of them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::stats_tests::{Alternative, fishers_exact};

/// The significance level of the tests, and one minus the intervals' confidence level.
pub const ALPHA: f64 = 0.05;
/// The standard normal quantile at `1 - ALPHA / 2`.
const Z_SCORE: f64 = 1.959_964;

/// A figure and its uncertainty. Each sample is one run, because only runs are independent.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Estimate {
    /// `None` without samples.
    pub value: Option<f64>,
    /// The 95% confidence interval. `None` for a minimum, and with too few samples.
    pub interval: Option<[f64; 2]>,
    /// `None` for a proportion, whose distribution follows from `value` and `sample_count`.
    pub standard_error: Option<f64>,
    pub sample_count: usize,
}

impl Estimate {
    /// The share of `samples` that are true, with Wilson's score interval.
    pub fn from_proportion(samples: impl IntoIterator<Item = bool>) -> Self {
        let samples: Vec<_> = samples.into_iter().collect();
        if samples.is_empty() {
            return Self::default();
        }
        let count = samples.len() as f64;
        let share = samples.iter().filter(|&&sample| sample).count() as f64 / count;
        let weight = Z_SCORE * Z_SCORE / count;
        let center = (share + weight / 2.0) / (1.0 + weight);
        let radius = (weight * (share * (1.0 - share) + weight / 4.0)).sqrt() / (1.0 + weight);
        Self {
            value: Some(share),
            interval: Some([(center - radius).max(0.0), (center + radius).min(1.0)]),
            standard_error: None,
            sample_count: samples.len(),
        }
    }

    /// The mean of `samples`, with Student's t interval.
    pub fn from_mean(samples: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self::from_ratio(samples.into_iter().map(|sample| (sample.into(), 1.0)))
    }

    /// The median of `samples`. Its interval lies between two order statistics, whose distance also
    /// gives the standard error, as in McKean and Schrader's estimate.
    pub fn from_median(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut samples: Vec<_> = samples.into_iter().collect();
        samples.sort_by(f64::total_cmp);
        let sample_count = samples.len();
        let Some(last_index) = sample_count.checked_sub(1) else { return Self::default() };
        let low_rank = (sample_count as f64 + 1.0 - Z_SCORE * (sample_count as f64).sqrt()) / 2.0;
        let interval = (low_rank as usize)
            .checked_sub(1)
            .map(|index| [samples[index], samples[last_index - index]]);
        Self {
            value: Some(samples[last_index / 2].midpoint(samples[sample_count / 2])),
            interval,
            standard_error: interval.map(|[low, high]| (high - low) / (2.0 * Z_SCORE)),
            sample_count,
        }
    }

    /// The least of `samples`, which has no interval.
    pub fn from_minimum(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let sample_count = samples.clone().count();
        Self { value: samples.reduce(f64::min), sample_count, ..Self::default() }
    }

    /// The sum of the dividends over the sum of the divisors, with a linearised t interval.
    pub fn from_ratio<T: Into<f64>>(samples: impl IntoIterator<Item = (T, T)>) -> Self {
        let samples =
            samples.into_iter().map(|(dividend, divisor)| (dividend.into(), divisor.into()));
        let samples: Vec<(f64, f64)> = samples.filter(|&(_, divisor)| divisor > 0.0).collect();
        if samples.is_empty() {
            return Self::default();
        }
        let total: f64 = samples.iter().map(|&(_, divisor)| divisor).sum();
        let ratio = samples.iter().map(|&(dividend, _)| dividend).sum::<f64>() / total;
        let squares: f64 =
            samples.iter().map(|(dividend, divisor)| (dividend - ratio * divisor).powi(2)).sum();
        let count = samples.len() as f64;
        let standard_error = (squares * count / (count - 1.0)).sqrt() / total;
        Self::from_standard_error(ratio, standard_error, samples.len())
    }

    fn from_standard_error(value: f64, standard_error: f64, sample_count: usize) -> Self {
        let distribution = StudentsT::new(0.0, 1.0, sample_count as f64 - 1.0).ok();
        let radius = distribution.map(|t| t.inverse_cdf(1.0 - ALPHA / 2.0) * standard_error);
        Self {
            value: Some(value),
            interval: radius.map(|radius| [value - radius, value + radius]),
            standard_error: radius.and(Some(standard_error)),
            sample_count,
        }
    }

    /// The quotient of two means, taken as independent, with a delta-method interval.
    pub fn divide_by(self, other: Self) -> Self {
        let Some((dividend, divisor)) = self.value.zip(other.value) else { return Self::default() };
        let [dividend_error, divisor_error] =
            [self, other].map(|mean| mean.standard_error.unwrap_or(0.0));
        let standard_error = dividend_error.hypot(divisor_error * dividend / divisor) / divisor;
        let sample_count = self.sample_count.min(other.sample_count);
        Self::from_standard_error(dividend / divisor, standard_error, sample_count)
    }

    /// The two-sided p-value for both having the same true value: Fisher's exact test for
    /// proportions, and Welch's t-test for means. `None` if either has too few samples.
    pub fn test_difference(self, other: Self) -> Option<f64> {
        let ((first, second), _) =
            (self.value.zip(other.value)?, self.interval.and(other.interval)?);
        let Some((first_error, second_error)) = self.standard_error.zip(other.standard_error)
        else {
            let count_outcomes = |share: f64, count: usize| {
                let successes = (share * count as f64).round() as u64;
                Some((successes, (count as u64).checked_sub(successes)?))
            };
            let (a, b) = count_outcomes(first, self.sample_count)?;
            let (c, d) = count_outcomes(second, other.sample_count)?;
            return fishers_exact(&[a, b, c, d], Alternative::TwoSided).ok();
        };
        let standard_error = first_error.hypot(second_error);
        if standard_error == 0.0 {
            return Some(f64::from(first == second));
        }
        let get_term = |error: f64, count: usize| error.powi(4) / (count as f64 - 1.0);
        let degrees_of_freedom = standard_error.powi(4)
            / (get_term(first_error, self.sample_count)
                + get_term(second_error, other.sample_count));
        let distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom).ok()?;
        Some(2.0 * distribution.sf((first - second).abs() / standard_error))
    }
}

/// Holm's correction: the p-values to compare with [`ALPHA`] when all of the tests are made at once.
pub fn adjust_p_values(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|&left, &right| p_values[left].total_cmp(&p_values[right]));
    let (mut adjusted, mut maximum) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        maximum = maximum.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = maximum.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_proportion(successes: usize, count: usize) -> Estimate {
        Estimate::from_proportion((0..count).map(|index| index < successes))
    }

    #[track_caller]
    fn assert_close(actual: &[f64], expected: &[f64]) {
        let is_close = actual.iter().zip(expected).all(|(left, right)| (left - right).abs() < 5e-4);
        assert!(is_close, "expected {expected:?}, got {actual:?}");
    }

    #[test]
    fn intervals_match_reference_values() {
        assert_close(&create_proportion(18, 20).interval.unwrap(), &[0.6990, 0.9721]);
        assert_close(&create_proportion(0, 10).interval.unwrap(), &[0.0, 0.2775]);
        assert_close(&Estimate::from_mean([1, 2, 3, 4, 5]).interval.unwrap(), &[1.0368, 4.9632]);
    }

    #[test]
    fn median_has_the_interval_of_the_sign_test() {
        let median = Estimate::from_median((1..=20).rev().map(|rank| f64::from(rank * rank)));
        let actual = (median.value, median.interval);
        assert_eq!(actual, (Some(110.5), Some([36.0, 225.0])), "the median, and ranks 6 and 15");
        let median = Estimate::from_median([9.0, 1.0, 2.0]);
        assert_eq!((median.value, median.interval), (Some(2.0), None), "the median of 3 samples");
    }

    #[test]
    fn tests_match_reference_values() {
        let fisher = create_proportion(18, 20).test_difference(create_proportion(11, 20));
        let welch = Estimate::from_mean(1..=5).test_difference(Estimate::from_mean(3..=7));
        assert_close(&[fisher.unwrap(), welch.unwrap()], &[0.0310, 0.0805]);
        assert_close(&adjust_p_values(&[0.04, 0.01, 0.03]), &[0.06, 0.03, 0.06]);
    }

    #[test]
    fn single_sample_has_no_interval_or_test() {
        let single = Estimate::from_mean([3]);
        let p_value = single.test_difference(Estimate::from_mean([1, 2]));
        let actual = (single.value, single.interval, p_value);
        assert_eq!(actual, (Some(3.0), None, None), "the value, the interval and the p-value");
    }

    #[test]
    fn ratio_interval_covers_the_true_value_95_times_in_100() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut covers_true_value = || {
            let samples = (0..40).map(|_| {
                let weight = 1.0 + 9.0 * random.f64();
                (weight * random.f64(), weight)
            });
            let [low, high] = Estimate::from_ratio(samples).interval.unwrap();
            (low..high).contains(&0.5)
        };
        let count = (0..1000).filter(|_| covers_true_value()).count();
        assert!((925..975).contains(&count), "expected about 950 of 1000, got {count}");
    }
}
