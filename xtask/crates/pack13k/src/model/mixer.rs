//! Mixes the predictions of the contexts by an online logistic regression.
//!
//! The bits of one byte visit distinct nodes, so all of them are predicted before any is learned.

use super::section::Section;
use super::tree::Trace;
use std::ops::Range;

pub const MAX_CONTEXTS: usize = 24;
pub const MAX_RATE: u32 = 999;
/// The shared weights of all sections span this many elements of the page's table.
pub const SHARED_WEIGHT_SPAN: usize = 2 * MAX_CONTEXTS * MAX_RATE as usize;
/// The learning rate is given in these parts of 1.
const RATE_SCALE: f64 = 1e4;
/// Rows are padded to a multiple of this, so that an estimate vectorizes.
const LANE_COUNT: usize = 8;
/// An estimate does not train the weights on a smaller error.
const MIN_ERROR: f32 = 3e-4;
/// About the least probability that the range coder can give to a bit.
const MIN_PROBABILITY: f32 = 1e-6;
/// The probabilities of this many bytes have a product that an `f64` can hold.
const BYTES_PER_PRODUCT: usize = 6;

type Lanes = [f32; LANE_COUNT];
type Row = [f32; 2 * MAX_CONTEXTS];
/// For each bit of a byte and each context: the node's decaying sum of errors, then its log odds.
type Inputs = [Row; 8];

/// The entropy coder's side of the model.
pub trait BitCoder {
    /// Codes `bit`, whose odds against being 1 are `odds`, unless the page already knows it. Returns
    /// the quantized probability of a 1.
    fn code_bit(&mut self, odds: f64, bit: bool, is_known: bool) -> f64;
}

/// A section, with one trace for each of its contexts.
#[derive(Clone, Copy)]
pub struct TracedSection<'a> {
    pub section: &'a Section,
    pub traces: &'a [&'a Trace],
    pub rate: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct MixerSettings {
    pub selector_count: usize,
    pub initial_weight: f64,
    pub shared_rate_divisor: f64,
}

#[derive(Default)]
pub struct Mixer {
    /// For each context and node, a decaying sum of the prediction errors there.
    errors: [Vec<f32>; MAX_CONTEXTS],
    /// For each selector context and node, a row of weights. The selected rows are summed.
    weights: Vec<Vec<Lanes>>,
    /// Weights that are added to those rows, at the input's index times the section's rate.
    shared_weights: Vec<f32>,
    row_length: usize,
    settings: MixerSettings,
}

impl Mixer {
    pub fn reset(&mut self, context_count: usize, settings: MixerSettings) {
        self.errors.iter_mut().for_each(Vec::clear);
        self.weights.resize(settings.selector_count, Vec::new());
        self.weights.iter_mut().for_each(Vec::clear);
        self.row_length = (2 * context_count).div_ceil(LANE_COUNT);
        self.shared_weights.clear();
        self.shared_weights.resize(SHARED_WEIGHT_SPAN, 0.0);
        self.settings = settings;
    }

    /// Codes a section as the page decodes it: it stores `f32` and computes in `f64`, as JavaScript
    /// does with a `Float32Array`. Returns the probability of each byte.
    pub fn encode(&mut self, traced: TracedSection, coder: &mut impl BitCoder) -> Vec<f64> {
        let TracedSection { section, traces, rate } = traced;
        self.allocate_nodes(traces);
        let (mut inputs, mut probabilities) = ([[0.0; _]; _], Vec::new());
        for (byte_index, byte) in section.bytes.iter().enumerate() {
            let first_visit = byte_index * section.bit_count;
            self.read_inputs(traced, first_visit, &mut inputs);
            let byte_probability = probabilities.push_mut(1.0);
            for (visit, (shift, inputs)) in
                (first_visit..).zip((0..section.bit_count).rev().zip(&inputs))
            {
                let inputs = inputs[..2 * traces.len()].iter().copied().map(f64::from);
                let rows = self.weights.iter_mut().zip(traces).map(|(weights, trace)| {
                    weights[trace.visits[visit].node as usize * self.row_length..]
                        .as_flattened_mut()
                });
                let mut rows: Vec<_> = rows.collect();
                let sum = inputs.clone().enumerate().rfold(0.0, |sum, (index, input)| {
                    let weight: f64 = rows.iter().map(|row| f64::from(row[index])).sum();
                    let shared_weight = f64::from(self.shared_weights[index * rate as usize]);
                    sum + input * (weight + shared_weight + self.settings.initial_weight)
                });
                let bit = byte >> shift & 1 == 1;
                let is_known = byte_index < section.primer_length;
                let error = coder.code_bit(libm::exp(sum), bit, is_known) - f64::from(bit);
                *byte_probability *= 1.0 - error.abs();
                for (index, input) in inputs.enumerate() {
                    let step = input * error * f64::from(rate) / RATE_SCALE;
                    rows.iter_mut().for_each(|row| add_to(&mut row[index], step));
                    let shared_weight = &mut self.shared_weights[index * rate as usize];
                    add_to(shared_weight, step / self.settings.shared_rate_divisor);
                }
                for (errors, trace) in self.errors.iter_mut().zip(traces) {
                    let sum = &mut errors[trace.visits[visit].node as usize];
                    add_to(sum, error - error * error * f64::from(*sum));
                }
            }
        }
        probabilities.split_off(section.primer_length)
    }

