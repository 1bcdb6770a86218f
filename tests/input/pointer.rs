//! Steering and dashing with a mouse or with thumbs.

use crate::controls::RIGHT;
use crate::driver::{Device, InputDriver, to_pointer_position};
use thirteen_below::input::PointerPhase::{Down, Move, Up};
use thirteen_below::input::{
    MAX_DEFLECTION, RELEASE_GRACE_TICKS, RETOUCH_DISTANCE, RETOUCH_TICKS, button,
};
use thirteen_below::point::Point;
use thirteen_below::render::PAUSE_BUTTON_CENTER;
use thirteen_below::sim::{DASH_TICKS, Screen};

/// Ticks in a beat at camp.
const BEAT_TICKS: i32 = 40;

/// At camp, with a pointer that has steered right for `tick_count` ticks.
fn start_steering(device: Device, tick_count: i32) -> InputDriver {
    let mut driver = InputDriver::new_at_camp(device);
    driver.console.game.floor.entities.clear();
    driver.send_pointer(Point::ZERO, Down);
    driver.send_pointer(RIGHT, Move);
    driver.run_ticks(tick_count);
    driver
}

#[test]
fn long_drag_reverses_with_a_short_movement() {
    let mut driver = InputDriver::new_at_camp(Device::Touch);
    for (position, phase) in [(Point::ZERO, Down), (RIGHT * 6, Move), (RIGHT * 4, Move)] {
        driver.send_pointer(position, phase);
    }
    assert_eq!(driver.run_ticks(1).steer, RIGHT * -1, "the steering after a short reversal");
}

#[test]
fn retouch_dashes_only_on_the_beat_and_otherwise_steers_from_a_fresh_center() {
    for device in [Device::Touch, Device::Mouse] {
        let mut dash_count = 0;
        for tick_count in 1..=BEAT_TICKS {
            let mut driver = start_steering(device, tick_count);
            driver.send_pointer(RIGHT, Up);
            let steer = driver.run_ticks(RELEASE_GRACE_TICKS).steer;
            assert_eq!(steer, RIGHT, "the steering just after a release of {device:?}");
            driver.send_pointer(RIGHT, Down);
            let input = driver.run_ticks(1);
            let is_dash = driver.console.game.floor.hero.dash_ticks == DASH_TICKS;
            let steer = if is_dash || device == Device::Mouse { RIGHT } else { Point::ZERO };
            let message = format!("{device:?} after {tick_count} ticks");
            assert_eq!((input.action_mask != 0, input.steer), (is_dash, steer), "{message}");
            dash_count += i32::from(is_dash);
        }
        assert!((11..=12).contains(&dash_count), "expected a window of 12 ticks, got {dash_count}");
    }
}

#[test]
fn ordinary_steering_never_presses_dash() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut driver = start_steering(Device::Touch, 1);
    let mut position = RIGHT;
    for stroke in 0..400 {
        driver.send_pointer(position, Up);
        // The thumb returns at once to another spot, or to any spot after a rest.
        let is_quick = stroke % 4 != 0;
        driver.run_ticks(if is_quick { random.i32(1..15) } else { RETOUCH_TICKS });
        let distance = if is_quick { random.i32(RETOUCH_DISTANCE + 8..100) } else { 0 };
        position += (Point::new(1, 400) - position).with_length(distance);
        driver.send_pointer(position, Down);
        let input = driver.run_ticks(1);
        assert_eq!((input.action_mask, input.steer), (0, Point::ZERO), "stroke {stroke}");
        let step = Point::new(MAX_DEFLECTION / 8, 0).rotate_by(random.i32(0..256));
        for _ in 0..random.i32(3..20) {
            position += step;
            driver.send_pointer(position, Move);
            assert_eq!(driver.run_ticks(1).action_mask, 0, "the actions in stroke {stroke}");
        }
    }
}

#[test]
fn second_thumb_and_right_button_press_dash_while_steering_continues() {
    for tick_count in 1..=BEAT_TICKS {
        let mut touch = start_steering(Device::Touch, tick_count);
        touch.send_finger(1, Point::new(-300, 400), Down);
        touch.send_finger(1, Point::new(-300, 400), Up);
        let mut mouse = start_steering(Device::Mouse, tick_count);
        mouse.console.controls.set_buttons(button::MOUSE_RIGHT, button::MOUSE_RIGHT);
        for mut driver in [touch, mouse] {
            let found = (driver.run_ticks(1).action_mask != 0, driver.run_ticks(30).steer);
            assert_eq!(found, (true, RIGHT), "{:?} after {tick_count} ticks", driver.device);
        }
    }
}

#[test]
fn pause_button_acts_on_any_press_and_its_release_does_nothing() {
    let button_position = to_pointer_position(PAUSE_BUTTON_CENTER);
    for (is_lifted, hold_ticks) in [(true, 2), (false, 2), (true, 24), (false, 100)] {
        let mut driver = start_steering(Device::Touch, 10);
        if is_lifted {
            driver.send_pointer(RIGHT, Up);
            driver.run_ticks(12);
        }
        driver.send_finger(1, button_position, Down);
        driver.run_ticks(hold_ticks);
        driver.send_finger(1, button_position, Up);
        driver.run_ticks(2);
        let screen = driver.console.game.screen;
        assert_eq!(screen, Screen::Pause, "lifted: {is_lifted}, held for {hold_ticks} ticks");
    }
}

#[test]
fn short_step_upward_with_the_mouse_does_not_pause() {
    let mut driver = InputDriver::new_at_camp(Device::Mouse);
    for phase in [Down, Up] {
        driver.send_pointer(to_pointer_position(Point::new(80, 10)), phase);
        driver.run_ticks(5);
    }
    assert_eq!(driver.console.game.screen, Screen::Play, "the screen after a click at the top");
}

#[test]
fn click_that_closes_a_menu_neither_steers_nor_starts_a_dash() {
    let mut driver = InputDriver::new(Device::Mouse);
    driver.select_row(0);
    assert_eq!(driver.run_ticks(1).steer, Point::ZERO, "the steering after the click");
    driver.send_pointer(RIGHT, Down);
    assert_eq!(driver.run_ticks(1).action_mask, 0, "the actions of the next press");
}
