//! The driver of `--host`. It admits the guest, provides the save, and plays on without the guest.

use super::link::{Connection, Link, TIMEOUT_TICKS, describe_silence};
use super::messages::{self, CloseReason, GuestMessage, HostMessage, WaitReason};
use super::peer::{Peer, STATUS_INTERVAL_TICKS};
use super::settings::copy_settings;
use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::overlay::Status;
use crate::{print_event, report_error};
use anyhow::{Result, ensure};
use std::collections::VecDeque;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::glyphs::Color;
use thirteen_below::input::Input;
use thirteen_below::sim::{Game, Save, Screen, TICKS_PER_SECOND};

/// The most checksums that fit in a datagram. The game stalls while more are unverified.
const MAX_UNVERIFIED_CHECKSUMS: usize = 200;
const NOTICE_TICKS: u32 = 5 * TICKS_PER_SECOND as u32;

#[derive(Debug, PartialEq)]
pub enum HostState {
    /// At the title, until the first guest joins.
    Lobby,
    Playing,
    /// After a desync, with the message for the user.
    Stopped(String),
}

/// A guest that has been admitted.
struct RemoteGuest {
    connection: Connection,
    silent_ticks: u32,
    /// None until the next floor.
    initial_state: Option<InitialState>,
    verified_tick_count: u32,
    /// The checksum after each later confirmed tick.
    unverified_checksums: VecDeque<u32>,
}

pub struct Host {
    pub peer: Peer,
    pub state: HostState,
    link: Link,
    /// The address and the code, for display.
    join_instructions: String,
    guest: Option<RemoteGuest>,
    /// The last connection that was closed or refused, whose late datagrams must not reopen it.
    closed: Option<(Connection, CloseReason)>,
    tick_count: u32,
    /// The latest event, and the tick count at which it disappears.
    notice: (String, u32),
}

impl Host {
    pub fn new(
        peer: Peer,
        link: Link,
        join_instructions: String,
        initial_state: InitialState,
    ) -> Self {
        let mut host = Self {
            peer,
            state: HostState::Lobby,
            link,
            join_instructions,
            guest: None,
            closed: None,
            tick_count: 0,
            notice: Default::default(),
        };
        host.enter_lobby(initial_state);
        host
    }

    fn enter_lobby(&mut self, initial_state: InitialState) {
        self.peer.enter_lobby(&initial_state);
        // Starting a game validates the save.
        self.peer.settings = self.peer.timeline.confirmed.progress.save;
        self.state = HostState::Lobby;
    }

    fn show_notice(&mut self, message: String) {
        print_event(&message);
        self.notice = (message, self.tick_count + NOTICE_TICKS);
    }

    fn handle_message(&mut self, connection: Connection, message: GuestMessage) {
        if let GuestMessage::Hello { build } = &message {
            return self.handle_hello(connection, build);
        }
        let Some(guest) = self.guest.as_mut().filter(|guest| guest.connection == connection) else {
            if let GuestMessage::Status { .. } = message {
                let closed = self.closed.filter(|&(closed, _)| closed == connection);
                let reason = closed.map_or(CloseReason::TimedOut, |(_, reason)| reason);
                self.link.send_message(connection, &HostMessage::Close(reason));
            }
            return;
        };
        guest.silent_ticks = 0;
        match (message, &mut self.peer.session) {
            (GuestMessage::Close(reason), _) => self.remove_guest(reason),
            (GuestMessage::Rollback(message), Some(session)) => session.push_message(message),
            (GuestMessage::Status { prediction_ticks, verified_tick_count }, Some(session)) => {
                session.remote_prediction_ticks = prediction_ticks;
                while guest.verified_tick_count < verified_tick_count
                    && guest.unverified_checksums.pop_front().is_some()
                {
                    guest.verified_tick_count += 1;
                }
            }
            _ => {}
        }
    }

    fn handle_hello(&mut self, connection: Connection, build: &str) {
        let is_closed = self.closed.is_some_and(|(closed, _)| closed == connection);
        let reply = match &mut self.guest {
            _ if build != self.peer.build => {
                if !is_closed {
                    let mismatch = messages::describe_build_mismatch(&self.peer.build, build);
                    self.show_notice(format!("refused a guest. {mismatch}"));
                    self.closed = Some((connection, CloseReason::Left));
                }
                HostMessage::OtherBuild { build: self.peer.build.clone() }
            }
            _ if is_closed || matches!(self.state, HostState::Stopped(_)) => {
                HostMessage::Close(CloseReason::TimedOut)
            }
            Some(guest) if guest.connection != connection => {
                HostMessage::Wait(WaitReason::OtherGuest)
            }
            // This does not reset the timeout, so a guest that cannot receive is removed.
            Some(RemoteGuest { initial_state: Some(initial_state), .. }) => {
                HostMessage::from(*initial_state)
            }
            Some(guest) => {
                guest.silent_ticks = 0;
                HostMessage::Wait(WaitReason::FloorInProgress)
            }
            None => {
                self.guest = Some(RemoteGuest {
                    connection,
                    silent_ticks: 0,
                    initial_state: None,
                    verified_tick_count: 0,
                    unverified_checksums: VecDeque::new(),
                });
                if self.state == HostState::Playing {
                    self.show_notice("a guest joins at the next floor".into());
                }
                return;
            }
        };
        self.link.send_message(connection, &reply);
    }

