//! A GGRS session, which exchanges inputs, predicts the missing ones and requests rollbacks.
//!
//! GGRS's own timeout, pacing and desync detection are unused: they follow the wall clock, and a
//! lost datagram skips a checksum.

use super::input::{PlayerInput, PredictHeldSteering};
use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// The game stalls when it is this far ahead of the other side's inputs.
pub const MAX_PREDICTION_TICKS: u32 = 16;
/// The minimum number of ticks between two that the leading side skips.
const MIN_SKIP_INTERVAL_TICKS: u32 = 10;
/// The weight of each tick in the moving average of the lead.
const LEAD_SMOOTHING: f32 = 1. / 16.;

/// The discriminant is the player's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Host = 0,
    Guest = 1,
}

pub struct Config;

impl ggrs::Config for Config {
    type Input = PlayerInput;
    type InputPredictor = PredictHeldSteering;
    /// The timeline keeps the snapshots, so that it can reuse their memory.
    type State = ();
    type Address = ();
}

/// GGRS's end of the channels to and from the link.
struct ChannelSocket {
    incoming: Receiver<Message>,
    outgoing: Sender<Message>,
}

impl ggrs::NonBlockingSocket<()> for ChannelSocket {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.outgoing.send(message.clone()).expect("the session owns both ends");
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        self.incoming.try_iter().map(|message| ((), message)).collect()
    }
}

pub struct Session {
    ggrs: P2PSession<Config>,
    role: Role,
    incoming: Sender<Message>,
    outgoing: Receiver<Message>,
    /// The latest frame for which GGRS has a local input. It ignores a second one.
    last_input_frame: ggrs::Frame,
    /// The other side's latest [`Self::get_prediction_ticks`].
    pub remote_prediction_ticks: u8,
    /// The average number of ticks by which this side is ahead of the other.
    lead_ticks: f32,
    ticks_since_skip: u32,
}

impl Session {
    pub fn new(role: Role) -> Self {
        let ((incoming, socket_incoming), (socket_outgoing, outgoing)) =
            (mpsc::channel(), mpsc::channel());
        let socket = ChannelSocket { incoming: socket_incoming, outgoing: socket_outgoing };
        let unreachable_timeout = Duration::from_secs(u32::MAX.into());
        let ggrs = SessionBuilder::new()
            .with_max_prediction_window(MAX_PREDICTION_TICKS as usize)
            .with_disconnect_timeout(unreachable_timeout)
            .add_player(PlayerType::Local, role as usize)
            .and_then(|builder| builder.add_player(PlayerType::Remote(()), 1 - role as usize))
            .and_then(|builder| builder.start_p2p_session(socket))
            .expect("the configuration is valid");
        Self {
            ggrs,
            role,
            incoming,
            outgoing,
            last_input_frame: ggrs::NULL_FRAME,
            remote_prediction_ticks: 0,
            lead_ticks: 0.,
            ticks_since_skip: 0,
        }
    }

    pub fn push_message(&mut self, message: Message) {
        self.incoming.send(message).expect("the session owns both ends");
    }

    pub fn drain_messages(&mut self) -> impl Iterator<Item = Message> {
        self.outgoing.try_iter()
    }

    /// Processes the received messages without advancing.
    pub fn poll_messages(&mut self) {
        self.ggrs.poll_remote_clients();
        self.ggrs.events().for_each(drop);
    }

    /// Processes the received messages, and returns the steps to apply to the game. It takes the
    /// press out of `input`, unless the session is starting or stalled and has no tick for it.
    pub fn advance_tick(&mut self, input: &mut PlayerInput) -> Vec<GgrsRequest<Config>> {
        self.poll_messages();
        if self.ggrs.current_state() != SessionState::Running || self.update_pacing(input) {
            return Vec::new();
        }
        self.ggrs.add_local_input(self.role as usize, *input).expect("the player is local");
        if self.last_input_frame != self.ggrs.current_frame() {
            self.last_input_frame = self.ggrs.current_frame();
            input.press = None;
        }
        self.ggrs.advance_frame().expect("the session is running and has its input")
    }

    /// Returns whether to skip this tick, so that both sides predict equally far.
    fn update_pacing(&mut self, input: &PlayerInput) -> bool {
        let difference =
            f32::from(self.get_prediction_ticks()) - f32::from(self.remote_prediction_ticks);
        self.lead_ticks += (difference / 2. - self.lead_ticks) * LEAD_SMOOTHING;
        self.ticks_since_skip += 1;
        let skips = self.lead_ticks > 1.
            && self.ticks_since_skip >= MIN_SKIP_INTERVAL_TICKS
            && input.press.is_none();
        if skips {
            (self.lead_ticks, self.ticks_since_skip) = (self.lead_ticks - 1., 0);
        }
        skips
    }

    /// The number of played ticks for which both inputs have been received. After the steps of an
    /// [`Self::advance_tick`] that returned any, the game has played those ticks correctly.
    pub fn get_received_tick_count(&self) -> u32 {
        (self.ggrs.confirmed_frame() + 1).min(self.ggrs.current_frame()) as u32
    }

    pub fn get_prediction_ticks(&self) -> u8 {
        (self.ggrs.current_frame() as u32 - self.get_received_tick_count()) as u8
    }

    /// None during the first second.
    pub fn get_round_trip_ms(&self) -> Option<u128> {
        self.ggrs.network_stats(1 - self.role as usize).ok().map(|statistics| statistics.ping)
    }
}
