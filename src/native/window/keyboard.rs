//! Classifies key presses, and maps keys to the console's buttons.

use miniquad::{KeyCode, KeyMods};
use thirteen_below::input::button;

pub enum KeyPress {
    ToggleFullscreen,
    /// A chord with Ctrl, Alt or Meta, which belongs to the desktop, or a repeat of one.
    Ignored,
    Plain,
}

#[derive(Default)]
pub struct Keyboard {
    /// The key of the last chord. It keeps repeating if the modifier is released first.
    chord_key: Option<KeyCode>,
}

impl Keyboard {
    pub fn classify_press(&mut self, key: KeyCode, mods: KeyMods, is_repeat: bool) -> KeyPress {
        let is_chord = mods.ctrl || mods.alt || mods.logo;
        let continues_chord = is_repeat && self.chord_key == Some(key);
        if is_chord {
            self.chord_key = Some(key);
        } else if !is_repeat {
            self.chord_key = None;
        }
        match key {
            KeyCode::F11 if !is_chord && !is_repeat => KeyPress::ToggleFullscreen,
            KeyCode::Enter | KeyCode::KpEnter if mods.alt && !is_repeat => {
                KeyPress::ToggleFullscreen
            }
            _ if is_chord || continues_chord => KeyPress::Ignored,
            _ => KeyPress::Plain,
        }
    }
}

/// Returns the bit of the button for `key`, or 0. miniquad's key codes follow the keyboard layout
/// on Linux, and the physical position elsewhere.
pub fn get_button_mask(key: KeyCode) -> i32 {
    match key {
        KeyCode::W => button::W,
        KeyCode::S => button::S,
        KeyCode::A => button::A,
        KeyCode::D => button::D,
        KeyCode::Up => button::ARROW_UP,
        KeyCode::Down => button::ARROW_DOWN,
        KeyCode::Left => button::ARROW_LEFT,
        KeyCode::Right => button::ARROW_RIGHT,
        KeyCode::Space => button::SPACE,
        KeyCode::Enter => button::ENTER,
        KeyCode::KpEnter => button::NUMPAD_ENTER,
        KeyCode::Escape => button::ESCAPE,
        KeyCode::P => button::P,
        _ => 0,
    }
}
