//! A pointer in a menu acts only where the screen says that it will.

use crate::driver::{Device, InputDriver, to_pointer_position};
use crate::screens::reach_screen;
use thirteen_below::input::PointerPhase::{Down, Move, Up};
use thirteen_below::input::{DEAD_ZONE, MAX_TAP_TICKS};
use thirteen_below::point::Point;
use thirteen_below::sim::{ROW_HEIGHT, Screen};

const LISTS: [Screen; 5] =
    [Screen::Cards, Screen::Bands, Screen::Pause, Screen::Shop, Screen::Codex];

/// On `screen`, past its input guard, with gold to spend.
fn open_list(device: Device, screen: Screen) -> InputDriver {
    let mut driver = reach_screen(device, screen);
    driver.console.game.progress.save.banked_gold = 1000;
    driver.run_ticks(60);
    driver
}

fn get_row_position(driver: &InputDriver, row_index: i32) -> Point {
    let y = driver.console.game.menu.get_row_top(row_index) + ROW_HEIGHT / 2;
    to_pointer_position(Point::new(50, y))
}

/// Presses at the first of `positions`, and releases at the last. Returns whether a row was selected.
fn is_selected_by(driver: &mut InputDriver, positions: &[Point], hold_ticks: i32) -> bool {
    let get_state =
        |driver: &InputDriver| (driver.console.game.screen, driver.console.game.progress.save);
    let before = get_state(driver);
    driver.send_pointer(positions[0], Down);
    positions.iter().for_each(|&position| driver.send_pointer(position, Move));
    driver.run_ticks(hold_ticks);
    driver.send_pointer(positions[positions.len() - 1], Up);
    driver.run_ticks(2);
    get_state(driver) != before
}

#[test]
fn short_touch_selects_and_a_rest_or_a_drag_does_not() {
    for screen in LISTS {
        let mut driver = open_list(Device::Touch, screen);
        let row = get_row_position(&driver, 1);
        let [near, far] = [DEAD_ZONE - 2, 4 * DEAD_ZONE].map(|x| row + Point::new(x, 0));
        let found = [
            is_selected_by(&mut driver, &[row], MAX_TAP_TICKS + 1),
            is_selected_by(&mut driver, &[row, far, row], 2),
            is_selected_by(&mut driver, &[row, near], 2),
        ];
        assert_eq!(found, [false, false, true], "a rest, a drag and a tap on {screen:?}");
    }
}

#[test]
fn tap_outside_the_picture_does_nothing_before_or_after_a_drag() {
    for screen in LISTS {
        for pixel in [Point::new(-40, 130), Point::new(200, 130), Point::new(80, 260)] {
            let mut driver = open_list(Device::Touch, screen);
            let start = to_pointer_position(pixel);
            for positions in [&[start][..], &[start, start + Point::new(0, 90)], &[start]] {
                let is_selected = is_selected_by(&mut driver, positions, 4);
                // The codex has nothing to select, and its rows continue below the picture.
                let may_close = screen == Screen::Codex && pixel.x() == 80;
                assert!(!is_selected || may_close, "expected no effect at {pixel:?} on {screen:?}");
            }
        }
    }
}

#[test]
fn hovering_highlights_the_row_under_the_mouse() {
    for screen in [Screen::Cards, Screen::Bands, Screen::Pause, Screen::Shop] {
        let mut driver = open_list(Device::Mouse, screen);
        for row_index in [2, 0, 1] {
            driver.send_pointer(get_row_position(&driver, row_index), Up);
            driver.run_ticks(10);
            let game = &driver.console.game;
            assert_eq!((game.screen, game.menu.cursor), (screen, row_index), "the highlighted row");
        }
    }
}
