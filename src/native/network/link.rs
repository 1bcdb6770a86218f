//! Sends and receives authenticated messages over an unreliable transport.
//!
//! A datagram is an HMAC-SHA-256 tag keyed by the join code, then the connection's ID and one
//! message in postcard's encoding. Nothing is parsed before its tag is verified.

use super::join_code::JoinCode;
use super::messages::Message;
use hmac_sha256::HMAC;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use thirteen_below::sim::TICKS_PER_SECOND;

/// Fits in one IP packet on any path.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
/// Bounds a tick's time and memory under a flood. The operating system drops the excess.
pub const MAX_DATAGRAMS_PER_TICK: usize = 256;
/// A side that receives nothing for this long is disconnected.
pub const TIMEOUT_TICKS: u32 = 5 * TICKS_PER_SECOND as u32;
/// A message that is not repeated later is sent this many times.
const REDUNDANCY: usize = 5;

/// A non-blocking datagram socket.
pub trait Transport {
    /// A failure is equivalent to packet loss, so it is not reported.
    fn send_datagram(&mut self, datagram: &[u8], address: SocketAddr);

    /// As [`UdpSocket::recv_from`].
    fn receive_datagram(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)>;
}

/// The other side's address, and a random ID that distinguishes each launch of a guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connection {
    pub address: SocketAddr,
    pub id: u64,
}

pub struct Link {
    transport: Box<dyn Transport>,
    key: Vec<u8>,
}

impl Link {
    pub fn new(transport: impl Transport + 'static, code: JoinCode) -> Self {
        Self { transport: Box::new(transport), key: code.to_key() }
    }

    pub fn send_message<M: Message>(&mut self, connection: Connection, message: &M) {
        let payload = postcard::to_vec(&(connection.id, message)).expect("a message serializes");
        let tag = self.start_hmac::<M>(&payload).finalize();
        self.transport.send_datagram(&[&tag, &payload[..]].concat(), connection.address);
    }

    pub fn send_redundantly(&mut self, connection: Connection, message: &impl Message) {
        for _ in 0..REDUNDANCY {
            self.send_message(connection, message);
        }
    }

    /// Returns the valid messages that have arrived, and silently drops every other datagram.
    pub fn receive_messages<M: Message>(&mut self) -> Vec<(Connection, M)> {
        // The extra byte reveals a truncated datagram.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        let mut messages = Vec::new();
        for _ in 0..MAX_DATAGRAMS_PER_TICK {
            match self.transport.receive_datagram(&mut buffer) {
                Ok((length @ ..=MAX_DATAGRAM_BYTES, address)) => {
                    if let Some((id, message)) = self.decode_datagram(&buffer[..length]) {
                        messages.push((Connection { address, id }, message));
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // An error concerns one datagram: an ICMP reply, or on Windows an oversized one.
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
        let mut hmac = HMAC::new(&self.key);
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

pub struct UdpTransport {
    socket: UdpSocket,
    is_connected: bool,
}

impl UdpTransport {
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, is_connected: false })
    }

    /// Opens a socket that receives from `host_address` only.
    pub fn connect(host_address: SocketAddr) -> io::Result<Self> {
        let local_ip = match host_address.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let Self { socket, .. } = Self::listen((local_ip, 0).into())?;
        socket.connect(host_address)?;
        Ok(Self { socket, is_connected: true })
    }

    /// Returns at least one address of the socket, with loopback last. It sends nothing.
    pub fn list_addresses(&self) -> io::Result<Vec<SocketAddr>> {
        let bound = self.socket.local_addr()?;
        let mut addresses = Vec::new();
        if bound.ip().is_unspecified() {
            let mut interfaces = if_addrs::get_if_addrs()?;
            interfaces.retain(|interface| interface.ip().is_ipv4() == bound.is_ipv4());
            interfaces.sort_by_key(|interface| (interface.is_loopback(), !interface.is_oper_up()));
            addresses
                .extend(interfaces.iter().map(|each| SocketAddr::new(each.ip(), bound.port())));
        }
        if addresses.is_empty() {
            addresses.push(bound);
        }
        Ok(addresses)
    }
}

impl Transport for UdpTransport {
    fn send_datagram(&mut self, datagram: &[u8], address: SocketAddr) {
        // macOS rejects a destination on a connected socket.
        let _ = if self.is_connected {
            self.socket.send(datagram)
        } else {
            self.socket.send_to(datagram, address)
        };
    }

    fn receive_datagram(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        self.socket.recv_from(buffer)
    }
}
