//! The open list: its rows, its cursor and its position in the picture.

use super::{Group, Kind};
use bytemuck::Zeroable;

/// In pixels.
pub const ROW_HEIGHT: i32 = 20;
/// The pixel rows between which a list is visible.
pub const LIST_TOP: i32 = 21;
pub const LIST_BOTTOM: i32 = 161;
/// The longest list is the codex: a row to go back, and one for each kind that has a save slot.
const MAX_ROWS: usize = 1 + Group::Boss.get_range().end as usize;
/// Presses are ignored for this long after a screen interrupts play, and after a purchase. It covers
/// a dash on the next beat, and a double tap.
pub const INPUT_GUARD_TICKS: i32 = 40;
/// The auto-repeat interval of the cursor while a direction is held.
pub(super) const REPEAT_TICKS: i32 = 18;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Menu {
    pub row_count: i32,
    pub cursor: i32,
    /// The screen age at which a held direction next moves the cursor.
    pub(super) next_repeat_age: i32,
    /// The screen age from which presses are accepted.
    pub guard_end_age: i32,
    rows: [Kind; MAX_ROWS],
}

impl Menu {
    pub fn get_row(&self, row_index: i32) -> Kind {
        self.rows[row_index as usize]
    }

    /// The row under the cursor, or [`Kind::Nothing`] without a list.
    pub fn get_highlighted_row(&self) -> Kind {
        if self.row_count > 0 { self.get_row(self.cursor) } else { Kind::Nothing }
    }

    /// The top pixel row of a menu row. Lists are bottom-aligned, near the thumb, and long ones scroll.
    pub fn get_row_top(&self, row_index: i32) -> i32 {
        let scrolled_top = (LIST_TOP + ROW_HEIGHT * (2 - self.cursor)).min(LIST_TOP);
        (LIST_BOTTOM - ROW_HEIGHT * self.row_count).max(scrolled_top) + ROW_HEIGHT * row_index
    }

    /// The index of the row that covers the pixel row `y`, if any.
    pub fn find_row_at(&self, y: i32) -> Option<i32> {
        // Counting from the row above the first keeps the division from rounding up to 0.
        let row_index = (y - self.get_row_top(-1)) / ROW_HEIGHT - 1;
        (0..self.row_count).contains(&row_index).then_some(row_index)
    }

    pub(super) fn push_row(&mut self, kind: Kind) {
        self.rows[self.row_count as usize] = kind;
        self.row_count += 1;
    }
}
