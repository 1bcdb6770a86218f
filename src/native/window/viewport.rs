//! The picture's rectangle in the window.

use thirteen_below::input::POINTER_PIXEL;
use thirteen_below::point::Point;
use thirteen_below::render::SIZE;

/// The largest integer scale that fits, centered. All distances are in device pixels.
pub struct Viewport {
    pub scale: i32,
    pub left: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Viewport {
    pub fn fit_to_window() -> Self {
        let (width, height) = miniquad::window::screen_size();
        let (width, height) = (width as i32, height as i32);
        let scale = (width.min(height) / SIZE).max(1);
        let (left, top) = ((width - scale * SIZE) / 2, (height - scale * SIZE) / 2);
        Self { scale, left, top, bottom: height - scale * SIZE - top }
    }

    /// Converts window coordinates to the console's pointer units.
    pub fn to_pointer_position(&self, x: f32, y: f32) -> Point {
        let convert_axis = |coordinate: f32, margin: i32| {
            (coordinate as i32 - margin) * POINTER_PIXEL / self.scale - SIZE / 2 * POINTER_PIXEL
        };
        Point::new(convert_axis(x, self.left), convert_axis(y, self.top))
    }
}
