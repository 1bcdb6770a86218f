//! The driver of `--join`. It confirms only the ticks whose checksum the host has sent, so its
//! recording is always a prefix of the host's.

use super::link::{Connection, Link, TIMEOUT_TICKS, describe_silence};
use super::messages::{self, CloseReason, GuestMessage, HostMessage, WaitReason};
use super::peer::{Peer, STATUS_INTERVAL_TICKS};
use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::overlay::Status;
use crate::{print_event, report_error};
use anyhow::{Result, ensure};
use std::net::SocketAddr;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::glyphs::Color;
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

/// Ticks between two `Hello` messages.
const HELLO_INTERVAL_TICKS: u32 = 10;

#[derive(Debug, PartialEq)]
pub enum GuestState {
    Connecting,
    Waiting(WaitReason),
    Playing,
    /// With the message for the user. Only the host's leaving is not a failure.
    Ended {
        reason: CloseReason,
        message: String,
        is_failure: bool,
    },
}

pub struct Guest {
    pub peer: Peer,
    pub state: GuestState,
    link: Link,
    connection: Connection,
    tick_count: u32,
    silent_ticks: u32,
    /// The host's latest checksums, and the tick of the first.
    host_checksums: (u32, Vec<u32>),
}

impl Guest {
    pub fn new(mut peer: Peer, link: Link, host_address: SocketAddr) -> Self {
        peer.enter_lobby(&InitialState { seed: 0, save: bytemuck::zeroed() });
        Self {
            peer,
            state: GuestState::Connecting,
            link,
            connection: Connection { route: host_address.into(), id: fastrand::u64(..) },
            tick_count: 0,
            silent_ticks: 0,
            host_checksums: Default::default(),
        }
    }

    fn handle_message(&mut self, message: HostMessage) {
        self.silent_ticks = 0;
        match (message, &mut self.peer.session) {
            // The host has missed the guest's last message.
            (HostMessage::Status { .. }, _)
                if let GuestState::Ended { reason, .. } = self.state =>
            {
                self.link.send_message(self.connection, &GuestMessage::Close(reason));
            }
            _ if matches!(self.state, GuestState::Ended { .. }) => {}
            (HostMessage::OtherBuild { build }, None) => {
                let message = messages::describe_build_mismatch(&build, &self.peer.build);
                self.end_game(CloseReason::Left, message, true);
            }
            (HostMessage::Wait(reason), None) => self.state = GuestState::Waiting(reason),
            (HostMessage::Start { seed, save }, None) => {
                if let Ok(save) = bytemuck::try_pod_read_unaligned(&save) {
                    print_event("joined the host");
                    self.peer.start_session(InitialState { seed, save });
                    self.state = GuestState::Playing;
                }
            }
            (HostMessage::Rollback(message), Some(session)) => session.push_message(message),
            (HostMessage::Status { prediction_ticks, first_tick, checksums }, Some(session)) => {
                session.remote_prediction_ticks = prediction_ticks;
                let (known_tick, known) = &self.host_checksums;
                if (first_tick, checksums.len()) > (*known_tick, known.len()) {
                    self.host_checksums = (first_tick, checksums);
                }
            }
            (HostMessage::Close(CloseReason::Left), _) => {
                self.verify_ticks();
                self.end_game(CloseReason::Left, "the host has left".into(), false);
            }
            (HostMessage::Close(reason), _) => {
                let message = "the host has dropped the connection. join again to play on";
                self.end_game(reason, message.into(), true);
            }
            _ => {}
        }
    }

    /// Confirms the ticks that the host has confirmed, up to the first with another checksum.
    fn verify_ticks(&mut self) {
        let (first_tick, checksums) = &self.host_checksums;
        while let Some(index) =
            self.peer.timeline.get_confirmed_tick_count().checked_sub(*first_tick)
            && let Some(&expected) = checksums.get(index as usize)
            && self.peer.confirm_tick()
        {
            if self.peer.timeline.confirmed.get_checksum() != expected {
                let tick = self.peer.timeline.get_confirmed_tick_count();
                let message = self.peer.handle_desync(tick);
                return self.end_game(CloseReason::Desync { tick }, message, true);
            }
        }
    }

