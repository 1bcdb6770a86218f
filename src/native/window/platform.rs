//! Workarounds for miniquad 0.4's behavior on single platforms.

use miniquad::window;

/// On Windows miniquad misses the first activation, which precedes the event handler.
pub const STARTS_FOCUSED: bool = cfg!(windows);

/// On Windows miniquad forces the input method editor open, which then consumes WASD.
pub fn disable_input_method() {
    window::set_ime_enabled(false);
}

/// On Windows miniquad does not capture a held mouse, and would miss a release outside the window.
pub fn set_mouse_capture(is_captured: bool) {
    if cfg!(windows) {
        window::set_cursor_grab(is_captured);
    }
}

/// Returns whether the window has the focus, or None where miniquad's events are reliable. On
/// macOS it reports each move of the window as a loss of focus, and no gain follows.
pub fn query_focus() -> Option<bool> {
    cfg_select! {
        target_os = "macos" => {
            let main_thread = objc2::MainThreadMarker::new()?;
            let application = objc2_app_kit::NSApplication::sharedApplication(main_thread);
            Some(application.keyWindow().is_some())
        }
        _ => { None }
    }
}

/// On Windows miniquad leaves fullscreen at the screen's size, so this restores the geometry.
pub struct Fullscreen {
    is_enabled: bool,
    windowed_size: (u32, u32),
    windowed_position: (u32, u32),
}

impl Fullscreen {
    pub fn new(is_enabled: bool, windowed_side: u32) -> Self {
        Self {
            is_enabled,
            windowed_size: (windowed_side, windowed_side),
            windowed_position: (0, 0),
        }
    }

    pub fn toggle(&mut self) {
        self.is_enabled ^= true;
        window::set_fullscreen(self.is_enabled);
        // Requests are queued, so the geometry is still the one from before the toggle.
        #[cfg(windows)]
        if self.is_enabled {
            let (width, height) = window::screen_size();
            self.windowed_size = (width as u32, height as u32);
            self.windowed_position = window::get_window_position();
        }
        if cfg!(windows) && !self.is_enabled {
            window::set_window_size(self.windowed_size.0, self.windowed_size.1);
            window::set_window_position(self.windowed_position.0, self.windowed_position.1);
        }
    }
}