    /// Approximates [`Self::encode`] for the bytes in `range`, several times as fast, and with the
    /// same result on every platform.
    pub fn estimate(&mut self, traced: TracedSection, range: Range<usize>) -> Vec<f64> {
        let TracedSection { section, traces, rate } = traced;
        self.allocate_nodes(traces);
        let (bit_count, row_length) = (section.bit_count, self.row_length);
        let MixerSettings { initial_weight, shared_rate_divisor, .. } = self.settings;
        let mut shared_row = self.get_shared_row(rate).map(|weight| weight + initial_weight as f32);
        let rate = (f64::from(rate) / RATE_SCALE) as f32;
        let shared_rate = rate / shared_rate_divisor as f32;
        let (mut inputs, mut probabilities) = ([[0.0; _]; _], Vec::with_capacity(range.len()));
        for byte_index in range {
            let visits = byte_index * bit_count..(byte_index + 1) * bit_count;
            self.read_inputs(traced, visits.start, &mut inputs);
            let rows = inputs.each_ref().map(|inputs| &inputs.as_chunks().0[..row_length]);
            let mut products = [[0.0; LANE_COUNT]; 8];
            for (products, inputs) in products.iter_mut().zip(rows) {
                for (inputs, weights) in inputs.iter().zip(shared_row.as_chunks().0) {
                    add_product(products, inputs, weights);
                }
            }
            for (weights, trace) in self.weights.iter().zip(traces) {
                for (index, visit) in trace.visits[visits.clone()].iter().enumerate().take(8) {
                    let weights = &weights[visit.node as usize * row_length..][..row_length];
                    for (inputs, weights) in rows[index].iter().zip(weights) {
                        add_product(&mut products[index], inputs, weights);
                    }
                }
            }

            let sums =
                products.map(|[a, b, c, d, e, f, g, h]| (a + e + (c + g)) + (b + f + (d + h)));
            let mut errors = sums.map(estimate_probability);
            let mut byte_probability = 1.0;
            for (shift, error) in (0..bit_count).rev().zip(&mut errors) {
                *error -= f32::from(section.bytes[byte_index] >> shift & 1);
                byte_probability *= f64::from(1.0 - error.abs());
            }
            if byte_index >= section.primer_length {
                probabilities.push(byte_probability);
            }

            for (visit, (inputs, error)) in visits.clone().zip(rows.iter().zip(errors)) {
                if error.abs() < MIN_ERROR {
                    continue;
                }
                for (weights, inputs) in shared_row.as_chunks_mut().0.iter_mut().zip(*inputs) {
                    add_product(weights, inputs, &[error * shared_rate; _]);
                }
                for (weights, trace) in self.weights.iter_mut().zip(traces) {
                    let row = &mut weights[trace.visits[visit].node as usize * row_length..];
                    for (weights, inputs) in row.iter_mut().zip(*inputs) {
                        add_product(weights, inputs, &[error * rate; _]);
                    }
                }
            }
            let decays = errors.map(|error| 1.0 - error * error);
            for (sums, trace) in self.errors.iter_mut().zip(traces) {
                for (index, visit) in trace.visits[visits.clone()].iter().enumerate().take(8) {
                    let sum = &mut sums[visit.node as usize];
                    *sum = *sum * decays[index] + errors[index];
                }
            }
        }
        self.set_shared_row(traced.rate, shared_row.map(|weight| weight - initial_weight as f32));
        probabilities
    }