    /// Does nothing if the game has already ended.
    fn end_game(&mut self, reason: CloseReason, message: String, is_failure: bool) {
        if matches!(self.state, GuestState::Ended { .. }) {
            return;
        }
        if is_failure {
            report_error(&message);
        } else {
            print_event(&message);
        }
        self.link.send_redundantly(self.connection, &GuestMessage::Close(reason));
        self.peer.session = None;
        self.state = GuestState::Ended { reason, message, is_failure };
    }

    fn handle_timeout(&mut self) {
        let message = match self.state {
            GuestState::Connecting => format!(
                "no answer from {}. check the address, the code, and the version and firewall of the host",
                self.connection.route.remote_address
            ),
            _ => "the host has timed out".into(),
        };
        self.end_game(CloseReason::TimedOut, message, true);
    }

    fn send_session_messages(&mut self) {
        let Some(session) = &mut self.peer.session else { return };
        for message in session.drain_messages() {
            self.link.send_message(self.connection, &GuestMessage::Rollback(message));
        }
        if self.tick_count.is_multiple_of(STATUS_INTERVAL_TICKS) {
            let status = GuestMessage::Status {
                prediction_ticks: session.get_prediction_ticks(),
                verified_tick_count: self.peer.timeline.get_confirmed_tick_count(),
            };
            self.link.send_message(self.connection, &status);
        }
    }
}

impl Driver for Guest {
    fn run_tick(&mut self, view: &mut Game, input: Input, inspector: &mut Inspector) {
        self.silent_ticks += 1;
        for (connection, message) in self.link.receive_messages() {
            if connection.id == self.connection.id {
                self.handle_message(message);
            }
        }
        if self.silent_ticks > TIMEOUT_TICKS {
            self.handle_timeout();
        }
        match self.state {
            GuestState::Connecting | GuestState::Waiting(_) => {
                if self.tick_count.is_multiple_of(HELLO_INTERVAL_TICKS) {
                    let hello = GuestMessage::Hello { build: self.peer.build.clone() };
                    self.link.send_message(self.connection, &hello);
                }
                self.peer.run_lobby_tick(inspector);
            }
            GuestState::Playing => {
                self.peer.run_tick(view, input, inspector);
                self.verify_ticks();
                self.send_session_messages();
            }
            GuestState::Ended { .. } => {}
        }
        self.tick_count += 1;
        self.peer.update_view(view, input.latency_ticks, inspector);
    }

    /// The game never sleeps, because the host may resume it at any time.
    fn poll(&mut self, _: &mut Game) -> bool {
        true
    }

    fn get_status(&self) -> Option<Status> {
        let message = match &self.state {
            GuestState::Connecting => {
                format!("connecting to {}", self.connection.route.remote_address)
            }
            GuestState::Waiting(WaitReason::FloorInProgress) => "joining at the next floor".into(),
            GuestState::Waiting(WaitReason::OtherGuest) => "waiting: the host has a guest".into(),
            GuestState::Playing => {
                return Some((Color::HURT, describe_silence("host", self.silent_ticks)?));
            }
            GuestState::Ended { message, .. } => return Some((Color::HURT, message.clone())),
        };
        Some((Color::YELLOW, message))
    }

    fn runs_unfocused(&self) -> bool {
        true
    }

    fn close(&mut self, _: &Game) -> Result<()> {
        self.end_game(CloseReason::Left, "left the game".into(), false);
        self.peer.finish_recording()?;
        let has_failed = matches!(self.state, GuestState::Ended { is_failure: true, .. });
        ensure!(!has_failed, "the network game has failed");
        Ok(())
    }
}
