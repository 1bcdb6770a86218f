//! The record that a player, a replay or the bot passes to the simulation on each tick.

use crate::point::Point;
use bytemuck::Zeroable;

/// The length of [`Input::steer`] at full deflection. The simulation clamps longer vectors.
pub const MAX_DEFLECTION: i32 = 64;

/// A press, reported on exactly one tick however long it is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
#[repr(i32)]
pub enum Button {
    #[default]
    None = 0,
    /// Dismisses the title or an ending, or selects the row under a menu's cursor.
    Confirm,
    /// A short click or touch outside play, at [`Input::tap_y`].
    Tap,
    /// Pauses, or closes a dismissible menu.
    Pause,
    /// The window lost focus: pauses, and never resumes.
    Suspend,
}

/// The player's input during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct Input {
    /// The hero's walking direction. In a menu, its vertical component moves the cursor.
    pub steer: Point,
    /// The same for the second hero of a duet.
    pub partner_steer: Point,
    pub button: Button,
    /// The pixel row of a tap. Beside the picture it is negative.
    pub tap_y: i32,
    /// The actions that begin on this tick, such as [`Self::HERO_DASH_BIT`].
    pub action_mask: i32,
    /// Ticks from the tick that emits a note until the player hears it. It shifts the dash window.
    pub latency_ticks: i32,
}

impl Input {
    pub const HERO_DASH_BIT: i32 = 1 << 0;
    pub const PARTNER_DASH_BIT: i32 = 1 << 1;
    /// Makes the partner a companion, when a network game's guest leaves. The entry ignores it.
    pub const RELEASE_PARTNER_BIT: i32 = 1 << 2;
}
