//! The driver for normal play, by the user or by the bot, with its save and its recording.

use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::overlay::Overlay;
use crate::recording::Recording;
use crate::report_error;
use crate::save::SaveStore;
use anyhow::Result;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::glyphs::Color;
use thirteen_below::input::{Button, Input};
use thirteen_below::sim::{Game, Save, Screen, TICKS_PER_SECOND};

const RELOAD_NOTICE_TICKS: i32 = 4 * TICKS_PER_SECOND;

#[derive(Default)]
pub struct Player {
    pub bot: Option<Bot>,
    pub recording: Option<Recording>,
    pub save_store: Option<SaveStore>,
    seed: u32,
    /// Ticks until the notice of a reloaded save disappears.
    notice_ticks: i32,
}

impl Player {
    pub fn new(seed: u32) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Restarts `game` at the title, from a `save` that another process has written.
    fn restart_from(&mut self, game: &mut Game, save: Save) {
        // A replay has one initial state, so it cannot continue across the restart.
        if let Some(recording) = self.recording.take() {
            report_error("the recording ends here, because another window changed the save");
            recording.finish(game).unwrap_or_else(report_error);
        }
        InitialState { seed: self.seed, save }.apply_to(game);
        if let Some(save_store) = &mut self.save_store {
            save_store.mark_clean(&game.progress.save);
        }
        self.notice_ticks = RELOAD_NOTICE_TICKS;
    }
}

/// Returns the input of `bot` in place of the user's, except that the user controls the pause menu.
pub fn apply_bot(bot: &mut Bot, game: &Game, user_input: Input) -> Input {
    if game.screen == Screen::Pause || user_input.button == Button::Pause {
        return user_input;
    }
    Input { latency_ticks: user_input.latency_ticks, ..bot.next_input(game) }
}

impl Driver for Player {
    fn run_tick(&mut self, game: &mut Game, input: Input, inspector: &mut Inspector) {
        let input = self.bot.as_mut().map_or(input, |bot| apply_bot(bot, game, input));
        inspector.run_tick(game, input);
        self.notice_ticks = (self.notice_ticks - 1).max(0);
        if let Some(recording) = &mut self.recording
            && let Err(error) = recording.record_tick(input, game)
        {
            report_error(error);
            self.recording = None;
        }
    }

    fn poll(&mut self, game: &mut Game) -> bool {
        let Some(save_store) = &mut self.save_store else { return false };
        let was_failing = save_store.is_failing();
        let newer_save = save_store.synchronize(&game.progress.save);
        let status_changed = save_store.is_failing() != was_failing;
        if let Some(save) = newer_save {
            self.restart_from(game, save);
        }
        status_changed || self.notice_ticks > 0
    }

    fn draw_overlay(&self, _: &Game, overlay: &mut Overlay) {
        if self.save_store.as_ref().is_some_and(SaveStore::is_failing) {
            overlay.draw_message(Color::HURT, "cannot write the save. retrying");
        } else if self.notice_ticks > 0 {
            overlay.draw_message(Color::YELLOW, "loaded the save of another window");
        }
    }

    fn handle_focus_gain(&mut self, game: &mut Game) {
        if let Some(save) =
            self.save_store.as_mut().and_then(|store| store.reload(&game.progress.save))
        {
            self.restart_from(game, save);
        }
    }

    fn close(&mut self, game: &Game) -> Result<()> {
        let recorded = self.recording.take().map_or(Ok(()), |recording| recording.finish(game));
        let saved = self.save_store.take().map_or(Ok(()), |store| store.close(&game.progress.save));
        saved.and(recorded)
    }
}
