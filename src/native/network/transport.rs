//! Sends and receives datagrams.

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

/// The largest datagram, or batch of coalesced datagrams, that a socket returns.
const BUFFER_BYTES: usize = 1 << 16;

/// The two ends of a datagram's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub remote_address: SocketAddr,
    /// A reply must leave from the address that was asked, or a stateful firewall drops it.
    /// With None, the operating system chooses.
    pub local_ip: Option<IpAddr>,
}

impl From<SocketAddr> for Route {
    fn from(remote_address: SocketAddr) -> Self {
        Self { remote_address, local_ip: None }
    }
}

/// A non-blocking datagram socket.
pub trait Transport {
    /// A failure is equivalent to packet loss, so it is not reported.
    fn send_datagram(&mut self, datagram: &[u8], route: Route);

    /// Fails with [`io::ErrorKind::WouldBlock`] if no datagram has arrived.
    fn receive_datagram(&mut self) -> io::Result<(Vec<u8>, Route)>;
}

pub struct UdpTransport {
    socket: UdpSocket,
    /// Provides each datagram's local address, which `std` does not. None on a network stack that
    /// rejects its socket options, as Wine 8's does.
    state: Option<UdpSocketState>,
    buffer: Vec<u8>,
    /// The rest of the last batch.
    received: VecDeque<(Vec<u8>, Route)>,
}

impl UdpTransport {
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let state = UdpSocketState::new((&socket).into()).ok();
        Ok(Self { socket, state, buffer: vec![0; BUFFER_BYTES], received: VecDeque::new() })
    }

    /// Opens a socket on any free port, from which `host_ip` can be reached.
    pub fn open_towards(host_ip: IpAddr) -> io::Result<Self> {
        let local_ip: IpAddr = match (host_ip.is_ipv4(), host_ip.is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::listen((local_ip, 0).into())
    }

    /// Returns at least one address of the socket, with loopback last. It sends nothing.
    pub fn list_addresses(&self) -> io::Result<Vec<SocketAddr>> {
        let bound = self.socket.local_addr()?;
        if !bound.ip().is_unspecified() {
            return Ok(vec![bound]);
        }
        let mut interfaces = if_addrs::get_if_addrs()?;
        interfaces.retain(|interface| interface.ip().is_ipv4() == bound.is_ipv4());
        interfaces.sort_by_key(|interface| (interface.is_loopback(), !interface.is_oper_up()));
        let addresses = interfaces.iter().map(|each| SocketAddr::new(each.ip(), bound.port()));
        Ok(if interfaces.is_empty() { vec![bound] } else { addresses.collect() })
    }
}

impl Transport for UdpTransport {
    fn send_datagram(&mut self, contents: &[u8], route: Route) {
        let Route { remote_address: destination, local_ip: src_ip } = route;
        let transmit = Transmit { destination, src_ip, contents, ecn: None, segment_size: None };
        let _ = match &self.state {
            Some(state) => state.try_send((&self.socket).into(), &transmit),
            None => self.socket.send_to(contents, destination).map(drop),
        };
    }

    fn receive_datagram(&mut self) -> io::Result<(Vec<u8>, Route)> {
        let Some(state) = &self.state else {
            let (length, address) = self.socket.recv_from(&mut self.buffer)?;
            return Ok((self.buffer[..length].to_vec(), address.into()));
        };
        if self.received.is_empty() {
            let mut metadata = [RecvMeta::default()];
            let buffers = &mut [IoSliceMut::new(&mut self.buffer)];
            state.recv((&self.socket).into(), buffers, &mut metadata)?;
            let [RecvMeta { addr, dst_ip, len, stride, .. }] = metadata;
            let route = Route { remote_address: addr, local_ip: dst_ip };
            let datagrams = self.buffer[..len].chunks(stride.max(1));
            self.received.extend(datagrams.map(|datagram| (datagram.to_vec(), route)));
        }
        self.received.pop_front().ok_or_else(|| io::Error::other("the datagram is empty"))
    }
}
