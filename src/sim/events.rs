//! Typed events for the run ledger. They never affect the simulation, and compile to nothing in a
//! build without the `event-log` feature, such as the entry.

use super::Kind;

/// `source` is the kind of the entity that made contact, and `owner` is its
/// [owner](super::Entity::owner).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The hero entered the floor at `depth`, or camp at 0.
    Floor {
        depth: i32,
    },
    /// A monster lost `amount` of health. Damage beyond its remaining health is not counted.
    Damage {
        source: Kind,
        owner: Kind,
        target: Kind,
        amount: i32,
    },
    Kill {
        source: Kind,
        owner: Kind,
        target: Kind,
    },
    /// The hero lost a heart.
    Hit {
        source: Kind,
        owner: Kind,
    },
    /// The player took a card from a level-up or a chest.
    Card {
        kind: Kind,
    },
    /// The last [`Event::Hit`] ended the run.
    Death,
}

/// Appends an [`Event`] to the log. Without the log, the expression is not even compiled.
macro_rules! emit_event {
    ($($event:tt)+) => {
        #[cfg(feature = "event-log")]
        $crate::sim::event_log::append_event($crate::sim::Event::$($event)+);
    };
}
pub(super) use emit_event;
