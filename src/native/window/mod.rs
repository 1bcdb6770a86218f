//! Opens the window and runs its event loop.

mod display;
mod events;
mod gamepad;
mod keyboard;
mod pacing;
mod platform;
mod viewport;

use crate::driver::Driver;
use crate::report_error;
use crate::save::SaveStore;
use display::Display;
use events::Window;
use miniquad::conf::{Conf, Platform};
use platform::Fullscreen;
use std::{panic, process};
use thirteen_below::console::Console;
use thirteen_below::render::SIZE;

const INITIAL_SIDE: i32 = 4 * SIZE;

/// Runs until the window is closed. Exits the process with status 1 if it cannot be opened.
pub fn run_event_loop(
    console: Box<Console>,
    driver: Box<dyn Driver>,
    save_store: Option<SaveStore>,
    fullscreen: bool,
) {
    let conf = Conf {
        window_title: "Thirteen Below".into(),
        window_width: INITIAL_SIDE,
        window_height: INITIAL_SIDE,
        high_dpi: true,
        fullscreen,
        icon: None,
        platform: Platform { linux_wm_class: "thirteen-below", ..Platform::default() },
        ..Conf::default()
    };
    // miniquad reports a missing display, library or OpenGL driver only by panicking.
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(|info| {
        let cause = info.payload_as_str().unwrap_or_default().replace('\n', " ");
        report_error(format!("cannot open a window; it needs a display with OpenGL: {cause}"));
        process::exit(1);
    }));
    miniquad::start(conf, move || {
        let display = Display::new().expect("the plain shader compiles");
        panic::set_hook(default_hook);
        platform::disable_input_method();
        let fullscreen = Fullscreen::new(fullscreen, INITIAL_SIDE as u32);
        Box::new(Window::new(console, driver, save_store, display, fullscreen))
    });
}
