//! The duet over UDP, with rollback. `docs/network.md` describes the protocol.
//!
//! The [`Host`] and the [`Guest`] are drivers that manage the connection. Each has a [`Peer`],
//! which plays the game. Every timer counts ticks, so that tests can run on a simulated clock.

mod guest;
mod host;
mod input;
mod join_code;
mod link;
mod messages;
mod notes;
mod options;
mod peer;
mod replays;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;

pub use options::NetworkOptions;

use crate::driver::Driver;
use crate::recording::Recording;
use crate::{print_event, save};
use anyhow::{Context, Result};
use guest::Guest;
use host::Host;
use join_code::JoinCode;
use link::Link;
use peer::Peer;
use replays::Replays;
use session::Role;
use std::path::Path;
use thirteen_below::devtools::bot::{Bot, Strategy};
use thirteen_below::devtools::replay::{BUILD_ID, InitialState};
use transport::UdpTransport;

/// Returns the driver for `--host` or `--join`, or None without them.
pub fn create_driver(
    NetworkOptions { host, join, code }: &NetworkOptions,
    initial_state: InitialState,
    recording_path: Option<&Path>,
    is_bot: bool,
) -> Result<Option<Box<dyn Driver>>> {
    let Some(address) = host.or(*join) else { return Ok(None) };
    let role = if host.is_some() { Role::Host } else { Role::Guest };
    recording_path.map(Recording::check_path).transpose()?;
    let save_path = save::get_default_path()?;
    let replays = Replays::new(recording_path.map(Path::to_owned), save_path.with_file_name(""));
    let bot = is_bot.then(|| Bot::new(Strategy::Ordinary, role as u32));
    let mut peer = Peer::new(role, BUILD_ID.into(), bot, replays);
    let code =
        code.clone().map_or_else(JoinCode::generate, Ok).context("cannot generate a code")?;
    if role == Role::Guest {
        let transport = UdpTransport::open_towards(address.ip())
            .with_context(|| format!("cannot join {address}"))?;
        peer.settings = save::peek_save(&save_path).unwrap_or_else(bytemuck::zeroed);
        return Ok(Some(Box::new(Guest::new(peer, Link::new(transport, code), address))));
    }
    let transport =
        UdpTransport::listen(address).with_context(|| format!("cannot host on {address}"))?;
    let addresses = transport.list_addresses().context("cannot list the network interfaces")?;
    for address in &addresses {
        print_event(&format!("to join: thirteen-below --join {address} --code {code}"));
    }
    let join_instructions = format!("address {}\ncode {code}", addresses[0]);
    let link = Link::new(transport, code);
    Ok(Some(Box::new(Host::new(peer, link, join_instructions, initial_state))))
}