    /// Restarts the game with a waiting guest, if that loses nothing. A floor is a function of the
    /// save, so before a floor's second tick the save is the whole state.
    fn start_session_if_possible(&mut self) {
        let game = &self.peer.timeline.confirmed;
        let is_floor_start = matches!(game.screen, Screen::Play | Screen::Pause)
            && (!game.floor.has_ticked() || game.floor.is_waiting());
        let guest = self.guest.as_mut().filter(|guest| guest.initial_state.is_none());
        let Some(guest) = guest.filter(|_| is_floor_start || game.screen == Screen::Title) else {
            return;
        };
        let mut save = Save { duet_enabled: 1, ..game.progress.save };
        save.update_checksum();
        let initial_state = InitialState { seed: save.seed as u32, save };
        (guest.initial_state, guest.silent_ticks) = (Some(initial_state), 0);
        self.link.send_message(guest.connection, &HostMessage::from(initial_state));
        self.peer.start_session(initial_state);
        if is_floor_start {
            self.peer.queue_confirm();
        }
        self.state = HostState::Playing;
        self.show_notice("the guest has joined".into());
    }

    fn remove_guest(&mut self, reason: CloseReason) {
        let Some(guest) = self.guest.take() else { return };
        self.closed = Some((guest.connection, reason));
        let cause = match reason {
            CloseReason::Left => "the guest has left",
            CloseReason::TimedOut => "the guest has timed out",
            CloseReason::Desync { tick } => {
                let message = self.peer.handle_desync(tick);
                report_error(&message);
                self.state = HostState::Stopped(message);
                return;
            }
        };
        self.peer.end_session();
        self.show_notice(cause.into());
    }

    /// Tells the guest that the host leaves, after the checksums that complete its recording.
    fn dismiss_guest(&mut self) {
        self.send_status();
        if let Some(guest) = self.guest.take() {
            self.link.send_redundantly(guest.connection, &HostMessage::Close(CloseReason::Left));
            self.closed = Some((guest.connection, CloseReason::Left));
        }
    }

    fn advance_game(&mut self, view: &Game, input: Input, inspector: &mut Inspector) {
        let mut guest = self.guest.as_mut().filter(|guest| guest.initial_state.is_some());
        let unverified_count = guest.as_ref().map_or(0, |guest| guest.unverified_checksums.len());
        if unverified_count < MAX_UNVERIFIED_CHECKSUMS {
            self.peer.run_tick(view, input, inspector);
        } else if let Some(session) = &mut self.peer.session {
            session.poll_messages();
        }
        while self.peer.confirm_tick() {
            if let Some(guest) = &mut guest {
                guest.unverified_checksums.push_back(self.peer.timeline.confirmed.get_checksum());
            }
        }
        if let (Some(guest), Some(session)) = (guest, &mut self.peer.session) {
            for message in session.drain_messages() {
                self.link.send_message(guest.connection, &HostMessage::Rollback(message));
            }
        }
    }

    fn send_status(&mut self) {
        if let (Some(guest), Some(session)) = (&self.guest, &self.peer.session) {
            let checksums = guest.unverified_checksums.iter().take(MAX_UNVERIFIED_CHECKSUMS);
            let status = HostMessage::Status {
                prediction_ticks: session.get_prediction_ticks(),
                first_tick: guest.verified_tick_count,
                checksums: checksums.copied().collect(),
            };
            self.link.send_message(guest.connection, &status);
        }
    }
}

impl Driver for Host {
    fn run_tick(&mut self, view: &mut Game, input: Input, inspector: &mut Inspector) {
        self.tick_count += 1;
        for (connection, message) in self.link.receive_messages() {
            self.handle_message(connection, message);
        }
        if let Some(guest) = &mut self.guest {
            guest.silent_ticks += 1;
            if guest.silent_ticks > TIMEOUT_TICKS {
                self.remove_guest(CloseReason::TimedOut);
            }
        }
        match self.state {
            HostState::Lobby => self.peer.run_lobby_tick(inspector),
            HostState::Playing => self.advance_game(view, input, inspector),
            HostState::Stopped(_) => {}
        }
        if self.tick_count.is_multiple_of(STATUS_INTERVAL_TICKS) {
            self.send_status();
        }
        self.start_session_if_possible();
        self.peer.update_view(view, input.latency_ticks, inspector);
    }

    /// The game never sleeps, because the guest may resume it at any time.
    fn poll(&mut self, _: &mut Game) -> bool {
        true
    }

    fn get_status(&self) -> Option<Status> {
        let (notice, end_tick) = &self.notice;
        let notice = if self.tick_count < *end_tick { notice.as_str() } else { "" };
        let is_paused = self.peer.timeline.predicted.screen == Screen::Pause;
        match (&self.state, &self.guest) {
            (HostState::Stopped(message), _) => Some((Color::HURT, message.clone())),
            (HostState::Lobby, _) => Some((
                Color::YELLOW,
                format!("{notice}\nwaiting for a guest\n{}", self.join_instructions),
            )),
            (_, None) if is_paused => Some((Color::YELLOW, self.join_instructions.clone())),
            (_, Some(guest @ RemoteGuest { initial_state: Some(_), .. }))
                if let Some(warning) = describe_silence("guest", guest.silent_ticks) =>
            {
                Some((Color::HURT, warning))
            }
            _ => (!notice.is_empty()).then(|| (Color::YELLOW, notice.into())),
        }
    }

    /// The confirmed progress, with the host's own settings.
    fn get_save(&self, _: &Game) -> Save {
        copy_settings(&self.peer.settings, self.peer.timeline.confirmed.progress.save)
    }

    fn restart_from(&mut self, _: &mut Game, initial_state: InitialState) {
        self.dismiss_guest();
        self.enter_lobby(initial_state);
    }

    fn runs_unfocused(&self) -> bool {
        true
    }

    fn close(&mut self, _: &Game) -> Result<()> {
        self.dismiss_guest();
        self.peer.finish_recording()?;
        ensure!(!matches!(self.state, HostState::Stopped(_)), "the game ended in a desync");
        Ok(())
    }
}
