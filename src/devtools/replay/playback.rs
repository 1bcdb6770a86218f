//! Plays a replay forwards, verifying its checksums, and seeks backwards through snapshots.

use super::{CHECKSUM_INTERVAL, Replay, format_duration};
use crate::input::Input;
use crate::sim::Game;
use std::prelude::rust_2024::*;

/// A snapshot is a whole [`Game`], over a megabyte, so a long replay uses a longer interval.
const MAX_SNAPSHOTS: usize = 64;
const MIN_SNAPSHOT_INTERVAL: usize = 10 * CHECKSUM_INTERVAL;

/// A checksum that differs from the recorded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the checksum at tick {tick} ({}) is {found:08x}, not {recorded:08x}",
    format_duration(*tick)
)]
pub struct Mismatch {
    /// The number of ticks played before the checksum was computed.
    pub tick: usize,
    pub recorded: u32,
    pub found: u32,
}

impl Replay {
    /// Compares the result of `compute_checksum` with the checksum recorded at `tick`, if any.
    pub fn verify_checksum(
        &self,
        tick: usize,
        compute_checksum: impl FnOnce() -> u32,
    ) -> Result<(), Mismatch> {
        if tick > 0 && (tick.is_multiple_of(CHECKSUM_INTERVAL) || tick == self.inputs.len()) {
            let recorded = self.checksums[(tick - 1) / CHECKSUM_INTERVAL];
            let found = compute_checksum();
            if found != recorded {
                return Err(Mismatch { tick, recorded, found });
            }
        }
        Ok(())
    }
}

pub struct Playback {
    pub replay: Replay,
    tick: usize,
    /// The game at every multiple of `snapshot_interval` that has been played.
    snapshots: Vec<Box<Game>>,
    snapshot_interval: usize,
}

impl Playback {
    /// Resets `game` to the replay's initial state.
    pub fn new(replay: Replay, game: &mut Game) -> Self {
        replay.initial_state.apply_to(game);
        let snapshot_interval =
            replay.inputs.len().div_ceil(MAX_SNAPSHOTS).max(MIN_SNAPSHOT_INTERVAL);
        Self { replay, tick: 0, snapshots: Vec::new(), snapshot_interval }
    }

    /// The number of ticks played so far.
    pub fn get_tick(&self) -> usize {
        self.tick
    }

    /// Calls `update` with the next input. Does nothing at the end of the replay.
    pub fn play_tick(
        &mut self,
        game: &mut Game,
        update: impl FnOnce(&mut Game, Input),
    ) -> Result<(), Mismatch> {
        let Some(&input) = self.replay.inputs.get(self.tick) else { return Ok(()) };
        if self.tick == self.snapshots.len() * self.snapshot_interval {
            let mut snapshot: Box<Game> = bytemuck::zeroed_box();
            snapshot.copy_live_state(game);
            self.snapshots.push(snapshot);
        }
        update(game, input);
        self.tick += 1;
        self.replay.verify_checksum(self.tick, || game.get_checksum())
    }

    /// Moves to `tick`, clamped to the replay's length. Stops at the first mismatch.
    pub fn seek_to(&mut self, game: &mut Game, tick: usize) -> Result<(), Mismatch> {
        let tick = tick.min(self.replay.inputs.len());
        let index = (tick / self.snapshot_interval).min(self.snapshots.len().saturating_sub(1));
        if tick < self.tick || index * self.snapshot_interval > self.tick {
            game.copy_live_state(&self.snapshots[index]);
            self.tick = index * self.snapshot_interval;
        }
        while self.tick < tick {
            self.play_tick(game, Game::update)?;
        }
        Ok(())
    }
}
