//! Operates a console through exactly one device.

use thirteen_below::console::Console;
use thirteen_below::input::{
    Input, MAX_DEFLECTION, POINTER_PIXEL, PointerEvent, PointerPhase, RELEASE_GRACE_TICKS,
    SCROLL_STEP, TICKS_PER_SECOND, button,
};
use thirteen_below::point::Point;
use thirteen_below::render::{PAUSE_BUTTON_CENTER, SIZE};
use thirteen_below::sim::{Game, ROW_HEIGHT, Screen};

const TIMEOUT_TICKS: i32 = 600;

pub use thirteen_below::input::Device;

pub const DEVICES: [Device; 4] = [Device::Keyboard, Device::Mouse, Device::Touch, Device::Gamepad];

pub struct InputDriver {
    pub device: Device,
    pub console: Box<Console>,
    tick_count: u32,
}

impl InputDriver {
    /// Starts at the title of a new game.
    pub fn new(device: Device) -> Self {
        let mut console: Box<Console> = bytemuck::zeroed_box();
        console.game.start(1, false);
        Self { device, console, tick_count: 0 }
    }

    /// Starts in play at camp, where nothing attacks.
    pub fn new_at_camp(device: Device) -> Self {
        let mut driver = Self::new(device);
        driver.console.game.enter_floor(0);
        driver.run_ticks(60);
        driver
    }

    /// Returns the input of the last tick.
    pub fn run_ticks(&mut self, count: i32) -> Input {
        let mut last_input = Input::default();
        for _ in 0..count {
            self.tick_count += 1;
            let now = (self.tick_count * 1000).div_ceil(TICKS_PER_SECOND);
            self.console.run_due_ticks(now, |game, input| {
                last_input = input;
                game.update(input);
            });
        }
        last_input
    }

    /// Runs ticks until `is_done`, or for [`TIMEOUT_TICKS`].
    pub fn run_until(&mut self, is_done: impl Fn(&Game) -> bool) {
        for _ in 0..TIMEOUT_TICKS {
            self.run_ticks(1);
            if is_done(&self.console.game) {
                break;
            }
        }
    }

    /// Steers along the signs `x` and `y` until `is_done`, and then releases the device.
    pub fn steer_until(&mut self, x: i32, y: i32, is_done: impl Fn(&Game) -> bool) {
        let deflection = Point::new(x, y) * MAX_DEFLECTION;
        match self.device {
            Device::Keyboard => {
                let get_key =
                    |sign, negative, positive| [negative, 0, positive][(sign + 1) as usize];
                let keys = get_key(x, button::A, button::D) | get_key(y, button::W, button::S);
                self.console.controls.set_buttons(keys, keys);
            }
            Device::Gamepad => self.console.controls.stick = deflection,
            Device::Mouse | Device::Touch => {
                self.send_pointer(Point::ZERO, PointerPhase::Down);
                self.send_pointer(deflection, PointerPhase::Move);
            }
        }
        self.run_until(is_done);
        match self.device {
            Device::Keyboard => self.console.controls.set_buttons(!button::PAD, 0),
            Device::Gamepad => self.console.controls.stick = Point::ZERO,
            Device::Mouse | Device::Touch => self.send_pointer(deflection, PointerPhase::Up),
        }
        self.run_ticks(2 * RELEASE_GRACE_TICKS);
    }

    /// Moves the cursor one row down the list, in the way that is usual for the device.
    pub fn move_cursor_down(&mut self) {
        let Game { screen, menu, .. } = self.console.game;
        let is_done = |game: &Game| game.menu.cursor != menu.cursor;
        if self.device == Device::Mouse {
            self.console.controls.pointer.scroll(SCROLL_STEP);
            self.run_until(is_done);
        } else {
            let drags_content = self.device == Device::Touch && screen == Screen::Codex;
            self.steer_until(0, if drags_content { -1 } else { 1 }, is_done);
        }
    }

    pub fn press_pause(&mut self) {
        self.press_button(button::ESCAPE, button::PAD_START, PAUSE_BUTTON_CENTER);
    }

    /// Selects a row at or below the cursor. Without a list, dismisses the screen.
    pub fn select_row(&mut self, row_index: i32) {
        self.run_ticks(60);
        if matches!(self.device, Device::Keyboard | Device::Gamepad) {
            (self.console.game.menu.cursor..row_index).for_each(|_| self.move_cursor_down());
        }
        let row_center = self.console.game.menu.get_row_top(row_index) + ROW_HEIGHT / 2;
        self.press_button(
            button::ENTER,
            button::PAD_SOUTH,
            Point::new(50, row_center.clamp(1, SIZE - 1)),
        );
    }

    /// Presses `key` or `pad_button`, or taps `pixel`.
    fn press_button(&mut self, key: i32, pad_button: i32, pixel: Point) {
        if let Device::Keyboard | Device::Gamepad = self.device {
            let mask = if self.device == Device::Keyboard { key } else { pad_button };
            self.console.controls.set_buttons(mask, mask);
            self.run_ticks(6);
            self.console.controls.set_buttons(mask, 0);
        } else {
            let position = to_pointer_position(pixel);
            self.send_pointer(position, PointerPhase::Down);
            self.run_ticks(6);
            self.send_pointer(position, PointerPhase::Up);
        }
        self.run_ticks(1);
    }

    pub fn send_pointer(&mut self, position: Point, phase: PointerPhase) {
        self.send_finger(0, position, phase);
    }

    pub fn send_finger(&mut self, id: i32, position: Point, phase: PointerPhase) {
        let is_mouse = self.device == Device::Mouse;
        self.console.handle_pointer_event(PointerEvent { id, position, phase, is_mouse });
    }
}

pub fn to_pointer_position(pixel: Point) -> Point {
    (pixel - Point::new(SIZE / 2, SIZE / 2)) * POINTER_PIXEL
}
