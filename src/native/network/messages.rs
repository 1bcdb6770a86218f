//! The messages of the protocol. Any of them may be lost, duplicated or reordered.
//!
//! The first variant of each direction keeps its encoding in every build, so that different builds
//! can exchange their names.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use thirteen_below::devtools::replay::InitialState;

pub trait Message: Serialize + DeserializeOwned {
    /// Is part of the authenticated data, so that a datagram cannot be reflected to its sender.
    const DIRECTION: &str;
}

#[derive(Debug, Serialize, Deserialize)]
pub enum GuestMessage {
    /// Repeated until the host answers with [`HostMessage::Start`].
    Hello {
        build: String,
    },
    Rollback(ggrs::Message),
    /// The guest has verified the checksums of the first `verified_tick_count` ticks.
    Status {
        prediction_ticks: u8,
        verified_tick_count: u32,
    },
    Close(CloseReason),
}

impl Message for GuestMessage {
    const DIRECTION: &str = "thirteen-below guest to host";
}

#[derive(Debug, Serialize, Deserialize)]
pub enum HostMessage {
    /// Refuses the guest, and names the host's build.
    OtherBuild {
        build: String,
    },
    Wait(WaitReason),
    /// The fields of an `InitialState`.
    Start {
        seed: u32,
        save: Vec<u8>,
    },
    Rollback(ggrs::Message),
    /// `checksums[0]` is of the game after `first_tick + 1` ticks.
    Status {
        prediction_ticks: u8,
        first_tick: u32,
        checksums: Vec<u32>,
    },
    Close(CloseReason),
}

impl From<InitialState> for HostMessage {
    fn from(InitialState { seed, save }: InitialState) -> Self {
        Self::Start { seed, save: bytemuck::bytes_of(&save).into() }
    }
}

impl Message for HostMessage {
    const DIRECTION: &str = "thirteen-below host to guest";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitReason {
    FloorInProgress,
    OtherGuest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CloseReason {
    Left,
    TimedOut,
    /// The checksums after `tick` ticks are the first that differ.
    Desync {
        tick: u32,
    },
}

/// Describes a refusal. The builds are escaped, because one of them came from the network.
pub fn describe_build_mismatch(host_build: &str, guest_build: &str) -> String {
    let (host_build, guest_build) = (host_build.escape_default(), guest_build.escape_default());
    format!("the builds differ: the host has {host_build} and the guest has {guest_build}")
}
