//! The state and the main loop that both shells share.

use crate::input::{Button, Clock, Controls, Input, POINTER_PIXEL, PointerEvent};
use crate::point::Point;
use crate::render::Canvas;
use crate::sim::{Game, HURT_TICKS, Screen};
use bytemuck::Zeroable;

/// A paused game sleeps after this many ticks without input, which lets its last notes decay.
pub const TICKS_TO_SLEEP: u32 = 120;
/// The picture of a hit on the hero is held for this long, while the game runs on.
const FREEZE_TICKS: i32 = 6;
/// In pixels from the picture's center.
const MAX_STICK_DISTANCE: i32 = 64;

// The small fields come first, where their addresses are short.
#[derive(Zeroable)]
#[repr(C)]
pub struct Console {
    /// Ticks spent paused since the last input.
    idle_ticks: u32,
    pub clock: Clock,
    pub controls: Controls,
    pub game: Game,
    pub canvas: Canvas,
}

impl Console {
    /// Calls `update` for each tick that is due at `now`, in milliseconds. `update` is
    /// [`Game::update`] or a wrapper of it. Returns whether the picture needs to be redrawn.
    pub fn run_due_ticks(&mut self, now: u32, mut update: impl FnMut(&mut Game, Input)) -> bool {
        let mut needs_redraw = false;
        while self.clock.take_tick(now) {
            let input = self.controls.take_input(&self.game);
            update(&mut self.game, input);
            self.canvas.device_index = self.controls.device as i32;
            self.idle_ticks += 1;
            if self.game.screen != Screen::Pause
                || input.button != Button::None
                || input.steer + input.partner_steer != Point::ZERO
            {
                self.reset_idle_timer();
            }
            needs_redraw |= self.is_awake() && !self.is_picture_frozen();
        }
        needs_redraw
    }

    pub fn handle_pointer_event(&mut self, event: PointerEvent) {
        self.controls.handle_pointer_event(event, &self.game);
    }

    /// Draws the game, with the touch stick if a finger is steering.
    pub fn draw_frame(&mut self) {
        if let Some((center, deflection)) = self.controls.pointer.get_touch_stick()
            && self.game.screen == Screen::Play
        {
            // The stick of a thumb that is outside the picture is drawn near the edge.
            let limit = MAX_STICK_DISTANCE * POINTER_PIXEL;
            let center = center.scale_by(MAX_STICK_DISTANCE, center.get_length().max(limit));
            self.canvas.draw_touch_stick(center, deflection.scale_by(1, 2 * POINTER_PIXEL));
        }
        self.canvas.draw_frame(&self.game);
    }

    /// Resumes drawing while the game is paused, as after a resize.
    pub fn reset_idle_timer(&mut self) {
        self.idle_ticks = 0;
    }

    pub fn is_picture_frozen(&self) -> bool {
        let hurt_ticks = self.game.floor.hurt_ticks;
        self.game.screen == Screen::Play
            && (HURT_TICKS - FREEZE_TICKS..HURT_TICKS).contains(&hurt_ticks)
    }

    pub fn is_awake(&self) -> bool {
        self.idle_ticks < TICKS_TO_SLEEP
    }

    /// Whether a shell should run the synth.
    pub fn is_audible(&self) -> bool {
        self.is_awake() && self.game.progress.save.sound_disabled == 0
    }
}
