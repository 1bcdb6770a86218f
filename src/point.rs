//! Fixed-point positions, velocities and angles.

use bytemuck::Zeroable;
use core::ops::{Add, AddAssign, Mul, Sub};

/// World units per pixel.
pub const PIXEL: i32 = 32;
/// Angle units per full turn.
pub const TURN: i32 = 256;
/// The amplitude of [`get_sine`].
pub const SINE_AMPLITUDE: i32 = 1024;

/// A position or a vector, with each component in ±32,767.
///
/// Both components share one word, as `x + 65,536 y`: a sum is then one instruction, and wasm
/// returns a point without using its stack.
#[derive(Clone, Copy, Default, Hash, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct Point(i32);

impl Point {
    pub const ZERO: Self = Self(0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self(x + (y << 16))
    }

    pub const fn x(self) -> i32 {
        self.0 as i16 as i32
    }

    pub const fn y(self) -> i32 {
        (self.0 + 0x8000) >> 16
    }

    /// The packed word. For non-negative components, `x` is the low half and `y` the high half.
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// The center of the grid cell that contains this position. `cell_size` is a power of two.
    pub const fn snap_to_cell_center(self, cell_size: i32) -> Self {
        let corner = self.0 & !Self::new(cell_size - 1, cell_size - 1).0;
        Self(corner + Self::new(cell_size / 2, cell_size / 2).0)
    }

    pub fn get_length_squared(self) -> i32 {
        self.x() * self.x() + self.y() * self.y()
    }

    /// The Euclidean length, within 1% and one unit.
    pub fn get_length(self) -> i32 {
        let (x, y) = (self.x().abs(), self.y().abs());
        // One Newton step from an octagonal estimate: `isqrt` would link a lookup table.
        let estimate = x.max(y) + x.min(y) / 3;
        (estimate + self.get_length_squared() / estimate.max(1)) / 2
    }

    /// This vector times `numerator / denominator`. A `denominator` below 1 counts as 1.
    pub fn scale_by(self, numerator: i32, denominator: i32) -> Self {
        let denominator = denominator.max(1);
        Self::new(self.x() * numerator / denominator, self.y() * numerator / denominator)
    }

    /// The vector with this direction and the given `length`. Zero stays zero.
    pub fn with_length(self, length: i32) -> Self {
        self.scale_by(length, self.get_length())
    }

    /// This vector rotated clockwise by `angle`. Its length is preserved within 7%.
    pub fn rotate_by(self, angle: i32) -> Self {
        self.scale_by(get_sine(angle + TURN / 4), SINE_AMPLITUDE)
            + self.get_perpendicular().scale_by(get_sine(angle), SINE_AMPLITUDE)
    }

    /// This vector rotated clockwise by exactly a quarter turn.
    pub fn get_perpendicular(self) -> Self {
        Self::new(-self.y(), self.x())
    }
}

/// Approximates the sine of `angle` with two parabolas.
pub fn get_sine(angle: i32) -> i32 {
    let angle = i32::from(angle as i8);
    angle * (TURN / 2 - angle.abs()) / 4
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        // The tile map wraps, and the minimap samples past its edge.
        Self(self.0.wrapping_add(other.0))
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * factor)
    }
}

impl core::fmt::Debug for Point {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        (self.x(), self.y()).fmt(formatter)
    }
}
