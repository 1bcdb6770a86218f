//! The interface between the window and whatever advances the game.

use crate::inspector::Inspector;
use crate::interpolation::SlowMotion;
use crate::overlay::{Overlay, Status};
use anyhow::Result;
use miniquad::KeyCode;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::input::Input;
use thirteen_below::sim::{Game, Save};

/// Decides what each tick does: a [player](crate::player), a [network](crate::network) peer, the
/// [replay viewer](crate::viewer) or the [lab](crate::lab). `create_driver` in `main.rs` selects one.
pub trait Driver {
    /// Called 60 times a second with the local input. It advances `game` by any number of ticks,
    /// each through [`Inspector::run_tick`].
    fn run_tick(&mut self, game: &mut Game, input: Input, inspector: &mut Inspector);

    /// Called once per frame after the ticks, also while the game is paused, for I/O that must not
    /// block. Returns whether a paused game needs a redraw.
    fn poll(&mut self, _game: &mut Game) -> bool {
        false
    }

    /// Overridden by a driver that spreads one tick of the game over several calls.
    fn get_slow_motion(&self) -> SlowMotion {
        SlowMotion::NONE
    }

    /// Draws over each rendered frame.
    fn draw_overlay(&self, _game: &Game, _overlay: &mut Overlay) {}

    /// The message to draw over that, if any.
    fn get_status(&self) -> Option<Status> {
        None
    }

    /// Called for each key press and auto-repeat. Returns true to hide it from the game's controls.
    fn handle_key(&mut self, _game: &mut Game, _key: KeyCode, _is_repeat: bool) -> bool {
        false
    }

    /// The progress that a [`SaveStore`](crate::save::SaveStore) writes.
    fn get_save(&self, game: &Game) -> Save {
        game.progress.save
    }

    /// Called by a `SaveStore` when another process has written the save of `initial_state`.
    fn restart_from(&mut self, game: &mut Game, initial_state: InitialState) {
        initial_state.apply_to(game);
    }

    /// Whether the game keeps running, with sound, while the window is unfocused.
    fn runs_unfocused(&self) -> bool {
        false
    }

    fn is_audible(&self) -> bool {
        true
    }

    /// Called when the window closes. An error is reported, and makes the exit status 1.
    fn close(&mut self, _game: &Game) -> Result<()> {
        Ok(())
    }
}
