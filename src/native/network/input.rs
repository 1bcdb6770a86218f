//! One player's input as it is sent, and the merge of both players' into the simulation's.

use serde::{Deserialize, Serialize};
use std::mem;
use thirteen_below::input::{Button, Input, MAX_DEFLECTION};
use thirteen_below::point::Point;
use thirteen_below::sim::{Game, Screen, hash_word};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Button")]
enum ButtonDefinition {
    None,
    Confirm,
    Tap,
    Pause,
    Suspend,
}

/// The narrow types bound the values that the other side can pass to the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput {
    steer: [i8; 2],
    latency_ticks: u8,
    pub press: Option<Press>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Press {
    #[serde(with = "ButtonDefinition")]
    pub button: Button,
    tap_y: i16,
    is_dash: bool,
    /// The [`hash_context`] of the game that the player saw.
    context: i32,
}

impl PlayerInput {
    /// Combines all local devices in `input`. `game` is the state that the player has seen.
    pub fn new(input: Input, game: &Game) -> Self {
        let steer = input.steer + input.partner_steer;
        let steer = steer.scale_by(MAX_DEFLECTION, steer.get_length().max(MAX_DEFLECTION));
        let is_pressed = input.button != Button::None || input.action_mask != 0;
        Self {
            steer: [steer.x() as i8, steer.y() as i8],
            latency_ticks: input.latency_ticks.clamp(0, u8::MAX.into()) as u8,
            press: is_pressed.then(|| Press {
                button: input.button,
                tap_y: input.tap_y.clamp((-i16::MAX).into(), i16::MAX.into()) as i16,
                is_dash: input.action_mask != 0,
                context: hash_context(game),
            }),
        }
    }

    /// The input for the first hero alone. A press that was meant for another context is dropped:
    /// the other player's press, which this player had not seen yet, came first.
    fn resolve_against(self, game: &Game) -> Input {
        let steer = Point::new(self.steer[0].into(), self.steer[1].into());
        let input = Input { steer, latency_ticks: self.latency_ticks.into(), ..Input::default() };
        match self.press {
            Some(Press { button, tap_y, is_dash, context }) if context == hash_context(game) => {
                Input { button, tap_y: tap_y.into(), action_mask: is_dash.into(), ..input }
            }
            _ => input,
        }
    }
}

/// Hashes what determines the meaning of a press: the screen, and in a menu also the cursor, its
/// row and the save, which a purchase changes.
fn hash_context(game: &Game) -> i32 {
    let Game { screen, menu, progress, .. } = game;
    let words = match screen {
        Screen::Play => [0; 3],
        _ => [menu.cursor, menu.get_highlighted_row() as i32, progress.save.checksum],
    };
    words.into_iter().fold(*screen as i32, |hash, word| hash_word(hash_word(hash) ^ word))
}

/// Predicts that steering is held, and that a press is not repeated.
pub struct PredictHeldSteering;

impl ggrs::InputPredictor<PlayerInput> for PredictHeldSteering {
    fn predict(previous: PlayerInput) -> PlayerInput {
        PlayerInput { press: None, ..previous }
    }
}

/// It is part of the state that a rollback restores.
#[derive(Clone, Copy, Default)]
pub struct InputMerger {
    /// The latency for a dash of the guest's that was deferred to the next tick.
    deferred_latency_ticks: Option<i32>,
    /// Whether the next tick transfers the second hero to the companion.
    pub releases_partner: bool,
}

impl InputMerger {
    /// Returns the input for the next tick of `game`. Of two buttons on one tick, the host's counts.
    ///
    /// An [`Input`] has one latency, so on the tick of a dash it is the dashing player's. If both
    /// dash on one tick, the guest's dash follows a tick later with a latency that is a tick
    /// longer, which leaves its offset from the beat unchanged.
    pub fn merge_inputs(&mut self, game: &Game, inputs: [PlayerInput; 2]) -> Input {
        let [host, guest] = inputs.map(|input| input.resolve_against(game));
        let Input { button, tap_y, .. } = if host.button == Button::None { guest } else { host };
        let mut merged = Input { partner_steer: guest.steer, button, tap_y, ..host };
        // Steering would move the cursor off the row that the press was meant for.
        if game.screen != Screen::Play && button != Button::None {
            (merged.steer, merged.partner_steer) = (Point::ZERO, Point::ZERO);
        }
        let guest_latency_ticks = mem::take(&mut self.deferred_latency_ticks)
            .or((guest.action_mask != 0).then_some(guest.latency_ticks));
        match guest_latency_ticks {
            Some(ticks) if host.action_mask != 0 => self.deferred_latency_ticks = Some(ticks + 1),
            Some(ticks) => {
                (merged.action_mask, merged.latency_ticks) = (Input::PARTNER_DASH_BIT, ticks)
            }
            None => {}
        }
        if mem::take(&mut self.releases_partner) {
            merged.action_mask |= Input::RELEASE_PARTNER_BIT;
        }
        merged
    }
}
