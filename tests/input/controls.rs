use crate::driver::{DEVICES, Device, InputDriver};
use thirteen_below::input::{Button, DEAD_ZONE, MAX_DEFLECTION, PointerPhase, button};
use thirteen_below::point::Point;
use thirteen_below::sim::Kind;

pub const RIGHT: Point = Point::new(MAX_DEFLECTION, 0);

pub fn take_steering_and_button(driver: &mut InputDriver) -> (Point, Button) {
    let input = driver.run_ticks(1);
    (input.steer, input.button)
}

#[test]
fn press_between_two_ticks_counts_once() {
    let mut driver = InputDriver::new_at_camp(Device::Keyboard);
    for key in [button::D, button::ENTER] {
        driver.console.controls.set_buttons(key, key);
        driver.console.controls.set_buttons(key, 0);
    }
    assert_eq!(
        take_steering_and_button(&mut driver),
        (RIGHT, Button::Confirm),
        "the first tick's input"
    );
    assert_eq!(
        take_steering_and_button(&mut driver),
        (Point::ZERO, Button::None),
        "the second tick's input"
    );
}

#[test]
fn auto_repeat_is_one_press() {
    let mut driver = InputDriver::new_at_camp(Device::Keyboard);
    for expected in [Button::Pause, Button::None, Button::None] {
        driver.console.controls.set_buttons(button::ESCAPE, button::ESCAPE);
        assert_eq!(driver.run_ticks(1).button, expected, "the button of a repeat");
    }
}

#[test]
fn idle_gamepad_releases_no_key_and_its_drift_is_ignored() {
    let mut driver = InputDriver::new_at_camp(Device::Gamepad);
    driver.console.controls.stick = Point::new(-DEAD_ZONE / 2, DEAD_ZONE / 2);
    assert_eq!(driver.run_ticks(1).steer, Point::ZERO, "the steering under drift");
    driver.console.controls.set_buttons(button::D, button::D);
    for _ in 0..2 {
        driver.console.controls.set_buttons(button::PAD, 0);
        assert_eq!(driver.run_ticks(1).steer, RIGHT, "the steering of a held key");
    }
}

#[test]
fn loss_of_focus_releases_keys_and_the_pointer() {
    let mut driver = InputDriver::new_at_camp(Device::Mouse);
    driver.console.controls.set_buttons(button::W, button::W);
    driver.send_pointer(RIGHT, PointerPhase::Down);
    driver.console.controls.release_inputs();
    assert_eq!(driver.run_ticks(1).button, Button::Suspend, "the button on losing focus");
    driver.run_ticks(60);
    driver.send_pointer(RIGHT, PointerPhase::Up);
    assert_eq!(
        take_steering_and_button(&mut driver),
        (Point::ZERO, Button::None),
        "the input after the release"
    );
}

#[test]
fn each_dash_button_belongs_to_one_hero_and_lasts_one_tick() {
    let partner_buttons = [button::ENTER, button::NUMPAD_ENTER, button::PAD_SOUTH];
    for duet_enabled in [0, 1] {
        let mut driver = InputDriver::new_at_camp(Device::Keyboard);
        driver.console.game.progress.save.duet_enabled = duet_enabled;
        let partner_cases = partner_buttons.map(|mask| (mask, 1 << duet_enabled));
        for (mask, expected) in partner_cases.into_iter().chain([(button::SPACE, 1)]) {
            driver.console.controls.set_buttons(mask, mask);
            let actual = [driver.run_ticks(1).action_mask, driver.run_ticks(1).action_mask];
            assert_eq!(actual, [expected, 0], "button {mask:#x}, duet {duet_enabled}");
        }
    }
}

#[test]
fn latency_is_part_of_every_input() {
    let mut driver = InputDriver::new_at_camp(Device::Keyboard);
    driver.console.controls.pending_input.latency_ticks = 7;
    assert_eq!(driver.run_ticks(3).latency_ticks, 7, "the latency");
}

#[test]
fn device_that_dismissed_the_title_is_the_one_in_use() {
    for device in DEVICES {
        let mut driver = InputDriver::new(device);
        driver.console.controls.device =
            DEVICES.into_iter().find(|&other| other != device).unwrap();
        driver.select_row(0);
        assert_eq!(driver.console.controls.device, device, "the device that the hints speak of");
    }
}

#[test]
fn beat_delay_adds_to_the_latency_of_each_input() {
    let mut driver = InputDriver::new_at_camp(Device::Keyboard);
    driver.console.controls.pending_input.latency_ticks = 7;
    driver.console.game.progress.save.cycle_setting(Kind::Delay);
    assert_eq!(driver.run_ticks(3).latency_ticks, 10, "7 ticks and one step of 50 ms");
}
