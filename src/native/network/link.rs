//! Sends and receives authenticated messages over an unreliable transport.
//!
//! A datagram is an HMAC-SHA-256 tag keyed by the join code, then the connection's ID and one
//! message in postcard's encoding. Nothing is parsed before its tag is verified.

use super::join_code::{JoinCode, Key};
use super::messages::Message;
use super::transport::{Route, Transport};
use hmac_sha256::HMAC;
use std::io::ErrorKind;
use thirteen_below::sim::TICKS_PER_SECOND;

/// Fits in one IP packet on any path.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
/// Bounds a tick's time and memory under a flood. The operating system drops the excess.
pub const MAX_DATAGRAMS_PER_TICK: usize = 256;
/// A side that receives nothing for this long is disconnected.
pub const TIMEOUT_TICKS: u32 = 5 * TICKS_PER_SECOND as u32;
/// A message that is not repeated later is sent this many times.
const REDUNDANCY: usize = 5;

/// The route to the other side, and a random ID that distinguishes each launch of a guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connection {
    pub route: Route,
    pub id: u64,
}

pub struct Link {
    transport: Box<dyn Transport>,
    key: Key,
}

impl Link {
    pub fn new(transport: impl Transport + 'static, code: JoinCode) -> Self {
        Self { transport: Box::new(transport), key: code.derive_key() }
    }

    pub fn send_message<M: Message>(&mut self, connection: Connection, message: &M) {
        let payload = postcard::to_vec(&(connection.id, message)).expect("a message serializes");
        let tag = self.start_hmac::<M>(&payload).finalize();
        self.transport.send_datagram(&[&tag, &payload[..]].concat(), connection.route);
    }

    pub fn send_redundantly(&mut self, connection: Connection, message: &impl Message) {
        for _ in 0..REDUNDANCY {
            self.send_message(connection, message);
        }
    }

    /// Returns the valid messages that have arrived, and silently drops every other datagram.
    pub fn receive_messages<M: Message>(&mut self) -> Vec<(Connection, M)> {
        let mut messages = Vec::new();
        for _ in 0..MAX_DATAGRAMS_PER_TICK {
            match self.transport.receive_datagram() {
                Ok((datagram, route)) if datagram.len() <= MAX_DATAGRAM_BYTES => {
                    if let Some((id, message)) = self.decode_datagram(&datagram) {
                        messages.push((Connection { route, id }, message));
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // An error concerns one datagram: an empty one, or an ICMP reply.
                Ok(_) | Err(_) => {}
            }
        }
        messages
    }

    fn decode_datagram<M: Message>(&self, datagram: &[u8]) -> Option<(u64, M)> {
        let (tag, payload) = datagram.split_first_chunk()?;
        let is_authentic = self.start_hmac::<M>(payload).finalize_verify(tag);
        is_authentic.then(|| postcard::from_bytes_exact(payload).ok())?
    }

    fn start_hmac<M: Message>(&self, payload: &[u8]) -> HMAC {
        let mut hmac = HMAC::new(self.key);
        hmac.update(M::DIRECTION);
        hmac.update(payload);
        hmac
    }
}

/// The warning to display when the `other_side` has sent nothing for `silent_ticks`, if any.
pub fn describe_silence(other_side: &str, silent_ticks: u32) -> Option<String> {
    let remaining_seconds =
        TIMEOUT_TICKS.saturating_sub(silent_ticks).div_ceil(TICKS_PER_SECOND as u32);
    (silent_ticks > TICKS_PER_SECOND as u32 / 2)
        .then(|| format!("no data from the {other_side}. timeout in {remaining_seconds}"))
}
