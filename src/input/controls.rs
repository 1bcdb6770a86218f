//! Combines keys, a gamepad and a pointer into one [`Input`] per tick.

use super::{Pointer, PointerEvent, PointerPhase};
use crate::point::Point;
use crate::sim::{Button, Game, Input, MAX_DEFLECTION};
use bytemuck::Zeroable;

/// Each physical button as one bit of a word. Every "up" is followed by down, left and right.
pub mod button {
    /// The keyboard's buttons, in the order of `KEYS` in `shell.js`.
    pub const W: i32 = 1 << 0;
    pub const S: i32 = 1 << 1;
    pub const A: i32 = 1 << 2;
    pub const D: i32 = 1 << 3;
    pub const ARROW_UP: i32 = 1 << 4;
    pub const ARROW_DOWN: i32 = 1 << 5;
    pub const ARROW_LEFT: i32 = 1 << 6;
    pub const ARROW_RIGHT: i32 = 1 << 7;
    pub const SPACE: i32 = 1 << 8;
    pub const ENTER: i32 = 1 << 9;
    pub const ESCAPE: i32 = 1 << 10;
    pub const P: i32 = 1 << 11;
    pub const NUMPAD_ENTER: i32 = 1 << 12;
    pub const MOUSE_RIGHT: i32 = 1 << 13;

    /// The gamepad's buttons follow, numbered as in the W3C standard layout.
    pub const PAD_SOUTH: i32 = 1 << 14;
    pub const PAD_START: i32 = PAD_SOUTH << 9;
    pub const PAD_UP: i32 = PAD_SOUTH << 12;
    pub const PAD_DOWN: i32 = PAD_SOUTH << 13;
    pub const PAD_LEFT: i32 = PAD_SOUTH << 14;
    pub const PAD_RIGHT: i32 = PAD_SOUTH << 15;
    /// The mask of all gamepad buttons.
    pub const PAD: i32 = -PAD_SOUTH;

    pub(super) const PARTNER_DASH: i32 = ENTER | NUMPAD_ENTER | PAD_SOUTH;
    pub(super) const CONFIRM: i32 = SPACE | MOUSE_RIGHT | PARTNER_DASH;
    pub(super) const PAUSE: i32 = ESCAPE | P | PAD_START;
}

/// A stick or a drag shorter than this is at rest.
pub const DEAD_ZONE: i32 = MAX_DEFLECTION / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(i32)]
pub enum Device {
    Keyboard = 0,
    Touch,
    Mouse,
    Gamepad,
}

#[derive(Clone, Copy, Zeroable)]
pub struct Controls {
    /// The device that was last pressed or pushed.
    pub device: Device,
    held_buttons: i32,
    /// Buttons held at any time since the last tick, so that no press is too short to register.
    latched_buttons: i32,
    /// The gamepad's stick, with length [`MAX_DEFLECTION`] at full deflection.
    pub stick: Point,
    pub pointer: Pointer,
    /// What has accumulated for the next tick. The shell sets its `latency_ticks`, which persists.
    pub pending_input: Input,
}

impl Controls {
    /// Sets the buttons in `mask` to the state in `pressed`.
    pub fn set_buttons(&mut self, mask: i32, pressed: i32) {
        let (newly_pressed, input) = (pressed & !self.held_buttons, &mut self.pending_input);
        if newly_pressed & button::CONFIRM != 0 {
            input.button = Button::Confirm;
            input.action_mask |= if newly_pressed & button::PARTNER_DASH == 0 {
                Input::HERO_DASH_BIT
            } else {
                Input::PARTNER_DASH_BIT
            };
        }
        if newly_pressed & button::PAUSE != 0 {
            input.button = Button::Pause;
        }
        if newly_pressed & !button::MOUSE_RIGHT != 0 {
            self.device =
                if newly_pressed < button::PAD_SOUTH { Device::Keyboard } else { Device::Gamepad };
        }
        self.held_buttons = self.held_buttons & !mask | pressed;
        self.latched_buttons |= pressed;
    }

    pub fn handle_pointer_event(&mut self, event: PointerEvent, game: &Game) {
        if event.phase == PointerPhase::Down {
            self.device = if event.is_mouse { Device::Mouse } else { Device::Touch };
        }
        self.pointer.handle_event(event, game, &mut self.pending_input);
    }

    /// Releases everything and requests a pause. After a loss of focus no release is reported.
    pub fn release_inputs(&mut self) {
        self.held_buttons = 0;
        self.pointer.release();
        self.pending_input.button = Button::Suspend;
    }

    /// The input for the next tick of `game`. In a duet, the arrows, Enter and the gamepad control
    /// the second hero.
    pub fn take_input(&mut self, game: &Game) -> Input {
        let mut input = self.pending_input;
        self.pending_input = Input { latency_ticks: input.latency_ticks, ..Input::zeroed() };
        input.latency_ticks += game.progress.save.get_beat_delay_ticks();
        if self.stick.get_length() >= DEAD_ZONE {
            self.device = Device::Gamepad;
        }
        let pointer_steering = self.pointer.take_steering(game, &mut input);
        input.steer += self.get_steering(button::W, pointer_steering);
        input.partner_steer += self.get_steering(button::ARROW_UP | button::PAD_UP, self.stick);
        if game.progress.save.duet_enabled == 0 {
            // The simulation clamps the sum if both devices point the same way.
            input.steer += core::mem::take(&mut input.partner_steer);
            input.action_mask = i32::from(input.action_mask != 0) * Input::HERO_DASH_BIT;
        }
        self.latched_buttons = self.held_buttons;
        input
    }

    /// The direction of the four buttons that start at `up_mask`, or else `stick`.
    fn get_steering(&self, up_mask: i32, stick: Point) -> Point {
        let get_axis = |shift: i32| i32::from(self.latched_buttons & up_mask << shift != 0);
        let direction = Point::new(get_axis(3) - get_axis(2), get_axis(1) - get_axis(0));
        if direction != Point::ZERO {
            direction * MAX_DEFLECTION
        } else if stick.get_length() < DEAD_ZONE {
            Point::ZERO
        } else {
            stick
        }
    }
}
