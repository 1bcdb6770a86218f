//! A binary range coder with six-bit digits, which a page can hold as plain text.

use crate::model::BitCoder;

pub const DIGIT_BASE: u32 = 64;
/// A digit is shifted in while the range is below this. The page already contains the number.
const MIN_RANGE: u32 = (1 << 18) - 1;

/// Returns the part of `range` that codes a 1, and its probability. Both bits keep a nonzero part.
fn split_range(range: u32, odds: f64) -> (u32, f64) {
    let ones = (f64::from(range - 2) / (1.0 + odds)) as u32 | 1;
    (ones, f64::from(ones) / f64::from(range))
}

pub struct Encoder {
    range: u32,
    /// The digits of the range's lower bound.
    low: Vec<u8>,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { range: 1, low: Vec::new() }
    }
}

impl Encoder {
    /// Returns the digits. The decoder reads zeros past the last digit.
    pub fn finish(mut self) -> Vec<u8> {
        let spare_digit_count = self.range.ilog(DIGIT_BASE);
        self.add_to_low(DIGIT_BASE.pow(spare_digit_count) - 1);
        self.low.truncate(self.low.len() - spare_digit_count as usize);
        self.low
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
    fn code_bit(&mut self, odds: f64, bit: bool, is_known: bool) -> f64 {
        while self.range < MIN_RANGE {
            self.range *= DIGIT_BASE;
            self.low.push(0);
        }
        let (ones, probability) = split_range(self.range, odds);
        match (is_known, bit) {
            (true, _) => {}
            (false, true) => self.range = ones,
            (false, false) => {
                self.range -= ones;
                self.add_to_low(ones);
            }
        }
        probability
    }
}

/// The page's decoder, which compares each bit that it decodes with the input's.
pub struct Verifier<'a> {
    pub has_mismatch: bool,
    digits: std::slice::Iter<'a, u8>,
    range: u32,
    value: u32,
}

impl<'a> Verifier<'a> {
    /// Only the low six bits of each digit count.
    pub fn new(digits: &'a [u8]) -> Self {
        Self { has_mismatch: false, digits: digits.iter(), range: 1, value: 0 }
    }
}

impl BitCoder for Verifier<'_> {
    fn code_bit(&mut self, odds: f64, expected_bit: bool, is_known: bool) -> f64 {
        while self.range < MIN_RANGE {
            let digit = self.digits.next().map_or(0, |&digit| u32::from(digit) % DIGIT_BASE);
            self.range *= DIGIT_BASE;
            self.value = self.value * DIGIT_BASE + digit;
        }
        let (ones, probability) = split_range(self.range, odds);
        if is_known {
            return probability;
        }
        let bit = self.value < ones;
        self.has_mismatch |= bit != expected_bit;
        if bit {
            self.range = ones;
        } else {
            self.range -= ones;
            self.value -= ones;
        }
        probability
    }
}
