//! The overlay of each screen: the title, the endings and the headings of menus.

use super::context::layer;
use super::{CENTER, Canvas, get_wave, hud};
use crate::glyphs::{Color, Text};
use crate::point::{Point, TURN};
use crate::sim::{Game, Group, Kind, Screen};
use core::ffi::CStr;

impl Canvas {
    pub(super) fn draw_screen(&mut self, game: &Game) {
        self.context.reset_style(layer::HUD);
        if !matches!(game.screen, Screen::Title | Screen::Won | Screen::Pause) {
            self.draw_status(game);
        }
        match game.screen {
            Screen::Play => self.draw_play_hud(game),
            Screen::Title => {
                self.draw_heading(6, 3, Color::ORANGE, c"THIRTEEN");
                self.draw_heading(30, 3, Color::WHITE, c"BELOW");
                let saved_depth = game.progress.save.run.depth;
                let prompt = if saved_depth == 0 {
                    c"THE DARK STOLE THE MUSIC\nSPACE OR TAP"
                } else {
                    c"BACK TO FLOOR #\nSPACE OR TAP"
                };
                self.draw_caption(135, Color::WHITE, prompt, saved_depth);
                self.draw_caption(152, Color::GREY, c"TWEMOJI CC BY 4.0", 0);
            }
            Screen::Dead => {
                self.draw_heading(28, 3, Color::SILVER, c"SILENCE");
                self.draw_summary(game);
                if game.progress.run.relic != game.progress.save.relic {
                    self.draw_worn_relic(game, c"RELIC LOST");
                }
                self.draw_captioned_card(c"SLAIN BY", game.floor.last_damage_source, 100, 0);
            }
            Screen::Won => {
                self.draw_heading(6, 3, Color::ORANGE, c"ENCORE!");
                self.draw_summary(game);
            }
            Screen::Cards if game.progress.chest_rarity > 0 => {
                let color = hud::get_rarity_color(game.progress.chest_rarity);
                self.draw_heading(28, 2, color, c"RELIC");
                self.draw_caption(48, Color::WHITE, c"GO HOME TO KEEP IT", 0);
                self.draw_worn_relic(game, c"A NEW ONE REPLACES");
            }
            Screen::Cards | Screen::Bands => {
                self.draw_heading(28, 2, Color::YELLOW, c"PICK ONE");
                self.draw_caption(48, Color::WHITE, c"BAND LIMIT: #", game.get_band_capacity());
            }
            Screen::Pause => {
                self.draw_map(game);
                self.draw_caption(2, Color::YELLOW, c"PAUSE", 0);
                self.draw_build(game);
            }
            Screen::Codex => {
                let scroll_offset = 120 * game.menu.cursor / game.menu.row_count;
                self.draw_rectangle(Point::new(158, 24 + scroll_offset), 2, 16, Color::YELLOW);
            }
            Screen::Shop => {}
        }
        self.draw_menu(game);
    }

    /// Draws the card of the hero's relic under `caption`, if the hero has one.
    fn draw_worn_relic(&mut self, game: &Game, caption: &'static CStr) {
        let relic = game.progress.run.relic;
        if relic.rarity > 0 {
            self.draw_captioned_card(
                caption,
                relic.get_kind(),
                70,
                game.progress.get_relic_bonus(),
            );
        }
    }

    fn draw_captioned_card(&mut self, caption: &'static CStr, kind: Kind, top: i32, number: i32) {
        self.draw_card(kind, top, number);
        self.draw_text(Point::new(25, top - 6), Color::HURT, Text::new(caption), 0);
    }

    /// Draws what outlasts the run that has ended.
    fn draw_summary(&mut self, game: &Game) {
        let save = &game.progress.save;
        self.draw_caption(135, Color::YELLOW, c"# GOLD TO SPEND", save.banked_gold);
        self.draw_caption(143, Color::WHITE, c"DEEPEST FLOOR #\nSPACE OR TAP", save.best_depth);
    }

    /// Draws large centered text with a drop shadow, and leaves the context centered for captions.
    fn draw_heading(&mut self, top: i32, zoom: i32, color: Color, text: &'static CStr) {
        self.context.is_centered = true;
        self.context.zoom = zoom;
        self.draw_text(Point::new(81, top + 2), Color::GREY, Text::new(text), 0);
        self.draw_text(Point::new(81, top), color, Text::new(text), 0);
        self.context.zoom = 0;
    }

    fn draw_caption(&mut self, top: i32, color: Color, text: &'static CStr, number: i32) {
        self.draw_text(Point::new(80, top), color, Text::new(text), number);
    }

    /// The instruments circle the hero, and the monsters dance around them. The ending has only the
    /// hero's own band.
    pub(super) fn draw_parade(&mut self, game: &Game) {
        let rhythm = &game.floor.rhythm;
        for kind in Kind::iter_all() {
            let (index, age) = (kind as i32, game.screen_age);
            let is_present = game.screen == Screen::Title || rhythm.band_mask & kind.get_bit() != 0;
            let (radius, angle) = if kind.is_in(Group::Instrument) && is_present {
                (23, index * TURN / Group::Instrument.get_size() + age / 2)
            } else if kind.is_in(Group::Monster) {
                (45, index * TURN / Group::Monster.get_size() - age / 4)
            } else {
                continue;
            };
            // Each hops once a beat, and turns around on every other.
            let hop = get_wave(rhythm.animation_time * 4, 4).abs();
            let position = CENTER + Point::new(radius, 0).rotate_by(angle) - Point::new(0, hop);
            self.context.reset_sorted_style(position);
            self.context.is_flipped = rhythm.animation_time & 32 != 0;
            if game.screen == Screen::Title {
                // They fade out before they would pass behind the heading.
                self.context.fade = 60 - position.y();
            }
            self.draw_performer(game, kind, position);
        }
    }
}
