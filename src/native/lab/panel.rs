//! The lab's widget: a cursor in a list, drawn as a scrolling panel of rows.

use crate::overlay::{LINE_HEIGHT, Overlay, PANEL_TOP};
use std::ops::Range;
use thirteen_below::glyphs::Color;
use thirteen_below::point::Point;

/// This leaves room for the scroll indicator and for a message at the bottom of the screen.
const MAX_VISIBLE_ROWS: usize = 16;

/// A cursor in a non-empty list, which wraps around.
pub struct Selector<T> {
    pub options: Vec<T>,
    pub index: usize,
}

impl<T: Copy> Selector<T> {
    pub fn new(options: impl IntoIterator<Item = T>) -> Self {
        Self { options: options.into_iter().collect(), index: 0 }
    }

    pub fn get_selected(&self) -> T {
        self.options[self.index]
    }

    pub fn move_by(&mut self, step: i32) {
        self.index = (self.index as i32 + step).rem_euclid(self.options.len() as i32) as usize;
    }

    /// Draws the options as rows, scrolled so that the selected one is visible.
    pub fn draw_panel(&self, overlay: &mut Overlay, format_row: impl Fn(T) -> String) {
        let range = self.get_visible_range();
        let get_position = |row: usize| Point::new(0, PANEL_TOP + row as i32 * LINE_HEIGHT);
        for (row, index) in range.clone().enumerate() {
            let color = if index == self.index { Color::YELLOW } else { Color::SILVER };
            overlay.draw_label(get_position(row), color, &format_row(self.options[index]));
        }
        if range.len() < self.options.len() {
            let indicator = format!("{}/{}", self.index + 1, self.options.len());
            overlay.draw_label(get_position(range.len()), Color::GREY, &indicator);
        }
    }

    /// Centers the selected row, as far as the list's ends allow.
    fn get_visible_range(&self) -> Range<usize> {
        let row_count = self.options.len().min(MAX_VISIBLE_ROWS);
        let start = self.index.saturating_sub(row_count / 2).min(self.options.len() - row_count);
        start..start + row_count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use thirteen_below::render::{Canvas, SIZE};

    #[test]
    fn selected_row_is_drawn_in_full_for_any_row_count() {
        let count_highlighted_pixels = |selector: &Selector<usize>| {
            let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
            selector.draw_panel(&mut Overlay { canvas: &mut canvas }, |_| "row".into());
            canvas.rgba.iter().filter(|&&pixel| pixel == Color::YELLOW.to_rgba()).count()
        };
        let expected = count_highlighted_pixels(&Selector::new([0]));
        assert!(expected > 0, "expected a highlighted row, got none");
        for row_count in [MAX_VISIBLE_ROWS, MAX_VISIBLE_ROWS + 1, SIZE as usize] {
            let mut selector = Selector::new(0..row_count);
            for index in 0..row_count {
                assert_eq!(count_highlighted_pixels(&selector), expected, "{index}/{row_count}");
                selector.move_by(1);
            }
        }
    }
}
