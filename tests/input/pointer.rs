use crate::controls::{RIGHT, take_steering_and_button};
use crate::driver::{Device, InputDriver};
use thirteen_below::input::PointerPhase::{Down, Move, Up};
use thirteen_below::input::{Button, DEAD_ZONE, GESTURE_TICKS, POINTER_PIXEL, RELEASE_GRACE_TICKS};
use thirteen_below::point::Point;

#[test]
fn touch_within_the_dead_zone_is_a_tap() {
    let mut driver = InputDriver::new_at_camp(Device::Touch);
    let start = Point::new(-30, 20) * POINTER_PIXEL;
    let end = start + Point::new(DEAD_ZONE - 2, 0);
    driver.send_pointer(start, Down);
    driver.send_pointer(end, Move);
    assert_eq!(take_steering_and_button(&mut driver), (Point::ZERO, Button::None));
    driver.send_pointer(end, Up);
    let input = driver.run_ticks(1);
    assert_eq!((input.button, input.tap_y), (Button::Tap, 100));
}

#[test]
fn drag_that_returns_to_its_start_is_not_a_tap() {
    let mut driver = InputDriver::new_at_camp(Device::Touch);
    for (position, phase) in [(Point::ZERO, Down), (RIGHT, Move), (Point::ZERO, Up)] {
        driver.send_pointer(position, phase);
    }
    assert_eq!(take_steering_and_button(&mut driver), (Point::ZERO, Button::None));
}

#[test]
fn long_drag_reverses_with_a_short_movement() {
    let mut driver = InputDriver::new_at_camp(Device::Touch);
    for (position, phase) in [(Point::ZERO, Down), (RIGHT * 6, Move), (RIGHT * 4, Move)] {
        driver.send_pointer(position, phase);
    }
    assert_eq!(driver.run_ticks(1).steer, RIGHT * -1);
}

#[test]
fn press_is_a_dash_only_soon_after_a_release() {
    for device in [Device::Touch, Device::Mouse] {
        for release_ticks in 0..2 * GESTURE_TICKS {
            let mut driver = InputDriver::new_at_camp(device);
            driver.send_pointer(Point::ZERO, Down);
            driver.send_pointer(RIGHT, Move);
            assert_eq!(driver.run_ticks(1).action_mask, 0, "first press of {device:?}");
            driver.send_pointer(RIGHT, Up);
            for tick in 0..release_ticks {
                let expected = if tick < RELEASE_GRACE_TICKS { RIGHT } else { Point::ZERO };
                assert_eq!(driver.run_ticks(1).steer, expected, "{device:?}, tick {tick}");
            }
            driver.send_pointer(RIGHT, Down);
            let input = driver.run_ticks(1);
            let is_dash = release_ticks < GESTURE_TICKS;
            let steer = if is_dash || device == Device::Mouse { RIGHT } else { Point::ZERO };
            let message = format!("{device:?} after {release_ticks} ticks");
            assert_eq!((input.action_mask, input.steer), (is_dash.into(), steer), "{message}");
        }
    }
}

#[test]
fn click_that_closes_a_menu_neither_steers_nor_starts_a_dash() {
    let mut driver = InputDriver::new(Device::Mouse);
    driver.select_row(0);
    assert_eq!(driver.run_ticks(1).steer, Point::ZERO);
    driver.send_pointer(RIGHT, Down);
    assert_eq!(driver.run_ticks(1).action_mask, 0);
}
