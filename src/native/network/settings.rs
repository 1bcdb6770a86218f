//! The pause menu's settings, which each player keeps outside the shared game, in a save of which
//! nothing else is read.

use thirteen_below::input::{Button, Input};
use thirteen_below::sim::{Game, Kind, Save, Screen};

/// Returns `save` with the settings of `source`.
pub fn copy_settings(source: &Save, save: Save) -> Save {
    let Save { sound_disabled, crt_disabled, shake_disabled, duet_enabled, .. } = *source;
    let mut save = Save { sound_disabled, crt_disabled, shake_disabled, duet_enabled, ..save };
    save.upgrades.set(Kind::Delay, source.upgrades.get(Kind::Delay));
    save.update_checksum();
    save
}

/// If the press in `input` would change a setting of `game`, changes it in `settings` instead and
/// removes the press. A trial tick decides, so the menu's rules are not repeated.
pub fn intercept_press(settings: &mut Save, input: &mut Input, game: &Game) {
    if game.screen != Screen::Pause || input.button == Button::None {
        return;
    }
    let unchanged = copy_settings(settings, game.progress.save);
    let mut trial: Box<Game> = bytemuck::zeroed_box();
    trial.copy_live_state(game);
    trial.progress.save = unchanged;
    trial.update(Input { button: input.button, tap_y: input.tap_y, ..Input::default() });
    if copy_settings(&trial.progress.save, unchanged) != unchanged {
        // A network game is always a duet, so the host's setting for local play stays as it is.
        *settings = Save { duet_enabled: settings.duet_enabled, ..trial.progress.save };
        (input.button, input.action_mask) = (Button::None, 0);
    }
}
