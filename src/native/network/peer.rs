//! What the host and the guest have in common: one player's side of the shared game.

use super::input::{PlayerInput, Press};
use super::replays::Replays;
use super::session::{Role, Session};
use super::settings::{copy_settings, intercept_press};
use super::timeline::Timeline;
use crate::inspector::Inspector;
use crate::player::apply_bot;
use crate::{print_event, report_error};
use anyhow::Result;
use ggrs::GgrsRequest;
use std::collections::VecDeque;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::input::{Button, Input};
use thirteen_below::sim::{Game, Save, Screen, TICKS_PER_SECOND};

/// Ticks between two status messages.
pub const STATUS_INTERVAL_TICKS: u32 = 3;

pub struct Peer {
    role: Role,
    pub build: String,
    pub settings: Save,
    pub timeline: Timeline,
    /// None while the other side is absent.
    pub session: Option<Session>,
    pub bot: Option<Bot>,
    replays: Replays,
    /// A button press that no tick has taken yet.
    pending_press: Option<Press>,
    /// The number of ticks that the predicted game has played with every input received.
    settled_tick_count: u32,
    /// The ticks rolled back on each tick of the last second.
    rollback_depths: VecDeque<u32>,
}

impl Peer {
    pub fn new(role: Role, build: String, bot: Option<Bot>, replays: Replays) -> Self {
        Self {
            role,
            build,
            settings: bytemuck::zeroed(),
            timeline: Timeline::new(),
            session: None,
            bot,
            replays,
            pending_press: None,
            settled_tick_count: 0,
            rollback_depths: VecDeque::from([0; TICKS_PER_SECOND as usize]),
        }
    }

    /// Ends the current game, and shows the title of `initial_state` without a session.
    pub fn enter_lobby(&mut self, initial_state: &InitialState) {
        self.finish_recording().unwrap_or_else(report_error);
        self.timeline.restart_from(initial_state);
        (self.session, self.pending_press, self.settled_tick_count) = (None, None, 0);
    }

    /// Animates the title by one tick, which is not recorded.
    pub fn run_lobby_tick(&mut self, inspector: &mut Inspector) {
        self.timeline.predict_tick(Default::default(), inspector);
        self.timeline.confirm_tick();
    }

    /// Ends the current game, and starts one with the other side.
    pub fn start_session(&mut self, initial_state: InitialState) {
        self.enter_lobby(&initial_state);
        self.replays.start_recording(initial_state);
        self.session = Some(Session::new(self.role));
    }

    /// Presses Confirm on the next tick that the game plays.
    pub fn queue_confirm(&mut self) {
        let input = Input { button: Button::Confirm, ..Input::default() };
        self.pending_press = PlayerInput::new(input, &self.timeline.predicted).press;
    }

    /// Advances the predicted game, by no tick if the session stalls. `view` is what the player saw.
    pub fn run_tick(&mut self, view: &Game, input: Input, inspector: &mut Inspector) {
        let mut input = self.bot.as_mut().map_or(input, |bot| apply_bot(bot, view, input));
        intercept_press(&mut self.settings, &mut input, &self.timeline.predicted);
        let mut input = PlayerInput::new(input, &self.timeline.predicted);
        input.press = self.pending_press.take().or(input.press);
        let Some(session) = &mut self.session else {
            self.timeline.predict_tick([input, PlayerInput::default()], inspector);
            self.settled_tick_count = self.timeline.get_predicted_tick_count();
            return;
        };
        let requests = session.advance_tick(&mut input);
        self.pending_press = input.press.filter(|press| press.button != Button::None);
        if !requests.is_empty() {
            self.settled_tick_count = session.get_received_tick_count();
        }
        let mut rollback_depth = 0;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    self.timeline.save_snapshot();
                    cell.save(frame, None, None);
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    rollback_depth = self.timeline.get_predicted_tick_count() - frame as u32;
                    self.timeline.roll_back_to(frame as u32);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.timeline.predict_tick([inputs[0].0, inputs[1].0], inspector);
                }
            }
        }
        self.rollback_depths.pop_front();
        self.rollback_depths.push_back(rollback_depth);
    }

    /// Ends the session, and accepts the prediction as final, so that the picture does not jump.
    pub fn end_session(&mut self) {
        self.timeline.merger.releases_partner |= self.session.take().is_some();
        self.settled_tick_count = self.timeline.get_predicted_tick_count();
    }

    /// Confirms and records the next tick, if no rollback can change it. Returns whether it did.
    pub fn confirm_tick(&mut self) -> bool {
        let get_depth =
            |game: &Game| (game.screen != Screen::Title).then_some(game.progress.run.depth);
        let previous_depth = get_depth(&self.timeline.confirmed);
        if self.timeline.get_confirmed_tick_count() >= self.settled_tick_count {
            return false;
        }
        let Some(input) = self.timeline.confirm_tick() else { return false };
        let game = &self.timeline.confirmed;
        self.replays.record_tick(input, game);
        if let Some(depth) = get_depth(game).filter(|&depth| Some(depth) != previous_depth) {
            print_event(&format!("floor {depth}"));
        }
        true
    }

    /// Makes `view` the predicted game as this player sees and hears it, and updates F3.
    pub fn update_view(&mut self, view: &mut Game, latency_ticks: i32, inspector: &mut Inspector) {
        view.copy_live_state(&self.timeline.predicted);
        if self.role == Role::Guest {
            view.view_from_partner();
        }
        view.view_with_latency(latency_ticks);
        let save = &mut view.progress.save;
        *save = Save { duet_enabled: save.duet_enabled, ..copy_settings(&self.settings, *save) };
        self.timeline.notes.write_output(&mut view.tracker);
        inspector.network_lines = self.format_statistics();
    }

    /// The lines for the F3 panel.
    fn format_statistics(&self) -> Vec<String> {
        let Some(session) = &self.session else { return Vec::new() };
        let round_trip = session.get_round_trip_ms().map_or("-".into(), |ms| ms.to_string());
        let depths = || self.rollback_depths.iter().copied();
        let (total, max) = (depths().sum::<u32>(), depths().fold(0, u32::max));
        vec![format!("round trip {round_trip} ms"), format!("rolled back {total}/s, max {max}")]
    }

    /// Writes this side's replay, and returns the message for the user.
    pub fn handle_desync(&mut self, tick: u32) -> String {
        self.session = None;
        match self.replays.write_desync_replay(&self.timeline.confirmed, self.role, tick) {
            Ok(path) => format!("desync at tick {tick}. the replay is {}", path.display()),
            Err(error) => format!("desync at tick {tick}. {error:#}"),
        }
    }

    pub fn finish_recording(&mut self) -> Result<()> {
        self.replays.recording.finish(&self.timeline.confirmed)
    }
}
