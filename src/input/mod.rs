//! Converts device events to one [`Input`] per tick, and display frames to ticks.

mod clock;
mod controls;
mod pointer;

pub use crate::sim::{Button, Input, MAX_DEFLECTION};
pub use clock::{Clock, MAX_TICKS_PER_FRAME, TICKS_PER_SECOND};
pub use controls::{Controls, DEAD_ZONE, Device, button};
pub use pointer::{
    MAX_TAP_TICKS, POINTER_PIXEL, Pointer, PointerEvent, PointerPhase, RELEASE_GRACE_TICKS,
    RETOUCH_DISTANCE, RETOUCH_TICKS, SCROLL_STEP,
};
