//! An automated player, for balance measurements and tests.
//!
//! It produces the same [`Input`] as a player, observes only the viewport, and acts on an
//! observation that is at least [`REACTION_TICKS`] old.

mod cards;
mod dash;
mod observation;
mod steering;

pub use cards::CardPolicy;
pub use dash::DashPolicy;
pub use steering::Strategy;

use crate::point::Point;
use crate::sim::{Button, FULL_TILT, Game, Input, Random, Screen};
use dash::DashTimer;
use observation::Observation;
use steering::Situation;

/// The delay from an observation to the input that it causes: 200 ms.
pub const REACTION_TICKS: usize = 12;
/// Ticks between observations, and between steering decisions.
const DECISION_INTERVAL: usize = 6;
/// Ticks from a menu's opening to the bot's confirmation.
const MENU_DELAY_TICKS: i32 = 90;

pub struct Bot {
    pub card_policy: CardPolicy,
    pub dash_policy: DashPolicy,
    strategy: Strategy,
    random: Random,
    /// The latest observations, oldest first. The bot acts on the first.
    observations: [Observation; REACTION_TICKS / DECISION_INTERVAL + 1],
    tick_count: usize,
    direction: Point,
    dash_timer: DashTimer,
    /// The row that the bot will confirm in the open menu.
    selected_row: Option<i32>,
}

impl Default for Bot {
    fn default() -> Self {
        Self::new(Strategy::Ordinary, 0)
    }
}

impl Bot {
    /// `seed` determines the bot's random choices and timing errors.
    pub fn new(strategy: Strategy, seed: u32) -> Self {
        Self {
            card_policy: CardPolicy::Casual,
            dash_policy: DashPolicy::OnBeat,
            strategy,
            random: Random(!seed as i32),
            observations: Default::default(),
            tick_count: 0,
            direction: Point::ZERO,
            dash_timer: DashTimer::default(),
            selected_row: None,
        }
    }

    /// Returns the input for the next tick. Call it once for each tick.
    pub fn next_input(&mut self, game: &Game) -> Input {
        if game.screen != Screen::Play {
            self.dash_timer.cancel_press();
            return self.next_menu_input(game);
        }
        self.selected_row = None;
        self.tick_count += 1;
        let ticks_since_decision = self.tick_count % DECISION_INTERVAL;
        if ticks_since_decision == 0 {
            self.observations[0] = Observation::capture(game);
            self.observations.rotate_left(1);
        }
        let situation = Situation {
            observation: &self.observations[0],
            observation_age: (REACTION_TICKS + ticks_since_decision) as i32,
            game,
            strategy: self.strategy,
            current_direction: self.direction,
        };
        let should_dash = |is_streak_due| situation.should_dash(is_streak_due);
        let is_pressed =
            self.dash_timer.advance_tick(self.dash_policy, game, &mut self.random, should_dash);
        // The bot holds its direction through a dash. Without one, a waiting floor would never start.
        let is_holding_dash = game.floor.hero.dash_ticks > 1 && self.direction != Point::ZERO;
        if is_pressed && self.dash_policy == DashPolicy::OnBeat {
            self.direction = situation.choose_dash().direction;
        } else if ticks_since_decision == 0 && !is_holding_dash {
            self.direction = situation.choose_walk().direction;
        }
        Input { steer: self.direction, dash_mask: is_pressed.into(), ..Input::default() }
    }

    fn next_menu_input(&mut self, game: &Game) -> Input {
        let row = self.selected_row.unwrap_or_else(|| self.choose_row(game));
        self.selected_row = Some(row);
        let mut input = Input::default();
        if game.screen_age < MENU_DELAY_TICKS {
            input.steer = Point::new(0, (row - game.menu.cursor).signum() * FULL_TILT);
        } else {
            input.button = Button::Confirm;
            self.selected_row = None;
        }
        input
    }

    fn choose_row(&mut self, game: &Game) -> i32 {
        if !matches!(game.screen, Screen::Cards | Screen::Bands) {
            return 0;
        }
        let score_row = |&row: &i32| {
            self.card_policy.score_card(game.menu.get_row(row), &game.progress)
                + self.random.next_below(cards::SCORE_NOISE)
        };
        // The first row of the band menu returns to camp.
        let first_row = i32::from(game.screen == Screen::Bands);
        (first_row..game.menu.row_count).max_by_key(score_row).unwrap_or(0)
    }
}
