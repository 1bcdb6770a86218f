//! Merges all connected gamepads into one.

cfg_select! {
    any(feature = "gamepad", not(target_os = "linux")) => {
        mod gilrs;
        use self::gilrs::open_events;
    }
    _ => { use std::iter::empty as open_events; }
}

use thirteen_below::input::{Controls, button};
use thirteen_below::point::Point;

#[derive(Clone, Copy)]
struct DeviceState {
    /// False for a wheel, pedals or a joystick, whose axes need not rest at the center.
    is_gamepad: bool,
    buttons: i32,
    stick: Point,
}

pub struct Gamepads {
    /// The state of every device after each event. It returns None while no event is queued.
    events: Box<dyn Iterator<Item = Vec<DeviceState>>>,
    devices: Vec<DeviceState>,
    /// Buttons that have been held since the window was unfocused.
    ignored_buttons: i32,
}

impl Gamepads {
    pub fn open() -> Self {
        Self { events: Box::new(open_events()), devices: Vec::new(), ignored_buttons: 0 }
    }

    pub fn poll(&mut self, controls: &mut Controls, is_focused: bool) {
        // The state is applied after every event, or a press within one frame would be lost.
        while let Some(devices) = self.events.next() {
            self.devices = devices;
            self.apply_to(controls, is_focused);
        }
        // The focus can change without a gamepad event.
        self.apply_to(controls, is_focused);
    }

    fn apply_to(&mut self, controls: &mut Controls, is_focused: bool) {
        let (mut buttons, mut stick) = (0, Point::ZERO);
        for gamepad in self.devices.iter().filter(|device| device.is_gamepad) {
            buttons |= gamepad.buttons;
            stick += gamepad.stick;
        }
        self.ignored_buttons = if is_focused { self.ignored_buttons & buttons } else { buttons };
        controls.set_buttons(button::PAD, buttons & !self.ignored_buttons);
        controls.stick = if is_focused { stick } else { Point::ZERO };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use thirteen_below::input::{Button, MAX_DEFLECTION};

    const RIGHT: Point = Point::new(MAX_DEFLECTION, 0);
    const GAMEPAD: DeviceState =
        DeviceState { is_gamepad: true, buttons: button::PAD_SOUTH, stick: RIGHT };

    fn connect_device(device: DeviceState) -> Gamepads {
        Gamepads { events: Box::new(std::iter::empty()), devices: vec![device], ignored_buttons: 0 }
    }

    fn sample_input(state: &mut Gamepads, is_focused: bool) -> (Button, Point) {
        let mut controls: Controls = bytemuck::zeroed();
        state.apply_to(&mut controls, is_focused);
        let input = controls.take_input(&bytemuck::zeroed_box());
        (input.button, input.steer)
    }

    #[test]
    fn only_gamepads_produce_input() {
        let stick = Point::new(-MAX_DEFLECTION, -MAX_DEFLECTION);
        let pedals = DeviceState { is_gamepad: false, buttons: button::PAD_START, stick };
        let mut state = connect_device(pedals);
        assert_eq!(sample_input(&mut state, true), (Button::None, Point::ZERO), "pedals alone");
        state.devices.push(GAMEPAD);
        assert_eq!(sample_input(&mut state, true), (Button::Confirm, RIGHT), "with a gamepad");
    }

    #[test]
    fn button_pressed_while_unfocused_is_ignored_until_released() {
        let mut state = connect_device(GAMEPAD);
        assert_eq!(sample_input(&mut state, false), (Button::None, Point::ZERO), "unfocused");
        assert_eq!(sample_input(&mut state, true), (Button::None, RIGHT), "after the focus gain");
        state.devices[0].buttons = 0;
        sample_input(&mut state, true);
        state.devices[0] = GAMEPAD;
        assert_eq!(sample_input(&mut state, true), (Button::Confirm, RIGHT), "a new press");
    }
}
