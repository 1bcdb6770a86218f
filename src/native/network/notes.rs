//! Passes each note to the synth once, however often a rollback emits it.
//!
//! The synth detects a note by its slot in the tracker's ring buffer. A rollback rewrites slots, so
//! the synth gets a second ring buffer, which is append-only.

use super::session::MAX_PREDICTION_TICKS;
use std::collections::VecDeque;
use thirteen_below::audio::{self, MAX_NOTES, Note, Tracker};
use thirteen_below::sim::TICKS_PER_SECOND;

/// A rollback moves an event by at most this time, on the tracker's clock.
const MAX_SHIFT: i32 =
    MAX_PREDICTION_TICKS as i32 * (audio::TIME_UNITS_PER_SECOND / TICKS_PER_SECOND);

pub struct NoteFilter {
    /// Only its ring buffer is used.
    output: Box<Tracker>,
    /// The notes that a rollback can still cancel, each with the tick that emitted it.
    recent: VecDeque<(u32, Note)>,
    /// Notes that have sounded, and whose tick was rolled back. Each absorbs the next note of its
    /// timbre: the same event, whose time and pitch the rollback may have changed.
    cancelled: Vec<Note>,
    /// Notes for the next [`Self::write_output`].
    pending: Vec<Note>,
}

impl NoteFilter {
    pub fn new() -> Self {
        let output = bytemuck::zeroed_box();
        Self { output, recent: VecDeque::new(), cancelled: Vec::new(), pending: Vec::new() }
    }

    /// Prepares for a game whose ticks and clock start from zero.
    pub fn clear_history(&mut self) {
        self.recent.clear();
        self.cancelled.clear();
    }

    /// Adds the notes that `tracker` emitted on `tick`. `previous_count` was its count before.
    pub fn add_notes(&mut self, tick: u32, tracker: &Tracker, previous_count: u32) {
        let is_final = |(emit_tick, _): &mut (u32, Note)| *emit_tick + MAX_PREDICTION_TICKS < tick;
        while self.recent.pop_front_if(is_final).is_some() {}
        // The clock stops during a pause, so a note that a pause cancelled is absorbed after it.
        self.cancelled.retain(|note| tracker.clock.wrapping_sub(note.time) <= MAX_SHIFT);
        for index in previous_count..tracker.note_count {
            let note = tracker.notes[index as usize % MAX_NOTES];
            self.recent.push_back((tick, note));
            match self.cancelled.iter().position(|cancelled| cancelled.timbre == note.timbre) {
                Some(position) => drop(self.cancelled.remove(position)),
                None => self.pending.push(note),
            }
        }
    }

    /// Cancels the notes of `first_tick` and later ticks.
    pub fn cancel_notes(&mut self, first_tick: u32) {
        let kept_count = self.recent.partition_point(|&(tick, _)| tick < first_tick);
        self.cancelled.splice(..0, self.recent.drain(kept_count..).map(|(_, note)| note));
    }

    /// Replaces the ring buffer of `tracker`, a copy of the game's, with the filtered one.
    pub fn write_output(&mut self, tracker: &mut Tracker) {
        let output = &mut self.output;
        for mut note in self.pending.drain(..) {
            // A note that a rollback revealed is late, and would move the synth's clock back.
            if !(0..=2 * audio::TIME_UNITS_PER_SECOND / TICKS_PER_SECOND)
                .contains(&tracker.clock.wrapping_sub(note.time))
            {
                note.time = tracker.clock;
            }
            output.notes[output.note_count as usize % MAX_NOTES] = note;
            output.note_count += 1;
        }
        (tracker.notes, tracker.note_count) = (output.notes, output.note_count);
    }
}
