//! The rows of a menu: cards, bands, upgrades, settings and codex pages.

use super::Canvas;
use super::context::layer;
use crate::glyphs::{Color, Sprite, Text};
use crate::point::Point;
use crate::sim::{
    Game, Group, Kind, LIST_BOTTOM, LIST_TOP, MAX_UPGRADE_LEVEL, ROW_HEIGHT, Screen,
    TICKS_PER_SECOND,
};

const ROW_WIDTH: i32 = 152;

impl Canvas {
    pub(super) fn draw_menu(&mut self, game: &Game) {
        let menu = &game.menu;
        for row_index in 0..menu.row_count {
            let top = menu.get_row_top(row_index);
            if (LIST_TOP..LIST_BOTTOM - ROW_HEIGHT + 1).contains(&top) {
                let is_highlighted = row_index == menu.cursor;
                self.draw_row(game, menu.get_row(row_index), Point::new(4, top), is_highlighted);
            }
        }
    }

    /// Draws the icon and the description of `kind`, with `number` for its `#`. `top` is a pixel row.
    pub(super) fn draw_card(&mut self, kind: Kind, top: i32, number: i32) {
        self.context.reset_style(layer::HUD + 2);
        // A boss is assembled from six sprites, which do not fit a row.
        let icon = if kind.is_in(Group::Boss) { Sprite::Crown } else { kind.get_sprite() };
        self.draw_sprite(icon, Point::new(14, top + 8));
        let color = if kind.is_in(Group::Evolution) { Color::YELLOW } else { Color::WHITE };
        self.draw_text(Point::new(25, top + 2), color, kind.get_description(), number);
    }

    fn draw_row(&mut self, game: &Game, kind: Kind, corner: Point, is_highlighted: bool) {
        let progress = &game.progress;
        self.context.reset_style(layer::HUD);
        self.context.outline = if is_highlighted { Color::YELLOW } else { Color::SLATE };
        let background = if is_highlighted { Color::SLATE } else { Color::NIGHT };
        self.draw_rectangle(corner, ROW_WIDTH, ROW_HEIGHT - 3, background);
        self.draw_card(kind, corner.y(), progress.get_scaled_magnitude(kind));
        if kind.is_in(Group::Band) {
            for index in 0..game.get_band_capacity() {
                let sprite = kind.get_band_member(index).get_sprite();
                self.draw_sprite(sprite, corner + Point::new(90 + 16 * index, 8));
            }
        }
        let level = match game.screen {
            Screen::Shop => progress.save.upgrades.get(kind),
            _ => progress.get_effective_level(kind) + 1,
        };
        let is_upgrade = game.screen == Screen::Shop && kind.is_upgradable();
        let is_card =
            game.screen == Screen::Cards && progress.chest_rarity == 0 && kind.has_save_slot();
        if is_upgrade || is_card {
            self.draw_level(corner + Point::new(10, 8), level);
        }
        let number = match kind {
            Kind::Delay => progress.save.get_beat_delay_ticks() * 1000 / TICKS_PER_SECOND,
            _ => progress.get_upgrade_price(),
        };
        let label = if is_upgrade {
            if level == MAX_UPGRADE_LEVEL { c"FULL" } else { c"# GOLD" }
        } else if is_card && kind.is_in(Group::Instrument) {
            if level == 1 { c"JOINS" } else { c"+ NOTES" }
        } else if kind == Kind::Delay {
            c"# MS"
        } else if kind.is_in(Group::Setting) {
            if progress.save.is_switch_on(kind) { c"ON" } else { c"OFF" }
        } else {
            c""
        };
        let is_unaffordable = is_upgrade && number > progress.save.banked_gold;
        let color = if is_unaffordable { Color::GREY } else { Color::YELLOW };
        self.draw_text(corner + Point::new(ROW_WIDTH - 32, 2), color, Text::new(label), number);
    }
}
