//! Every screen except play. A menu is a list of kinds, selected with the cursor or by a tap.

use super::systems::hero::shield_hero;
use super::{
    Button, FULL_TILT, Game, Group, Input, Kind, MAX_UPGRADE_LEVEL, PAUSE_ROWS, Screen,
    TAP_OUTSIDE, cards, transitions,
};
use crate::audio::Effect;
use crate::point::Point;
use bytemuck::Zeroable;

/// In pixels.
pub const ROW_HEIGHT: i32 = 22;
/// The pixel rows between which a list is visible.
pub const LIST_TOP: i32 = 24;
pub const LIST_BOTTOM: i32 = 156;
const MAX_ROWS: usize = Kind::SAVE_SLOT_COUNT;
/// Presses are ignored for this long after a screen interrupts play, and after a purchase. It covers
/// a dash on the next beat, and a double tap.
pub const INPUT_GUARD_TICKS: i32 = 40;
/// The auto-repeat interval of the cursor while a direction is held.
const REPEAT_TICKS: i32 = 18;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Menu {
    pub row_count: i32,
    pub cursor: i32,
    /// The screen age at which a held direction next moves the cursor.
    next_repeat_age: i32,
    /// The screen age from which presses are accepted.
    pub guard_end_age: i32,
    has_cursor_moved: bool,
    /// The tracker's position when the menu opened.
    song_position: i32,
    rows: [Kind; MAX_ROWS],
}

impl Menu {
    pub fn get_row(&self, row_index: i32) -> Kind {
        self.rows[row_index as usize]
    }

    /// The row under the cursor, or [`Kind::Nothing`] without a list.
    pub fn get_highlighted_row(&self) -> Kind {
        if self.row_count > 0 { self.get_row(self.cursor) } else { Kind::Nothing }
    }

    /// The top pixel row of a menu row. Lists are bottom-aligned, near the thumb, and long ones scroll.
    pub fn get_row_top(&self, row_index: i32) -> i32 {
        let scrolled_top = (LIST_TOP + ROW_HEIGHT * (2 - self.cursor)).min(LIST_TOP);
        (LIST_BOTTOM - ROW_HEIGHT * self.row_count).max(scrolled_top) + ROW_HEIGHT * row_index
    }

    pub(super) fn push_row(&mut self, kind: Kind) {
        self.rows[self.row_count as usize] = kind;
        self.row_count += 1;
    }
}

/// Switches to `screen` and fills the menu with its rows.
pub fn open_screen(game: &mut Game, screen: Screen) {
    game.screen = screen;
    game.screen_age = 0;
    let menu = &mut game.menu;
    *menu = Menu::zeroed();
    menu.next_repeat_age = 2 * REPEAT_TICKS;
    menu.song_position = game.tracker.position;
    if screen > Screen::Title && screen != Screen::Pause {
        menu.guard_end_age = INPUT_GUARD_TICKS;
    }
    if screen >= Screen::Bands {
        menu.push_row(Kind::Back);
    }
    for kind in Kind::iter_all() {
        let is_listed = match screen {
            Screen::Bands => kind.is_in(Group::Band),
            Screen::Pause => kind.is_in(Group::Setting),
            Screen::Shop => kind.is_upgradable(),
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

/// Applies `input` to the open menu, or opens the pause menu during play.
pub fn update_menu(game: &mut Game, input: Input) {
    if game.screen == Screen::Play {
        if input.button >= Button::Pause || input.button == Button::Tap && input.tap_y < PAUSE_ROWS
        {
            open_screen(game, Screen::Pause);
        }
        return;
    }
    let menu = &mut game.menu;
    let steer = input.steer + input.partner;
    let direction = steer.y() / (FULL_TILT / 2);
    if direction == 0 {
        menu.next_repeat_age = 0;
    } else if game.screen_age >= menu.next_repeat_age && menu.row_count > 0 {
        menu.next_repeat_age = game.screen_age + REPEAT_TICKS;
        menu.cursor = (menu.cursor + direction.signum()).min(menu.row_count - 1).max(0);
        menu.has_cursor_moved = true;
        game.tracker.play_effect(Effect::Blip);
    }
    if game.screen_age < menu.guard_end_age {
        return;
    }
    let row_index = match input.button {
        Button::Confirm => menu.cursor,
        // A thumb outside the picture confirms only a row that has been chosen.
        Button::Tap if input.tap_y == TAP_OUTSIDE && menu.has_cursor_moved => menu.cursor,
        Button::Tap => (input.tap_y - menu.get_row_top(-1)) / ROW_HEIGHT - 1,
        Button::Pause => -1,
        // Steering also dismisses the title.
        Button::None if game.screen == Screen::Title && steer != Point::ZERO => -1,
        Button::None | Button::Suspend => return,
    };
    if (0..menu.row_count).contains(&row_index) {
        menu.cursor = row_index;
        let kind = menu.get_row(row_index);
        select_row(game, kind);
    } else if game.screen != Screen::Cards {
        select_row(game, Kind::Back);
    }
}

fn select_row(game: &mut Game, kind: Kind) {
    let progress = &mut game.progress;
    match (game.screen, kind) {
        (Screen::Title | Screen::Dead | Screen::Won, _) => {
            // The first game skips camp, which has nothing to buy or read yet.
            let extra_depth = (progress.save.best_depth == 0).into();
            transitions::resume_run(game, extra_depth);
        }
        (Screen::Bands, Kind::Back) => transitions::enter_floor(game, 0),
        // The codex has nothing to select, so any press closes it.
        (_, Kind::Back) | (Screen::Codex, _) => open_screen(game, Screen::Play),
        (_, Kind::Sound) => progress.save.sound_disabled ^= 1,
        (_, Kind::Crt) => progress.save.crt_disabled ^= 1,
        (_, Kind::Duet) => progress.save.duet_enabled ^= 1,
        (_, Kind::Shake) => progress.save.shake_disabled ^= 1,
        (Screen::Shop, _)
            if progress.save.upgrades.get(kind) < MAX_UPGRADE_LEVEL
                && progress.save.banked_gold >= progress.get_upgrade_price(kind) =>
        {
            progress.save.banked_gold -= progress.get_upgrade_price(kind);
            progress.save.upgrades.increment(kind);
            progress.run.health = progress.get_max_health();
            game.menu.guard_end_age = game.screen_age + INPUT_GUARD_TICKS;
            game.tracker.play_effect(Effect::Card);
        }
        (Screen::Cards, _) => {
            cards::take_card(&mut game.floor, progress, kind);
            game.tracker.position = game.menu.song_position;
            shield_hero(&mut game.floor, progress);
            open_screen(game, Screen::Play);
        }
        (Screen::Bands, _) => cards::take_band(game, kind),
        _ => {}
    }
}
