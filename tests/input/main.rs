//! What both shells share: the clock, the controls, and every screen with every device.

mod clock;
mod controls;
mod driver;
mod pointer;
mod screens;
mod taps;
