//! The simulation's only source of randomness.

use bytemuck::Zeroable;

/// A linear congruential generator. Every seed is valid, including zero.
#[derive(Clone, Copy, Hash, Zeroable)]
pub struct Random(pub i32);

impl Random {
    /// The next number in `0..bound`, for a `bound` up to 32,768.
    pub fn next_below(&mut self, bound: i32) -> i32 {
        self.0 = hash_word(self.0);
        // The high bits have the longest period, and scaling them needs no division.
        ((self.0 as u32 >> 16) as i32 * bound) >> 16
    }
}

/// One step of the generator. It is a bijection, and also serves as a hash function.
pub fn hash_word(value: i32) -> i32 {
    value.wrapping_mul(747_796_405).wrapping_add(1)
}
