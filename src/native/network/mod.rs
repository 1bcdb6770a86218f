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

pub use options::NetworkOptions;

use crate::driver::Driver;
use crate::options::Options;
use crate::recording::Recording;
use crate::save::{self, SaveStore};
use anyhow::{Context, Result};
use guest::Guest;
use host::Host;
use join_code::JoinCode;
use link::{Link, UdpTransport};
use peer::{Peer, Role};
use replays::ReplayPaths;
use std::io::{self, Write};
use thirteen_below::devtools::bot::{Bot, Strategy};
use thirteen_below::devtools::replay::BUILD_ID;
use thirteen_below::sim::TICKS_PER_SECOND;

/// A side that receives nothing for this long is disconnected.
const TIMEOUT_TICKS: u32 = 5 * TICKS_PER_SECOND as u32;

/// Returns the driver for `--host` or `--join`, or None without them.
pub fn create_driver(options: &Options, seed: u32) -> Result<Option<Box<dyn Driver>>> {
    let NetworkOptions { host, join, code } = &options.network;
    let role = match (host, join) {
        (None, None) => return Ok(None),
        (Some(_), _) => Role::Host,
        (None, Some(_)) => Role::Guest,
    };
    options.record.as_deref().map(Recording::check_path).transpose()?;
    let save_path = save::get_default_path()?;
    let replay_paths = ReplayPaths {
        recording: options.record.clone(),
        desync_directory: save_path.with_file_name(""),
    };
    let bot = options.bot.then(|| Bot::new(Strategy::Ordinary, role as u32));
    let mut peer = Peer::new(role, BUILD_ID.clone(), bot, replay_paths);
    let code = code.clone().unwrap_or_else(JoinCode::generate);
    if let Some(address) = *join {
        let transport =
            UdpTransport::connect(address).with_context(|| format!("cannot join {address}"))?;
        if let Some(save) = save::peek_save(&save_path) {
            peer.settings = settings::Settings::from_save(&save);
        }
        return Ok(Some(Box::new(Guest::new(peer, Link::new(transport, code), address))));
    }
    let address = host.expect("the role is host");
    let transport =
        UdpTransport::listen(address).with_context(|| format!("cannot host on {address}"))?;
    let addresses = transport.list_addresses().context("cannot list the network interfaces")?;
    for address in &addresses {
        print_event(&format!("to join: thirteen-below --join {address} --code {code}"));
    }
    let invitation = format!("address {}\ncode {code}", addresses[0]);
    let save_store = (!options.bot).then(|| SaveStore::open(save_path));
    Ok(Some(Box::new(Host::new(peer, Link::new(transport, code), invitation, seed, save_store))))
}

/// The warning to display when the `other_side` has sent nothing for `silent_ticks`, if any.
fn describe_silence(other_side: &str, silent_ticks: u32) -> Option<String> {
    let remaining_seconds =
        TIMEOUT_TICKS.saturating_sub(silent_ticks).div_ceil(TICKS_PER_SECOND as u32);
    (silent_ticks > TICKS_PER_SECOND as u32 / 2)
        .then(|| format!("no data from the {other_side}. timeout in {remaining_seconds}"))
}

/// Prints one line to standard output. Unlike `println!`, it tolerates a closed pipe.
fn print_event(message: &str) {
    if !cfg!(test) {
        let _ = writeln!(io::stdout(), "{message}");
    }
}
