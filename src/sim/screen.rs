//! The screens, and what each lists when it opens.

use super::menu::REPEAT_TICKS;
use super::{Game, Group, INPUT_GUARD_TICKS, Kind, Menu, cards};
use crate::audio::Effect;
use bytemuck::Zeroable;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Zeroable)]
#[repr(i32)]
pub enum Screen {
    Play = 0,
    Title,
    Dead,
    Won,
    Cards,
    Bands,
    Pause,
    Shop,
    Codex,
}

impl Screen {
    pub fn has_rows(self) -> bool {
        !matches!(self, Self::Play | Self::Title | Self::Dead | Self::Won)
    }

    /// Whether its first row leaves it.
    fn is_dismissible(self) -> bool {
        matches!(self, Self::Bands | Self::Pause | Self::Shop | Self::Codex)
    }

    /// Whether it interrupts play unasked, and so ignores presses at first.
    fn has_input_guard(self) -> bool {
        !matches!(self, Self::Play | Self::Title | Self::Pause)
    }
}

/// Switches to `screen` and fills the menu with its rows.
pub fn open_screen(game: &mut Game, screen: Screen) {
    game.screen = screen;
    game.screen_age = 0;
    let menu = &mut game.menu;
    *menu = Menu::zeroed();
    menu.next_repeat_age = 2 * REPEAT_TICKS;
    if screen.has_input_guard() {
        menu.guard_end_age = INPUT_GUARD_TICKS;
    }
    if screen.is_dismissible() {
        menu.push_row(if screen == Screen::Shop { Kind::NewRun } else { Kind::Back });
    }
    for kind in Kind::iter_all() {
        let is_listed = match screen {
            Screen::Bands => kind.is_in(Group::Band),
            Screen::Pause => kind.is_in(Group::Setting),
            Screen::Shop => kind.is_upgradable() || kind == Kind::Back,
            Screen::Codex => kind.has_save_slot() && game.progress.save.discovered.get(kind) > 0,
            _ => false,
        };
        if is_listed {
            menu.push_row(kind);
        }
    }
    if screen == Screen::Cards {
        game.tracker.play_effect(Effect::Card);
        cards::deal_cards(game);
    }
}
