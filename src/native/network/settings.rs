//! The pause menu's settings, which each player keeps outside the shared game.

use thirteen_below::input::{Button, Input};
use thirteen_below::sim::{Game, Kind, Save, Screen};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    sound_disabled: i32,
    crt_disabled: i32,
    shake_disabled: i32,
    /// The host's setting for local play. A network game is always a duet.
    duet_enabled: i32,
    delay_step_count: i32,
}

impl Settings {
    pub fn from_save(save: &Save) -> Self {
        let Save { sound_disabled, crt_disabled, shake_disabled, duet_enabled, .. } = *save;
        let delay_step_count = save.upgrades.get(Kind::Delay);
        Self { sound_disabled, crt_disabled, shake_disabled, duet_enabled, delay_step_count }
    }

    /// Returns `save` with these settings.
    pub fn apply_to(self, save: Save) -> Save {
        let Self { sound_disabled, crt_disabled, shake_disabled, duet_enabled, delay_step_count } =
            self;
        let mut save = Save { sound_disabled, crt_disabled, shake_disabled, duet_enabled, ..save };
        save.upgrades.set(Kind::Delay, delay_step_count);
        save.update_checksum();
        save
    }

    /// If the press in `input` would change a setting of `game`, changes it here instead and
    /// removes the press. A trial tick in `scratch` decides, so the menu's rules are not repeated.
    pub fn intercept_press(&mut self, input: &mut Input, game: &Game, scratch: &mut Game) {
        if game.screen != Screen::Pause || input.button == Button::None {
            return;
        }
        scratch.copy_live_state(game);
        scratch.progress.save = self.apply_to(game.progress.save);
        scratch.update(Input { button: input.button, tap_y: input.tap_y, ..Input::default() });
        let changed = Self::from_save(&scratch.progress.save);
        if changed != *self {
            *self = Self { duet_enabled: self.duet_enabled, ..changed };
            (input.button, input.action_mask) = (Button::None, 0);
        }
    }
}
