//! A binary range coder with six-bit digits, which a page can hold as plain text.

use crate::model::BitCoder;

pub const DIGIT_BASE: u32 = 64;
/// A digit is shifted in while the range is below this. The page already contains the number.
const MIN_RANGE: u32 = (1 << 18) - 1;
/// The range after the first normalization.
const INITIAL_RANGE: u32 = 1 << 18;

/// Returns the part of `range` that codes a 1, and its probability. Both bits keep a nonzero part.
fn split_range(range: u32, odds: f64) -> (u32, f64) {
    let ones = (f64::from(range - 2) / (1.0 + odds)) as u32 | 1;
    (ones, f64::from(ones) / f64::from(range))
}

/// Trains the model on bits that the decoder already knows.
pub struct Primer;

impl BitCoder for Primer {
    fn code_bit(&mut self, odds: f64, bit: bool) -> (bool, f64) {
        (bit, split_range(INITIAL_RANGE, odds).1)
    }
}

/// Measures the cost of each byte without coding it.
pub struct Estimator {
    /// Probability of the current byte's bits so far.
    byte_probability: f64,
    costs: Vec<f32>,
}

impl Default for Estimator {
    fn default() -> Self {
        Self { byte_probability: 1.0, costs: Vec::new() }
    }
}

impl Estimator {
    /// Returns the cost of each byte, in packed bytes.
    pub fn into_costs(self) -> Vec<f32> {
        self.costs
    }

    fn record_bit(&mut self, bit: bool, probability: f64) -> (bool, f64) {
        self.byte_probability *= if bit { probability } else { 1.0 - probability };
        (bit, probability)
    }
}

impl BitCoder for Estimator {
    const IS_EXACT: bool = false;

    fn code_bit(&mut self, odds: f64, bit: bool) -> (bool, f64) {
        self.record_bit(bit, split_range(INITIAL_RANGE, odds).1)
    }

    fn finish_byte(&mut self) {
        self.costs.push(-self.byte_probability.log2() as f32 / 8.0);
        self.byte_probability = 1.0;
    }
}

pub struct Encoder {
    range: u32,
    /// The digits of the range's lower bound.
    low: Vec<u8>,
    estimator: Estimator,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { range: 1, low: Vec::new(), estimator: Estimator::default() }
    }
}

impl Encoder {
    /// Returns the digits, and the cost of each byte. The decoder reads zeros past the last digit.
    pub fn finish(mut self) -> (Vec<u8>, Vec<f32>) {
        let spare_digit_count = self.range.ilog(DIGIT_BASE);
        self.add_to_low(DIGIT_BASE.pow(spare_digit_count) - 1);
        self.low.truncate(self.low.len() - spare_digit_count as usize);
        (self.low, self.estimator.into_costs())
    }

    fn add_to_low(&mut self, mut carry: u32) {
        for digit in self.low.iter_mut().rev() {
            if carry == 0 {
                return;
            }
            carry += u32::from(*digit);
            *digit = (carry % DIGIT_BASE) as u8;
            carry /= DIGIT_BASE;
        }
    }
}

impl BitCoder for Encoder {
    fn code_bit(&mut self, odds: f64, bit: bool) -> (bool, f64) {
        while self.range < MIN_RANGE {
            self.range *= DIGIT_BASE;
            self.low.push(0);
        }
        let (ones, probability) = split_range(self.range, odds);
        if bit {
            self.range = ones;
        } else {
            self.range -= ones;
            self.add_to_low(ones);
        }
        self.estimator.record_bit(bit, probability)
    }

    fn finish_byte(&mut self) {
        self.estimator.finish_byte();
    }
}

/// The page's decoder, for verification without a JavaScript engine.
pub struct Decoder<'a> {
    digits: std::slice::Iter<'a, u8>,
    range: u32,
    value: u32,
}

impl<'a> Decoder<'a> {
    /// Only the low six bits of each digit count.
    pub fn new(digits: &'a [u8]) -> Self {
        Self { digits: digits.iter(), range: 1, value: 0 }
    }
}

impl BitCoder for Decoder<'_> {
    fn code_bit(&mut self, odds: f64, _: bool) -> (bool, f64) {
        while self.range < MIN_RANGE {
            let digit = self.digits.next().map_or(0, |&digit| u32::from(digit) % DIGIT_BASE);
            self.range *= DIGIT_BASE;
            self.value = self.value * DIGIT_BASE + digit;
        }
        let (ones, probability) = split_range(self.range, odds);
        let bit = self.value < ones;
        if bit {
            self.range = ones;
        } else {
            self.range -= ones;
            self.value -= ones;
        }
        (bit, probability)
    }
}
