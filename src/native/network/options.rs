//! The command-line options of network play.

use super::join_code::JoinCode;
use clap::{ArgGroup, Args};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Network play")]
#[command(group = ArgGroup::new("role").args(["host", "join"]).conflicts_with_all(["lab", "replay"]))]
pub struct NetworkOptions {
    /// Host a duet on this UDP port, on every IPv4 interface unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = parse_listen_address)]
    pub host: Option<SocketAddr>,
    /// Join a duet
    #[arg(long, value_name = "HOST:PORT", value_parser = resolve_host_address)]
    #[arg(requires = "code", conflicts_with = "seed")]
    pub join: Option<SocketAddr>,
    /// The join code [default for the host: random]
    #[arg(long, requires = "role")]
    pub code: Option<JoinCode>,
}

fn parse_listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_every_interface = text.parse().map(|port: u16| (Ipv4Addr::UNSPECIFIED, port).into());
    on_every_interface
        .or_else(|_| text.parse())
        .map_err(|_| "expected a port such as 7777, or an address such as 192.168.1.5:7777")
}

/// Prefers IPv4, on which a host listens by default.
fn resolve_host_address(text: &str) -> Result<SocketAddr, String> {
    let addresses = text.to_socket_addrs().map_err(|error| {
        format!("expected a host and a port, such as 192.168.1.5:7777: {error}")
    })?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the host has no address".into())
}
