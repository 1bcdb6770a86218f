//! Interprets a mouse or a finger as steering, taps, scrolling and dashes.

use super::DEAD_ZONE;
use crate::point::Point;
use crate::render::SIZE;
use crate::sim::{Button, Game, Input, MAX_DEFLECTION, Screen, TAP_OUTSIDE};
use bytemuck::Zeroable;

/// Pointer units per pixel of the picture: a drag reaches full deflection in 16 pixels.
pub const POINTER_PIXEL: i32 = 4;
/// The drag in pointer units, or the wheel delta in pixels, that moves a menu's cursor by one row.
pub const SCROLL_STEP: i32 = MAX_DEFLECTION;
/// During play, a shorter press is a tap, and a press after a shorter release is a dash.
pub const GESTURE_TICKS: i32 = 18;
/// Steering continues for this long after a release, so that a dash does not interrupt it.
pub const RELEASE_GRACE_TICKS: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum PointerPhase {
    Up = 0,
    /// A movement while pressed.
    Move = 1,
    Down = 2,
}

#[derive(Clone, Copy, Debug)]
pub struct PointerEvent {
    /// Distinguishes fingers.
    pub id: i32,
    /// In [`POINTER_PIXEL`]s from the picture's center.
    pub position: Point,
    pub phase: PointerPhase,
    pub is_mouse: bool,
}

// The values equal those of the `PointerPhase` that starts each state.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(i32)]
enum DragState {
    Released = 0,
    Dragging,
    /// Pressed and still within the dead zone, so that a release may be a tap.
    Pressed,
}

/// The active pointer. Other pointers are ignored while it steers.
#[derive(Clone, Copy, Zeroable)]
pub struct Pointer {
    state: DragState,
    id: i32,
    /// Ticks since the last press or release.
    age: i32,
    position: Point,
    /// The deflection of the virtual stick, at most [`MAX_DEFLECTION`] long.
    deflection: Point,
    /// Scrolling that has not moved the cursor yet. Positive is down the list.
    pending_scroll: i32,
    is_mouse: bool,
}

impl Pointer {
    /// Applies `event`, and records any resulting press in `input`.
    pub(super) fn handle_event(&mut self, event: PointerEvent, game: &Game, input: &mut Input) {
        let PointerEvent { id, position, phase, is_mouse } = event;
        let is_released = self.state == DragState::Released;
        // A press replaces a resting pointer, such as a palm. A move reactivates a replaced one.
        if is_released || phase == PointerPhase::Down && self.is_at_rest() {
            self.state = match phase {
                PointerPhase::Up => return,
                PointerPhase::Move => DragState::Dragging,
                PointerPhase::Down => DragState::Pressed,
            };
            if is_released && self.age < GESTURE_TICKS && phase == PointerPhase::Down {
                input.action_mask |= Input::HERO_DASH_BIT;
                self.state = DragState::Dragging;
            } else {
                self.deflection = Point::ZERO;
            }
            (self.id, self.is_mouse, self.position, self.age) = (id, is_mouse, position, 0);
        }
        if id != self.id {
            return;
        }
        self.move_to(position, game);
        if phase == PointerPhase::Up {
            // In a menu, a tap must begin after the menu's guard interval.
            let (max_tap_age, release_age) = match game.screen {
                Screen::Play => (GESTURE_TICKS, 0),
                _ => (game.screen_age - game.menu.guard_end_age, GESTURE_TICKS),
            };
            if self.state == DragState::Pressed && self.age <= max_tap_age {
                input.button = Button::Tap;
                input.tap_y = self.get_tap_y();
            }
            (self.state, self.age) = (DragState::Released, release_age);
        }
    }

    fn move_to(&mut self, position: Point, game: &Game) {
        let movement = position - self.position;
        self.position = position;
        // A drag moves the cursor of a short list, and the content of the scrolling codex.
        self.scroll(if game.screen == Screen::Codex { -movement.y() } else { movement.y() });
        // Excess movement is discarded, so that reversing direction needs only a short drag.
        let deflection = self.deflection + movement;
        self.deflection =
            deflection.scale_by(MAX_DEFLECTION, deflection.get_length().max(MAX_DEFLECTION));
        if !self.is_at_rest() {
            self.state = DragState::Dragging;
        }
    }

    fn get_tap_y(&self) -> i32 {
        if self.position.x().abs().max(self.position.y().abs()) < SIZE / 2 * POINTER_PIXEL {
            self.position.y() / POINTER_PIXEL + SIZE / 2
        } else {
            // A mouse can reach every row, so it gets the pixel row above, which selects nothing.
            TAP_OUTSIDE - i32::from(self.is_mouse)
        }
    }

    /// Adds a drag or a wheel `delta`. Positive is down the list.
    pub fn scroll(&mut self, delta: i32) {
        self.pending_scroll += delta;
    }

    /// Forgets the current press, whose release will not be reported.
    pub(super) fn release(&mut self) {
        self.state = DragState::Released;
    }

    /// Advances by one tick, and returns the pointer's steering for it.
    pub(super) fn take_steering(&mut self, game: &Game) -> Point {
        self.age += 1;
        let is_list = game.screen.has_rows();
        // Only every other tick scrolls, or the menu would apply its auto-repeat interval.
        if is_list && (self.pending_scroll.abs() < SCROLL_STEP || game.screen_age & 1 == 0) {
            return Point::ZERO;
        }
        let scroll = core::mem::take(&mut self.pending_scroll);
        if is_list {
            Point::new(0, scroll)
        } else if self.state == DragState::Released && self.age > RELEASE_GRACE_TICKS {
            Point::ZERO
        } else if self.is_mouse && game.screen == Screen::Play {
            // The hero is at the picture's center, and walks toward the mouse.
            self.position
        } else {
            self.deflection
        }
    }

    /// The center and the deflection of the virtual stick, while a finger is on it.
    pub fn get_touch_stick(&self) -> Option<(Point, Point)> {
        (self.state != DragState::Released && !self.is_mouse)
            .then(|| (self.position - self.deflection, self.deflection))
    }

    fn is_at_rest(&self) -> bool {
        self.deflection.get_length() < DEAD_ZONE
    }
}
