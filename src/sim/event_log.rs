//! The sink for the simulation's events.
//!
//! It is thread-local, and not part of [`Game`], so that a game's layout, snapshots and checksum are
//! the same with and without it.

use super::{Event, Game, Input};
use std::cell::RefCell;
use std::prelude::rust_2024::*;

std::thread_local! {
    /// `Some` only during [`update_with_events`]. At other times events are discarded.
    static EVENTS: RefCell<Option<Vec<Event>>> = const { RefCell::new(None) };
}

/// Advances `game` by one tick, and replaces the contents of `events` with that tick's events.
pub fn update_with_events(game: &mut Game, input: Input, events: &mut Vec<Event>) {
    events.clear();
    EVENTS.set(Some(std::mem::take(events)));
    game.update(input);
    *events = EVENTS.take().unwrap_or_default();
}

pub(super) fn append_event(event: Event) {
    EVENTS.with_borrow_mut(|events| events.as_mut().map(|events| events.push(event)));
}
