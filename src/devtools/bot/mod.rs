//! An automated player, for balance measurements and tests.
//!
//! It produces the same [`Input`] as a player, observes only the viewport, and acts on an
//! observation that is at least 200 ms old.

mod cards;
mod dash;
mod menu;
mod observation;
mod skill;
mod steering;
#[cfg(test)]
mod tests;

pub use cards::CardPolicy;
pub use dash::DashPolicy;
pub use menu::iter_affordable_upgrades;
pub use skill::Skill;
pub use steering::Strategy;

use crate::point::Point;
use crate::sim::{Game, Input, Kind, Random, Screen};
use dash::DashTimer;
use menu::MenuNavigator;
use observation::Observation;
use steering::Situation;

/// Exceeds every score of a [`CardPolicy`].
const FORCED_CARD_SCORE: i32 = i32::MAX / 2;
/// Ticks between observations, and between steering decisions.
const DECISION_INTERVAL: usize = 6;
/// The number of observations that the slowest reaction needs.
const HISTORY_LENGTH: usize = Skill::NOVICE.reaction_ticks / DECISION_INTERVAL + 1;

pub struct Bot {
    pub card_policy: CardPolicy,
    pub dash_policy: DashPolicy,
    pub skill: Skill,
    /// A card that it takes whenever it is offered, whatever `card_policy` prefers.
    pub forced_card: Option<Kind>,
    /// Whether it spends its gold at the stall before each run.
    pub buys_upgrades: bool,
    strategy: Strategy,
    random: Random,
    /// The latest observations, newest first.
    observations: [Observation; HISTORY_LENGTH],
    tick_count: usize,
    direction: Point,
    dash_timer: DashTimer,
    menu_navigator: MenuNavigator,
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
            skill: Skill::PRACTICED,
            forced_card: None,
            buys_upgrades: false,
            strategy,
            random: Random(!seed as i32),
            observations: Default::default(),
            tick_count: 0,
            direction: Point::ZERO,
            dash_timer: DashTimer::default(),
            menu_navigator: MenuNavigator::default(),
        }
    }

    /// Returns the input for the next tick. Call it once for each tick.
    pub fn next_input(&mut self, game: &Game) -> Input {
        if game.screen != Screen::Play {
            self.dash_timer.cancel_press();
            return self.next_menu_input(game);
        }
        self.menu_navigator = MenuNavigator::default();
        self.tick_count += 1;
        let ticks_since_decision = self.tick_count % DECISION_INTERVAL;
        if ticks_since_decision == 0 {
            self.observations.rotate_right(1);
            self.observations[0] = Observation::capture(game);
        }
        let get_observation =
            |skill: Skill| &self.observations[skill.reaction_ticks / DECISION_INTERVAL];
        let situation = Situation {
            // The path markers are a trail that a player reads ahead, so a slow reaction does not
            // delay navigation.
            observation: get_observation(Skill::PRACTICED),
            threats: get_observation(self.skill).get_threats(self.skill.threat_count),
            threat_age: (self.skill.reaction_ticks + ticks_since_decision) as i32,
            is_shopping: self.buys_upgrades
                && game.progress.run.depth == 0
                && iter_affordable_upgrades(&game.progress).next().is_some(),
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
        Input { steer: self.direction, action_mask: is_pressed.into(), ..Input::default() }
    }

    fn next_menu_input(&mut self, game: &Game) -> Input {
        let score_card = |card| match self.forced_card {
            Some(forced_card) if card == forced_card => FORCED_CARD_SCORE,
            _ => self.card_policy.score_card(card, &game.progress),
        };
        let choose_row = || match game.screen {
            Screen::Cards | Screen::Bands => menu::choose_card(game, &mut self.random, score_card),
            Screen::Shop if self.buys_upgrades => menu::choose_upgrade(game, &mut self.random),
            _ => 0,
        };
        self.menu_navigator.next_input(game, self.skill.reading_ticks, choose_row)
    }
}
