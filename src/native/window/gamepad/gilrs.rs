//! Reads game controllers through gilrs.

use super::DeviceState;
use crate::report_error;
use gilrs::{Axis, Button, Gamepad, Gilrs, MappingSource};
use std::iter;
use thirteen_below::input::{MAX_DEFLECTION, button};
use thirteen_below::point::Point;

const BUTTON_MASKS: [(Button, i32); 6] = [
    (Button::South, button::PAD_SOUTH),
    (Button::Start, button::PAD_START),
    (Button::DPadUp, button::PAD_UP),
    (Button::DPadDown, button::PAD_DOWN),
    (Button::DPadLeft, button::PAD_LEFT),
    (Button::DPadRight, button::PAD_RIGHT),
];

/// Each item processes one event, and is the state of every device after it.
pub fn open_events() -> impl Iterator<Item = Vec<DeviceState>> {
    let mut gilrs = Gilrs::new()
        .map_err(|error| report_error(format!("playing without gamepads: {error}")))
        .ok();
    iter::from_fn(move || {
        let gilrs = gilrs.as_mut()?;
        gilrs.next_event()?;
        Some(gilrs.gamepads().map(|(_, device)| read_state(&device)).collect())
    })
}

fn read_state(device: &Gamepad) -> DeviceState {
    let read_axis = |axis| (device.value(axis) * MAX_DEFLECTION as f32) as i32;
    let pressed = BUTTON_MASKS.iter().filter(|(button, _)| device.is_pressed(*button));
    DeviceState {
        is_gamepad: has_gamepad_layout(device),
        buttons: pressed.map(|(_, mask)| mask).sum(),
        // gilrs's y axis points up.
        stick: Point::new(read_axis(Axis::LeftStickX), -read_axis(Axis::LeftStickY)),
    }
}

/// gilrs also lists wheels, pedals and joysticks, with guessed mappings.
fn has_gamepad_layout(device: &Gamepad) -> bool {
    // Linux drivers report the south button only for gamepads. On Windows, the devices that the
    // system itself classifies as gamepads have a nil UUID.
    device.mapping_source() == MappingSource::SdlMappings
        || cfg!(target_os = "linux") && device.button_code(Button::South).is_some()
        || cfg!(windows) && device.uuid() == [0; 16]
}
