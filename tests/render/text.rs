//! Reads each text back from the rendered frame, to detect clipping and overlap.

use crate::frame::{Frame, assert_text_is_readable};
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use thirteen_below::glyphs::get_glyph_columns;
use thirteen_below::sim::{
    Button, Game, Group, Kind, LAST_FLOOR, MAX_FUEL, MAX_LEVEL, MAX_UPGRADE_LEVEL, Relic, Screen,
    TICKS_PER_SECOND,
};

/// The last floor with every charm at its maximum, where the numbers are longest.
fn create_late_game() -> Harness {
    let mut game = create_room(LAST_FLOOR);
    game.set_effective_level(Kind::Lute, 1);
    for charm in Group::Charm.iter_kinds() {
        game.progress.run.levels.set(charm, MAX_LEVEL);
        game.progress.save.upgrades.set(charm, MAX_UPGRADE_LEVEL);
    }
    game.progress.run.relic = Relic::new(Kind::Heart, 3);
    game.progress.run.gold = 99_999;
    game
}

/// The text of the card of `kind`, with the number that the rules use.
fn format_card(game: &Game, kind: Kind) -> String {
    format_description(kind, game.progress.get_scaled_magnitude(kind))
}

/// Highlights each row of the open menu, and asserts that its card and `get_extra_text` are readable.
#[track_caller]
fn assert_rows_are_readable(game: &mut Harness, get_extra_text: impl Fn(&Game, Kind) -> String) {
    game.run_ticks(TICKS_PER_SECOND / 2);
    assert_in_range("the row count", game.menu.row_count, 1..);
    for row in game.get_rows() {
        game.highlight_row(row);
        assert_text_is_readable(
            game,
            &format!("{}\n{}", format_card(game, row), get_extra_text(game, row)),
        );
    }
}

#[test]
fn font_has_every_character_of_every_description() {
    for kind in Kind::iter_all() {
        let mut characters = kind.get_description().as_str().chars();
        let missing = characters
            .find(|&ascii| get_glyph_columns(ascii as u8) == 0 && !" \n#".contains(ascii));
        assert_eq!(missing, None, "a character of {kind:?} that the font lacks");
    }
}

#[test]
fn every_notification_is_readable_beside_longest_status() {
    let mut game = create_late_game();
    (game.floor.fuel_burned, game.floor.notification.end_tick) = (MAX_FUEL, i32::MAX);
    for kind in Kind::iter_all() {
        (game.floor.notification.kind, game.floor.notification.number) = (kind, 99_999);
        assert_text_is_readable(&game, &format!("FLOOR 13\n{}", format_description(kind, 99_999)));
    }
    let is_found = Frame::render_game(&game).contains_line("FLOOR 12");
    assert!(!is_found, "expected no match for FLOOR 12 on floor 13, found one");
}

#[test]
fn every_codex_page_is_readable() {
    let mut game = create_late_game();
    game.progress.save.discovered.0.fill(1);
    spawn_posed(&mut game, Kind::Codex, 0, 0);
    game.wait_for_screen(Screen::Codex);
    assert_rows_are_readable(&mut game, |_, _| String::new());
}

#[test]
fn every_upgrade_and_unaffordable_price_is_readable() {
    let mut game = create_room(0);
    for charm in Group::Charm.iter_kinds() {
        game.progress.save.upgrades.set(charm, MAX_UPGRADE_LEVEL - 1);
    }
    spawn_posed(&mut game, Kind::Shop, 0, 0);
    game.wait_for_screen(Screen::Shop);
    assert_rows_are_readable(&mut game, |game, row| match row {
        Kind::Back | Kind::NewRun => String::new(),
        _ => format!("{} GOLD", game.progress.get_upgrade_price()),
    });
}

#[test]
fn every_card_is_readable() {
    for card in Kind::iter_items().chain(Group::Evolution.iter_kinds()) {
        let mut game = create_late_game();
        for item in Kind::iter_items() {
            let is_instrument = item.is_in(Group::Instrument);
            game.progress.run.levels.set(item, MAX_LEVEL + i32::from(is_instrument));
        }
        game.progress.run.levels.set(card, MAX_LEVEL - i32::from(!card.is_in(Group::Evolution)));
        game.trigger_level_up();
        assert_eq!(game.get_rows()[0], card, "the first card");
        assert_rows_are_readable(&mut game, |_, _| String::new());
    }
}

#[test]
fn chest_shows_worn_relic_that_new_one_would_replace() {
    for relic in Group::RuleRelic.iter_kinds().chain([Kind::Power]) {
        let mut game = create_room(1);
        game.set_effective_level(Kind::Lute, 1);
        game.progress.run.relic = Relic::new(relic, 3);
        game.open_chest();
        let worn_card = format_description(relic, 3 * relic.get_bonus_per_level());
        assert_rows_are_readable(&mut game, |_, _| format!("A NEW ONE REPLACES\n{worn_card}"));
    }
}

#[test]
fn every_ready_made_band_is_named() {
    let mut game = create_room(10);
    game.wait_for_screen(Screen::Bands);
    assert_rows_are_readable(&mut game, |_, _| String::new());
}

#[test]
fn every_setting_is_readable_beside_its_state() {
    let mut game = create_late_game();
    game.press_button(Button::Pause);
    assert_rows_are_readable(&mut game, |_, _| "ON\nOFF\n0 MS".into());
}

#[test]
fn title_credits_emoji_font() {
    let mut game = Harness::at_title(0);
    game.run_ticks(TICKS_PER_SECOND);
    assert_text_is_readable(&game, "TWEMOJI CC BY 4.0");
}

#[test]
fn death_screen_names_killer_lost_relic_and_saved_gold() {
    for killer in Group::Monster.iter_kinds().chain(Group::Boss.iter_kinds()) {
        let mut game = create_late_game();
        spawn_posed(&mut game, Kind::Dragon, 0, -36);
        game.kill_hero();
        game.run_ticks(TICKS_PER_SECOND / 2);
        game.floor.last_damage_source = killer;
        let cards = [format_card(&game, killer), format_description(Kind::Heart, 3)].join("\n");
        assert_text_is_readable(
            &game,
            &format!("SLAIN BY\nRELIC LOST\n49999 GOLD TO SPEND\n{cards}"),
        );
    }
}
