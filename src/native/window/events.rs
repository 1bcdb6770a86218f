//! Passes the window's events to the console and the driver, and outputs each frame.

use super::display::Display;
use super::gamepad::Gamepads;
use super::keyboard::{KeyPress, Keyboard, get_button_mask};
use super::pacing::FramePacer;
use super::platform::{self, Fullscreen};
use super::viewport::Viewport;
use crate::audio::AudioOutput;
use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::interpolation::Interpolator;
use crate::overlay::Overlay;
use crate::report_error;
use crate::save::SaveStore;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{process, thread};
use thirteen_below::console::Console;
use thirteen_below::input::{PointerEvent, PointerPhase, SCROLL_STEP, TICKS_PER_SECOND, button};

/// The frame interval of an idle game. Input, a move or a resize restores the full rate.
const IDLE_INTERVAL_MS: u32 = 100;
/// A click within this many frames of a focus gain is the one that activated the window.
const ACTIVATION_FRAMES: u32 = 6;
/// The synth starts a note a tick after its exact time, and a press waits half a tick on average.
const SCHEDULING_LATENCY_MS: u32 = 25;

pub struct Window {
    console: Box<Console>,
    driver: Box<dyn Driver>,
    save_store: Option<SaveStore>,
    inspector: Inspector,
    interpolator: Interpolator,
    pacer: FramePacer,
    display: Display,
    audio_output: Arc<AudioOutput>,
    keyboard: Keyboard,
    gamepads: Gamepads,
    fullscreen: Fullscreen,
    start_time: Instant,
    is_mouse_pressed: bool,
    is_focused: bool,
    focused_frame_count: u32,
}

impl Window {
    pub fn new(
        console: Box<Console>,
        driver: Box<dyn Driver>,
        save_store: Option<SaveStore>,
        display: Display,
        fullscreen: Fullscreen,
    ) -> Self {
        Self {
            console,
            driver,
            save_store,
            inspector: Inspector::default(),
            interpolator: Interpolator::new(),
            pacer: FramePacer::default(),
            display,
            audio_output: AudioOutput::start(),
            keyboard: Keyboard::default(),
            gamepads: Gamepads::open(),
            fullscreen,
            start_time: Instant::now(),
            is_mouse_pressed: false,
            is_focused: platform::STARTS_FOCUSED,
            focused_frame_count: 0,
        }
    }

    /// The clock starts at one tick, so that the first frame has a picture.
    fn get_time_ms(&self) -> u32 {
        let tick_ms = 1000_u32.div_ceil(TICKS_PER_SECOND);
        (self.start_time.elapsed().as_millis() as u32).wrapping_add(tick_ms)
    }

    /// Limits the frame rate to the tick rate, except on a faster display with vertical sync.
    fn wait_for_next_frame(&mut self) {
        let delay_ms = if self.console.is_awake() {
            if let Some(delay) = self.pacer.begin_frame(self.start_time.elapsed()) {
                return thread::sleep(delay);
            }
            self.console.clock.get_time_to_next_tick(self.get_time_ms())
        } else {
            IDLE_INTERVAL_MS
        };
        thread::sleep(Duration::from_millis(delay_ms.into()));
    }

    /// Tells the game how late its notes are heard. Changes of less than a tick are ignored, so
    /// that the dash window does not jitter.
    fn update_input_latency(&mut self) {
        let latency_ms = self.audio_output.get_latency_ms() + SCHEDULING_LATENCY_MS;
        let measured_ticks = (latency_ms * TICKS_PER_SECOND) as f32 / 1000.;
        let latency_ticks = &mut self.console.controls.pending_input.latency_ticks;
        if (measured_ticks - *latency_ticks as f32).abs() >= 1. {
            *latency_ticks = measured_ticks.round() as i32;
        }
    }

    /// The elapsed fraction of the current tick, or 1 on a display that shows each tick once.
    fn get_tick_phase(&self, time_ms: u32) -> f32 {
        let remaining_ms = self.console.clock.get_time_to_next_tick(time_ms);
        let remaining_ticks = (remaining_ms * TICKS_PER_SECOND) as f32 / 1000.;
        if self.pacer.is_display_fast() { (1. - remaining_ticks).max(0.) } else { 1. }
    }

    fn render_frame(&mut self, time_ms: u32) {
        let progress = self.driver.get_slow_motion().get_progress(self.get_tick_phase(time_ms));
        let Console { game, canvas, .. } = &mut *self.console;
        let game = self.interpolator.interpolate_positions(game, progress);
        self.inspector.audio_latency_ms = self.audio_output.get_latency_ms();
        self.inspector.render_frame(game, canvas);
        let mut overlay = Overlay { canvas };
        self.driver.draw_overlay(game, &mut overlay);
        let save_status = self.save_store.as_ref().and_then(SaveStore::get_status);
        for (color, text) in self.driver.get_status().into_iter().chain(save_status) {
            overlay.draw_message(color, &text);
        }
        self.display.upload_frame(&canvas.rgba);
    }

