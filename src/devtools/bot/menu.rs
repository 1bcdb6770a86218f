//! Operates the menus: chooses a row, moves the cursor to it and confirms it.

use crate::point::Point;
use crate::sim::{
    Button, Game, Input, Kind, MAX_DEFLECTION, MAX_UPGRADE_LEVEL, Progress, Random, Screen,
};

/// A card's score is added to a random number below this, so a smaller difference is a tendency.
const SCORE_NOISE: i32 = 80;

#[derive(Default)]
pub struct MenuNavigator {
    /// The row that the next press confirms.
    selected_row: Option<i32>,
    /// The screen age at the last press, or 0 before the first press on this screen.
    last_press_age: i32,
}

impl MenuNavigator {
    /// Steers to the row that `choose_row` returns, and presses once after `reading_ticks` without a
    /// press. It repeats that for as long as the menu stays open.
    pub fn next_input(
        &mut self,
        game: &Game,
        reading_ticks: i32,
        choose_row: impl FnOnce() -> i32,
    ) -> Input {
        // A new screen restarts the age.
        self.last_press_age = self.last_press_age.min(game.screen_age);
        let row = *self.selected_row.get_or_insert_with(choose_row);
        if game.screen_age < self.last_press_age + reading_ticks {
            let steer = Point::new(0, (row - game.menu.cursor).signum() * MAX_DEFLECTION);
            return Input { steer, ..Input::default() };
        }
        *self = Self { selected_row: None, last_press_age: game.screen_age };
        Input { button: Button::Confirm, ..Input::default() }
    }
}

/// The upgrades that the stall still sells, and that the banked gold covers.
pub fn iter_affordable_upgrades(progress: &Progress) -> impl Iterator<Item = Kind> {
    Kind::iter_all().filter(|&kind| {
        kind.is_upgradable()
            && progress.save.upgrades.get(kind) < MAX_UPGRADE_LEVEL
            && progress.get_upgrade_price() <= progress.save.banked_gold
    })
}

/// Returns the row of the card or the band with the highest sum of `score_card` and noise.
pub fn choose_card(game: &Game, random: &mut Random, score_card: impl Fn(Kind) -> i32) -> i32 {
    let score_row =
        |&row: &i32| score_card(game.menu.get_row(row)) + random.next_below(SCORE_NOISE);
    // The first row of the band menu returns to camp.
    let first_row = i32::from(game.screen == Screen::Bands);
    (first_row..game.menu.row_count).max_by_key(score_row).unwrap_or(0)
}

/// Returns the row of a random affordable upgrade: all have one price. Without one it returns the
/// first row, which starts a run.
pub fn choose_upgrade(game: &Game, random: &mut Random) -> i32 {
    let Game { menu, progress, .. } = game;
    (0..menu.row_count)
        .filter(|&row| iter_affordable_upgrades(progress).any(|kind| kind == menu.get_row(row)))
        .min_by_key(|_| random.next_below(1024))
        .unwrap_or(0)
}
