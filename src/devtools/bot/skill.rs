//! The limits of the bot's perception.

use super::observation::MAX_THREATS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill {
    /// The minimum delay from seeing a threat to the input that it causes.
    pub(super) reaction_ticks: usize,
    /// The number of threats that it watches, nearest first.
    pub threat_count: usize,
    /// Ticks without a press before each press in a menu.
    pub(super) reading_ticks: i32,
}

impl Skill {
    /// Reacts in 200 ms, and reads a menu in a second and a half.
    pub const PRACTICED: Self =
        Self { reaction_ticks: 12, threat_count: MAX_THREATS, reading_ticks: 90 };
    /// Reacts in 400 ms, and reads a menu in four seconds.
    pub const NOVICE: Self = Self { reaction_ticks: 24, threat_count: 3, reading_ticks: 240 };
}
