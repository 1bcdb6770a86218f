//! Input on every screen: moving the cursor, and the effect of selecting a row.

use super::menu::REPEAT_TICKS;
use super::screen::open_screen;
use super::systems::health::shield_hero;
use super::{
    Button, Game, INPUT_GUARD_TICKS, Input, Kind, MAX_DEFLECTION, MAX_UPGRADE_LEVEL, Screen, cards,
    transitions,
};
use crate::audio::Effect;
use crate::point::Point;

/// Applies `input` to the open menu, or opens the pause menu during play.
pub fn update_menu(game: &mut Game, input: Input) {
    game.press_chain_ticks -= i32::from(game.press_chain_ticks > 0);
    // Dashes that continue into a menu select nothing, until the player leaves a gap.
    if input.action_mask != 0 && (game.screen == Screen::Play || game.press_chain_ticks > 0) {
        game.press_chain_ticks = INPUT_GUARD_TICKS;
    }
    if game.screen == Screen::Play {
        if matches!(input.button, Button::Pause | Button::Suspend) {
            game.press_chain_ticks = 0;
            open_screen(game, Screen::Pause);
        }
        return;
    }
    let menu = &mut game.menu;
    let steer = input.steer + input.partner_steer;
    let direction = steer.y() / (MAX_DEFLECTION / 2);
    if direction == 0 {
        menu.next_repeat_age = 0;
    } else if game.screen_age >= menu.next_repeat_age && menu.row_count > 0 {
        menu.next_repeat_age = game.screen_age + REPEAT_TICKS;
        menu.cursor = (menu.cursor + direction.signum()).min(menu.row_count - 1).max(0);
        game.tracker.play_effect(Effect::Blip);
    }
    if game.screen_age < menu.guard_end_age || game.press_chain_ticks > 0 {
        return;
    }
    let kind = match input.button {
        Button::Tap if menu.row_count > 0 => {
            let Some(row_index) = menu.find_row_at(input.tap_y) else { return };
            menu.cursor = row_index;
            menu.get_highlighted_row()
        }
        Button::Confirm | Button::Tap => menu.get_highlighted_row(),
        Button::Pause if game.screen != Screen::Cards => Kind::Back,
        // Steering also dismisses the title.
        _ if game.screen == Screen::Title && steer != Point::ZERO => Kind::Back,
        _ => return,
    };
    select_row(game, kind);
}

fn select_row(game: &mut Game, kind: Kind) {
    let progress = &mut game.progress;
    match (game.screen, kind) {
        (Screen::Title | Screen::Dead | Screen::Won, _) => {
            // The first game skips camp, which has nothing to buy or read yet.
            let extra_depth = (progress.save.best_depth == 0).into();
            let is_death = game.screen == Screen::Dead;
            transitions::resume_run(game, extra_depth);
            if is_death {
                open_screen(game, Screen::Shop);
            }
        }
        (_, Kind::NewRun) => transitions::take_exit(game, Kind::Stair, 1),
        (Screen::Bands, Kind::Back) => transitions::enter_floor(game, 0),
        // The codex has nothing to select, so any press closes it.
        (_, Kind::Back) | (Screen::Codex, _) => open_screen(game, Screen::Play),
        (Screen::Pause, _) => progress.save.cycle_setting(kind),
        (Screen::Shop, _)
            if progress.save.upgrades.get(kind) < MAX_UPGRADE_LEVEL
                && progress.save.banked_gold >= progress.get_upgrade_price() =>
        {
            progress.save.banked_gold -= progress.get_upgrade_price();
            progress.save.upgrades.increment(kind);
            progress.run.health = progress.get_max_health();
            game.menu.guard_end_age = game.screen_age + INPUT_GUARD_TICKS;
            game.tracker.play_effect(Effect::Card);
        }
        (Screen::Cards, _) => {
            cards::take_card(&mut game.floor, progress, kind);
            shield_hero(&mut game.floor, progress, Kind::Shock);
            open_screen(game, Screen::Play);
        }
        (Screen::Bands, _) => transitions::take_band(game, kind),
        _ => {}
    }
}
