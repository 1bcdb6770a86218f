//! Queries over the pixels of a rendered frame.

use thirteen_below::devtools::image::{FONT_HEIGHT, IndexedImage, get_text_columns};
use thirteen_below::glyphs::Color;
use thirteen_below::render::{Canvas, SIZE};
use thirteen_below::sim::Game;

#[derive(PartialEq)]
pub struct Frame(pub IndexedImage);

impl Frame {
    pub fn render_game(game: &Game) -> Self {
        let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
        canvas.draw_frame(game);
        Self(IndexedImage::from_canvas(&canvas))
    }

    /// The color of a pixel, or `None` outside the picture.
    pub fn get_color(&self, x: i32, y: i32) -> Option<Color> {
        let is_inside = (0..SIZE).contains(&x) && (0..SIZE).contains(&y);
        is_inside.then(|| Color::from_index(self.0.pixels[(y * SIZE + x) as usize].into()))
    }

    /// The colors of the square that extends `radius` pixels around (`x`, `y`) from the hero.
    pub fn get_area(&self, x: i32, y: i32, radius: i32) -> Vec<Color> {
        let get_span = |center: i32| SIZE / 2 + center - radius..=SIZE / 2 + center + radius;
        get_span(y).flat_map(|y| get_span(x).filter_map(move |x| self.get_color(x, y))).collect()
    }

    /// The number of pixels of `color` in [`Self::get_area`].
    pub fn count_color(&self, color: Color, x: i32, y: i32, radius: i32) -> usize {
        self.get_area(x, y, radius).into_iter().filter(|&pixel| pixel == color).count()
    }

    pub fn count_differences(&self, other: &Self) -> usize {
        self.0.pixels.iter().zip(&other.0.pixels).filter(|(left, right)| left != right).count()
    }

    /// Whether `line` appears whole, in one bright color on a dark background.
    /// A line that is clipped, or overlapped by anything bright, is not found.
    pub fn contains_line(&self, line: &str) -> bool {
        const DARK_COLORS: [Color; 5] =
            [Color::INK, Color::NIGHT, Color::SLATE, Color::MOSS, Color::BARK];
        let columns: Vec<_> = [0].into_iter().chain(iter_columns(line)).collect();
        let matches_at = |left: i32, top: i32| {
            let mut text_color = None;
            (left..).zip(&columns).all(|(x, column)| {
                (0..FONT_HEIGHT as i32).all(|row| match self.get_color(x, top + row) {
                    Some(color) if column >> row & 1 != 0 => {
                        !DARK_COLORS.contains(&color) && *text_color.get_or_insert(color) == color
                    }
                    color => color.is_some_and(|color| DARK_COLORS.contains(&color)),
                })
            })
        };
        (0..SIZE * SIZE).any(|index| matches_at(index % SIZE, index / SIZE))
    }
}

/// The pixel columns of `line`. The game draws a space one column wider than the tools do.
fn iter_columns(line: &str) -> impl Iterator<Item = u32> {
    line.split_inclusive(' ')
        .flat_map(|word| get_text_columns(word).chain(word.ends_with(' ').then_some(0)))
}

#[track_caller]
pub fn assert_text_is_readable(game: &Game, text: &str) {
    let frame = Frame::render_game(game);
    let unreadable: Vec<_> =
        text.lines().filter(|line| !line.is_empty() && !frame.contains_line(line)).collect();
    assert!(
        unreadable.is_empty(),
        "expected {text:?} on the {:?} screen, found {unreadable:?} missing, clipped or overlapped",
        game.screen
    );
}
