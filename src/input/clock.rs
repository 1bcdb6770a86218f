//! Converts display frames at any rate to 60 ticks per second.

use bytemuck::Zeroable;

pub const TICKS_PER_SECOND: u32 = 60;
/// The most ticks that one frame catches up. The rest of a longer stall is dropped.
pub const MAX_TICKS_PER_FRAME: u32 = 5;

/// Time is counted in thousandths of a tick, so that a millisecond is a whole number of units.
const TICK: u32 = 1000;
/// The extra half tick keeps a 60 Hz display's jitter away from the boundary between two ticks.
const MAX_BACKLOG: u32 = MAX_TICKS_PER_FRAME * TICK + TICK / 2;

#[derive(Clone, Copy, Zeroable)]
pub struct Clock {
    /// The time up to which ticks have been taken. It wraps, and only differences are used.
    simulated_time: u32,
}

impl Clock {
    /// Consumes one tick if one is due at `now`, which is in milliseconds from any epoch.
    pub fn take_tick(&mut self, now: u32) -> bool {
        let backlog = self.get_backlog(now);
        if backlog >= TICK {
            self.simulated_time = now.wrapping_mul(TICKS_PER_SECOND).wrapping_sub(backlog - TICK);
        }
        backlog >= TICK
    }

    /// Milliseconds from `now` until a tick is due.
    pub fn get_time_to_next_tick(&self, now: u32) -> u32 {
        TICK.saturating_sub(self.get_backlog(now)).div_ceil(TICKS_PER_SECOND)
    }

    fn get_backlog(&self, now: u32) -> u32 {
        now.wrapping_mul(TICKS_PER_SECOND).wrapping_sub(self.simulated_time).min(MAX_BACKLOG)
    }
}