    /// Estimates a whole section, and then restores all that it changed.
    pub fn probe(&mut self, traced: TracedSection) -> Vec<f64> {
        self.allocate_nodes(traced.traces);
        let row_length = self.row_length;
        let get_row = |node: u32| node as usize * row_length..(node as usize + 1) * row_length;
        let (mut old_errors, mut old_weights) = (Vec::new(), Vec::new());
        for (errors, trace) in self.errors.iter().zip(traced.traces) {
            old_errors.extend(trace.visits.iter().map(|visit| errors[visit.node as usize]));
        }
        for (weights, trace) in self.weights.iter().zip(traced.traces) {
            trace.visits.iter().for_each(|visit| old_weights.extend(&weights[get_row(visit.node)]));
        }
        let old_shared_row = self.get_shared_row(traced.rate);
        let probabilities = self.estimate(traced, 0..traced.section.bytes.len());
        self.set_shared_row(traced.rate, old_shared_row);
        let (mut old_errors, mut old_rows) =
            (old_errors.into_iter(), old_weights.chunks(row_length));
        for (errors, trace) in self.errors.iter_mut().zip(traced.traces) {
            for (visit, error) in trace.visits.iter().zip(&mut old_errors) {
                errors[visit.node as usize] = error;
            }
        }
        for (weights, trace) in self.weights.iter_mut().zip(traced.traces) {
            for (visit, row) in trace.visits.iter().zip(&mut old_rows) {
                weights[get_row(visit.node)].copy_from_slice(row);
            }
        }
        probabilities
    }

    fn get_shared_row(&self, rate: u32) -> Row {
        std::array::from_fn(|index| self.shared_weights[index * rate as usize])
    }

    fn set_shared_row(&mut self, rate: u32, row: Row) {
        self.shared_weights
            .iter_mut()
            .step_by(rate as usize)
            .zip(row)
            .for_each(|(old, new)| *old = new);
    }

    fn allocate_nodes(&mut self, traces: &[&Trace]) {
        for (errors, trace) in self.errors.iter_mut().zip(traces) {
            errors.resize(trace.node_count, 0.0);
        }
        for (weights, trace) in self.weights.iter_mut().zip(traces) {
            weights.resize(trace.node_count * self.row_length, [0.0; _]);
        }
    }

    #[inline(always)]
    fn read_inputs(&self, traced: TracedSection, first_visit: usize, inputs: &mut Inputs) {
        for (context, (errors, trace)) in self.errors.iter().zip(traced.traces).enumerate() {
            let visits = &trace.visits[first_visit..][..traced.section.bit_count];
            for (inputs, visit) in inputs.iter_mut().zip(visits) {
                inputs.as_chunks_mut().0[context] = [errors[visit.node as usize], visit.log_odds];
            }
        }
    }
}

/// Adds as JavaScript does to an element of a `Float32Array`.
fn add_to(element: &mut f32, addend: f64) {
    *element = (f64::from(*element) + addend) as f32;
}

#[inline(always)]
fn add_product(sums: &mut Lanes, left: &Lanes, right: &Lanes) {
    *sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
}

/// Returns `1 / (1 + exp(log_odds))`, by arithmetic that vectorizes.
#[inline(always)]
fn estimate_probability(log_odds: f32) -> f32 {
    const SQUARING_COUNT: u32 = 7;
    let fraction = log_odds.clamp(-16.0, 16.0) / (1 << SQUARING_COUNT) as f32;
    let root = 1.0 + fraction * (1.0 + fraction * 0.5);
    let odds = (0..SQUARING_COUNT).fold(root, |power, _| power * power);
    (1.0 / (1.0 + odds)).clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY)
}

/// Returns the cost in packed bytes of each byte, given its probability.
pub fn compute_costs(probabilities: &[f64]) -> Vec<f32> {
    probabilities.iter().map(|probability| -probability.log2() as f32 / 8.0).collect()
}

/// Returns the sum of [`compute_costs`], with the same result on every platform.
pub fn compute_total_cost(probabilities: &[f64]) -> f64 {
    let products = probabilities.chunks(BYTES_PER_PRODUCT).map(|chunk| chunk.iter().product());
    products.map(|product| -libm::log2(product) / 8.0).sum()
}
