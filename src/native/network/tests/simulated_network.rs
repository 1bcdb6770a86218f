//! Delivers datagrams in memory, with seeded delay, reordering and loss.

use crate::network::transport::{Route, Transport};
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Conditions {
    /// The bounds of the one-way delay, inclusive.
    pub delay_ticks: (u64, u64),
    pub loss_percent: u32,
}

impl Conditions {
    pub const PERFECT: Self = Self { delay_ticks: (1, 1), loss_percent: 0 };
    /// A constant round trip of 167 ms.
    pub const SLOW: Self = Self { delay_ticks: (5, 5), loss_percent: 0 };
    /// A round trip of 100 to 200 ms.
    pub const LOSSY: Self = Self { delay_ticks: (3, 6), loss_percent: 5 };
    pub const OFFLINE: Self = Self { loss_percent: 100, ..Self::PERFECT };
}

#[derive(Clone)]
pub struct Datagram {
    pub arrival_tick: u64,
    pub source: SocketAddr,
    pub destination: SocketAddr,
    pub bytes: Vec<u8>,
}

pub struct SimulatedNetwork {
    pub tick: u64,
    pub conditions: Conditions,
    pub in_flight: Vec<Datagram>,
}

pub struct SimulatedSocket {
    pub network: Rc<RefCell<SimulatedNetwork>>,
    pub address: SocketAddr,
}

impl Transport for SimulatedSocket {
    fn send_datagram(&mut self, bytes: &[u8], route: Route) {
        let destination = route.remote_address;
        let network = &mut *self.network.borrow_mut();
        // The outcome depends only on the tick and the sender, so the keepalives that GGRS sends by
        // the wall clock do not affect other datagrams.
        let mut random =
            fastrand::Rng::with_seed(network.tick << 16 | u64::from(self.address.port()));
        let Conditions { delay_ticks: (min_delay, max_delay), loss_percent } = network.conditions;
        if random.u32(..100) >= loss_percent {
            let arrival_tick = network.tick + random.u64(min_delay..=max_delay);
            let (source, bytes) = (self.address, bytes.to_vec());
            network.in_flight.push(Datagram { arrival_tick, source, destination, bytes });
        }
    }

    fn receive_datagram(&mut self) -> io::Result<(Vec<u8>, Route)> {
        let SimulatedNetwork { tick, in_flight, .. } = &mut *self.network.borrow_mut();
        let has_arrived = |datagram: &Datagram| {
            datagram.destination == self.address && datagram.arrival_tick <= *tick
        };
        let index = in_flight.iter().position(has_arrived).ok_or(ErrorKind::WouldBlock)?;
        let Datagram { source, bytes, .. } = in_flight.remove(index);
        Ok((bytes, source.into()))
    }
}