    fn set_focus(&mut self, is_focused: bool) {
        if self.is_focused == is_focused {
            return;
        }
        (self.is_focused, self.focused_frame_count) = (is_focused, 0);
        if is_focused {
            self.pacer.restart_probe();
            if let Some(save_store) = &mut self.save_store {
                save_store.reload(&mut *self.driver, &mut self.console.game);
            }
            self.console.reset_idle_timer();
        } else {
            self.console.controls.release_inputs();
            self.is_mouse_pressed = false;
            platform::set_mouse_capture(false);
        }
    }

    fn set_pointer(&mut self, phase: PointerPhase, x: f32, y: f32) {
        let position = Viewport::fit_to_window().to_pointer_position(x, y);
        self.is_mouse_pressed = phase != PointerPhase::Up;
        self.console.handle_pointer_event(PointerEvent { id: 0, position, phase, is_mouse: true });
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        self.wait_for_next_frame();
        if let Some(is_focused) = platform::query_focus() {
            self.set_focus(is_focused);
        }
        self.focused_frame_count = self.focused_frame_count.saturating_add(self.is_focused.into());
        self.gamepads.poll(&mut self.console.controls, self.is_focused);

        self.update_input_latency();

        let time_ms = self.get_time_ms();
        let Self { console, driver, save_store, inspector, interpolator, .. } = self;
        let has_ticked = console.run_due_ticks(time_ms, |game, input| {
            if driver.get_slow_motion().is_tick_due() {
                interpolator.capture_positions(game);
            }
            driver.run_tick(game, input, inspector);
        });
        let game = &mut console.game;
        let needs_redraw = driver.poll(game);
        if save_store.as_mut().is_some_and(|store| store.synchronize(&mut **driver, game))
            || needs_redraw
        {
            console.reset_idle_timer();
        }
        let is_active = self.is_focused || driver.runs_unfocused();
        let is_audible = is_active && console.is_audible() && driver.is_audible();
        self.audio_output.set_tracker(is_audible.then_some(console.game.tracker));
        if has_ticked
            || self.pacer.is_display_fast() && console.is_awake() && !console.is_picture_frozen()
        {
            self.render_frame(time_ms);
        }
    }

    fn draw(&mut self) {
        self.display.present_frame(self.console.game.progress.save.crt_disabled == 0);
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        // Without a window manager, X11 delivers keys but no focus events.
        self.set_focus(true);
        self.console.reset_idle_timer();
        match self.keyboard.classify_press(key, modifiers, is_repeat) {
            KeyPress::ToggleFullscreen => self.fullscreen.toggle(),
            // macOS reports no release while Meta is held.
            KeyPress::Ignored => self.console.controls.set_buttons(!button::PAD, 0),
            KeyPress::Plain => {
                if !self.inspector.handle_key(key, is_repeat)
                    && !self.driver.handle_key(&mut self.console.game, key, is_repeat)
                {
                    self.console.controls.set_buttons(get_button_mask(key), get_button_mask(key));
                }
            }
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.console.controls.set_buttons(get_button_mask(key), 0);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.set_focus(true);
        match button {
            _ if self.focused_frame_count < ACTIVATION_FRAMES => {}
            MouseButton::Left => {
                self.set_pointer(PointerPhase::Down, x, y);
                platform::set_mouse_capture(true);
            }
            // Only the press matters, so the button is released at once.
            MouseButton::Right => [button::MOUSE_RIGHT, 0].into_iter().for_each(|pressed| {
                self.console.controls.set_buttons(button::MOUSE_RIGHT, pressed);
            }),
            _ => {}
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.set_pointer(PointerPhase::Up, x, y);
            platform::set_mouse_capture(false);
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        let phase = if self.is_mouse_pressed { PointerPhase::Move } else { PointerPhase::Up };
        self.set_pointer(phase, x, y);
    }

    /// The unit of `delta_y` differs between platforms, so each event is one row. Positive is up.
    fn mouse_wheel_event(&mut self, _delta_x: f32, delta_y: f32) {
        if delta_y != 0. {
            self.console.controls.pointer.scroll(-delta_y.signum() as i32 * SCROLL_STEP);
        }
    }

    /// On Windows this also reports each move of the window.
    fn resize_event(&mut self, _width: f32, _height: f32) {
        self.pacer.restart_probe();
        self.console.reset_idle_timer();
    }

    /// Despite its name, this is how miniquad reports a loss of focus, and on macOS a move.
    fn window_minimized_event(&mut self) {
        self.console.reset_idle_timer();
        self.set_focus(platform::query_focus().unwrap_or(false));
    }

    fn window_restored_event(&mut self) {
        self.set_focus(true);
    }

    /// On macOS the event loop never returns, so files are closed here.
    fn quit_requested_event(&mut self) {
        let result = self.driver.close(&self.console.game);
        let save = self.driver.get_save(&self.console.game);
        let save_result = self.save_store.take().map_or(Ok(()), |store| store.close(&save));
        if let Err(error) = save_result.and(result) {
            report_error(error);
            process::exit(1);
        }
    }
}
