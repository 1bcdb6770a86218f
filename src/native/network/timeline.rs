//! One game from its initial state: the predicted present, and the confirmed past.

use super::input::{InputMerger, PlayerInput};
use super::notes::NoteFilter;
use super::session::MAX_PREDICTION_TICKS;
use crate::inspector::Inspector;
use std::array;
use std::collections::VecDeque;
use thirteen_below::devtools::replay::InitialState;
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

const SNAPSHOT_COUNT: usize = MAX_PREDICTION_TICKS as usize + 1;

pub struct Timeline {
    /// What the player sees and hears. A rollback rewrites its latest ticks.
    pub predicted: Box<Game>,
    /// What is saved, recorded and compared. It plays each tick once, with its final input.
    pub confirmed: Box<Game>,
    pub notes: NoteFilter,
    pub merger: InputMerger,
    confirmed_tick_count: u32,
    /// The inputs that lead from `confirmed` to `predicted`.
    unconfirmed_inputs: VecDeque<Input>,
    /// A ring buffer, indexed by the tick count.
    snapshots: [(Box<Game>, InputMerger); SNAPSHOT_COUNT],
}

impl Timeline {
    pub fn new() -> Self {
        Self {
            predicted: bytemuck::zeroed_box(),
            confirmed: bytemuck::zeroed_box(),
            notes: NoteFilter::new(),
            merger: InputMerger::default(),
            confirmed_tick_count: 0,
            unconfirmed_inputs: VecDeque::new(),
            snapshots: array::from_fn(|_| (bytemuck::zeroed_box(), InputMerger::default())),
        }
    }

    pub fn restart_from(&mut self, initial_state: &InitialState) {
        initial_state.apply_to(&mut self.confirmed);
        self.predicted.copy_live_state(&self.confirmed);
        self.notes.clear_history();
        self.unconfirmed_inputs.clear();
        (self.merger, self.confirmed_tick_count) = (InputMerger::default(), 0);
    }

    pub fn get_confirmed_tick_count(&self) -> u32 {
        self.confirmed_tick_count
    }

    pub fn get_predicted_tick_count(&self) -> u32 {
        self.confirmed_tick_count + self.unconfirmed_inputs.len() as u32
    }

    /// Advances the predicted game by one tick. `inputs` are the host's and the guest's.
    pub fn predict_tick(&mut self, inputs: [PlayerInput; 2], inspector: &mut Inspector) {
        let input = self.merger.merge_inputs(&self.predicted, inputs);
        let (tick, note_count) =
            (self.get_predicted_tick_count(), self.predicted.tracker.note_count);
        inspector.run_tick(&mut self.predicted, input);
        self.notes.add_notes(tick, &self.predicted.tracker, note_count);
        self.unconfirmed_inputs.push_back(input);
    }

    /// Advances the confirmed game by the oldest predicted tick, and returns its input.
    pub fn confirm_tick(&mut self) -> Option<Input> {
        let input = self.unconfirmed_inputs.pop_front()?;
        self.confirmed.update(input);
        self.confirmed_tick_count += 1;
        Some(input)
    }

    pub fn save_snapshot(&mut self) {
        let index = self.get_predicted_tick_count() as usize % SNAPSHOT_COUNT;
        let (game, merger) = &mut self.snapshots[index];
        game.copy_live_state(&self.predicted);
        *merger = self.merger;
    }

    /// Restores the snapshot that was saved after `tick_count` ticks. No later tick is confirmed.
    pub fn roll_back_to(&mut self, tick_count: u32) {
        let (game, merger) = &self.snapshots[tick_count as usize % SNAPSHOT_COUNT];
        self.predicted.copy_live_state(game);
        self.merger = *merger;
        self.unconfirmed_inputs.truncate((tick_count - self.confirmed_tick_count) as usize);
        self.notes.cancel_notes(tick_count);
    }
}
