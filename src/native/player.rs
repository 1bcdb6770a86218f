//! The driver for normal play, by the user or by the bot, with its recording.

use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::recording::Recording;
use crate::report_error;
use anyhow::Result;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::input::{Button, Input};
use thirteen_below::sim::{Game, Screen};

#[derive(Default)]
pub struct Player {
    pub bot: Option<Bot>,
    pub recording: Recording,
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
        self.recording.record_tick(input, game);
    }

    fn restart_from(&mut self, game: &mut Game, initial_state: InitialState) {
        // A replay has one initial state, so it cannot continue across the restart.
        if !matches!(self.recording, Recording::Off) {
            report_error("the recording ends here, because another window changed the save");
            self.close(game).unwrap_or_else(report_error);
        }
        initial_state.apply_to(game);
    }

    fn close(&mut self, game: &Game) -> Result<()> {
        self.recording.finish(game)
    }
}
