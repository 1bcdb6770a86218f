//! Interprets a mouse or a finger as steering, taps, scrolling and dashes.

use super::DEAD_ZONE;
use crate::point::Point;
use crate::render::{PAUSE_BUTTON_CENTER, SIZE};
use crate::sim::{Button, Game, INPUT_GUARD_TICKS, Input, MAX_DEFLECTION, Screen};
use bytemuck::Zeroable;

/// Pointer units per pixel of the picture: a drag reaches full deflection in 16 pixels.
pub const POINTER_PIXEL: i32 = 4;
/// The codex's drag in pointer units, or the wheel delta in pixels, that moves a menu's cursor by one row.
pub const SCROLL_STEP: i32 = MAX_DEFLECTION;
/// A press on the beat dashes if it follows a release within this time, and this distance.
pub const RETOUCH_TICKS: i32 = 30;
pub const RETOUCH_DISTANCE: i32 = 10 * POINTER_PIXEL;
/// A longer press is a resting thumb, and not a tap.
pub const MAX_TAP_TICKS: i32 = INPUT_GUARD_TICKS;
/// In pixels.
const PAUSE_BUTTON_RADIUS: i32 = 12;
/// Steering continues for this long after a release, so that a dash does not interrupt it.
pub const RELEASE_GRACE_TICKS: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum PointerPhase {
    /// A release, or a movement while released.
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

#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(i32)]
enum DragState {
    Released = 0,
    Dragging,
    /// Pressed outside play and still within the dead zone, so that a release may be a tap.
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
    /// Whether a press since the last tick dashes, if the next tick finds it on the beat.
    is_retouch: bool,
}

impl Pointer {
    /// Applies `event`, and records any resulting press in `input`.
    pub(super) fn handle_event(&mut self, event: PointerEvent, game: &Game, input: &mut Input) {
        let PointerEvent { id, position, phase, is_mouse } = event;
        let pixel = position.scale_by(1, POINTER_PIXEL) + Point::new(SIZE / 2, SIZE / 2);
        let (is_play, is_released) =
            (game.screen == Screen::Play, self.state == DragState::Released);
        if phase == PointerPhase::Down {
            if matches!(game.screen, Screen::Play | Screen::Pause)
                && (pixel - PAUSE_BUTTON_CENTER).get_length() < PAUSE_BUTTON_RADIUS
            {
                input.button = Button::Pause;
                return;
            }
            // A second thumb dashes. A menu counts the press, in case it continues a series of dashes.
            if !is_play || !is_released && !self.is_at_rest() {
                input.action_mask |= Input::HERO_DASH_BIT;
            }
        }
        // A press replaces a resting pointer, such as a palm. A move reactivates a replaced one.
        if is_released && phase != PointerPhase::Up
            || phase == PointerPhase::Down && self.is_at_rest()
        {
            let is_near = (position - self.position).get_length() < RETOUCH_DISTANCE;
            self.is_retouch = is_play
                && phase == PointerPhase::Down
                && (!is_released || is_near && self.age < RETOUCH_TICKS);
            if !self.is_retouch {
                self.deflection = Point::ZERO;
            }
            let may_tap = !is_play && phase == PointerPhase::Down;
            self.state = if may_tap { DragState::Pressed } else { DragState::Dragging };
            (self.id, self.is_mouse, self.position, self.age) = (id, is_mouse, position, 0);
        }
        let tap_y = if (0..SIZE).contains(&pixel.x()) { pixel.y() } else { -1 };
        // The cursor follows the pointer, except in the codex, where that would scroll the rows away.
        if game.screen != Screen::Codex
            && let Some(row_index) = game.menu.find_row_at(tap_y)
        {
            self.pending_scroll = (row_index - game.menu.cursor) * SCROLL_STEP;
        }
        if id == self.id && self.state != DragState::Released {
            self.move_to(position, game);
            if phase == PointerPhase::Up {
                // A tap must begin after the menu's guard interval.
                let max_age = (game.screen_age - game.menu.guard_end_age).min(MAX_TAP_TICKS);
                if self.state == DragState::Pressed && self.age <= max_age {
                    (input.button, input.tap_y) = (Button::Tap, tap_y);
                }
                (self.state, self.age) =
                    (DragState::Released, if is_play { 0 } else { RETOUCH_TICKS });
            }
        }
    }

    fn move_to(&mut self, position: Point, game: &Game) {
        let movement = position - self.position;
        self.position = position;
        if game.screen == Screen::Codex {
            self.scroll(-movement.y());
        }
        // Excess movement is discarded, so that reversing direction needs only a short drag.
        let deflection = self.deflection + movement;
        self.deflection =
            deflection.scale_by(MAX_DEFLECTION, deflection.get_length().max(MAX_DEFLECTION));
        if !self.is_at_rest() {
            self.state = DragState::Dragging;
        }
    }

    /// Adds a drag or a wheel `delta`, of one row at most. Positive is down the list.
    pub fn scroll(&mut self, delta: i32) {
        self.pending_scroll = (self.pending_scroll + delta).clamp(-SCROLL_STEP, SCROLL_STEP);
    }

    /// Forgets the current press, whose release will not be reported.
    pub(super) fn release(&mut self) {
        self.state = DragState::Released;
    }

    /// Advances by one tick, and returns the pointer's steering for it. Records a dash in `input`.
    pub(super) fn take_steering(&mut self, game: &Game, input: &mut Input) -> Point {
        self.age += 1;
        if core::mem::take(&mut self.is_retouch) {
            if game.is_next_tick_on_beat(input.latency_ticks) {
                input.action_mask |= Input::HERO_DASH_BIT;
            } else {
                self.deflection = Point::ZERO;
            }
        }
        // Only every other tick scrolls, or the menu would apply its auto-repeat interval.
        let scroll =
            (self.pending_scroll / SCROLL_STEP).signum() * (game.screen_age & 1) * SCROLL_STEP;
        self.pending_scroll -= scroll;
        if game.screen.has_rows() {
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
