//! The F3 statistics panel, and the toggles of the debug overlays.

mod layers;
mod timings;

use crate::overlay::{LINE_HEIGHT, Overlay, PANEL_TOP, measure_label};
use layers::LAYERS;
use miniquad::KeyCode;
use std::mem;
use std::time::Instant;
use thirteen_below::glyphs::Color;
use thirteen_below::input::Input;
use thirteen_below::point::Point;
use thirteen_below::render::{Canvas, SIZE};
use thirteen_below::sim::Game;
use thirteen_below::sim::quadtree::CAPACITY;
use timings::SystemTimings;

#[derive(Default)]
pub struct Inspector {
    is_panel_visible: bool,
    is_layer_visible: [bool; LAYERS.len()],
    timings: SystemTimings,
    pub audio_latency_ms: u32,
    pub network_lines: Vec<String>,
}

impl Inspector {
    /// Returns whether `key` is one of the inspector's.
    pub fn handle_key(&mut self, key: KeyCode, is_repeat: bool) -> bool {
        let is_visible = match LAYERS.iter().position(|layer| layer.key == key) {
            Some(index) => &mut self.is_layer_visible[index],
            None if key == KeyCode::F3 => &mut self.is_panel_visible,
            None => return false,
        };
        *is_visible ^= !is_repeat;
        true
    }

    /// Advances `game` by one tick, and times each system.
    pub fn run_tick(&mut self, game: &mut Game, input: Input) {
        let tick_start = Instant::now();
        let mut system_start = tick_start;
        game.update_with_profiler(input, |system_name| {
            let now = Instant::now();
            self.timings.add_sample(system_name, now - mem::replace(&mut system_start, now));
        });
        self.timings.add_sample("tick", tick_start.elapsed());
    }

    /// Renders `game`, and then the visible layers and the panel.
    pub fn render_frame(&mut self, game: &Game, canvas: &mut Canvas) {
        let start = Instant::now();
        canvas.draw_frame(game);
        self.timings.add_sample("draw", start.elapsed());
        self.timings.count_frame(start);

        let overlay = &mut Overlay { canvas };
        for (layer, is_visible) in LAYERS.iter().zip(self.is_layer_visible) {
            if is_visible {
                (layer.draw)(game, overlay);
            }
        }
        if self.is_panel_visible {
            for (row, (color, text)) in (0..).zip(self.format_panel(game, overlay.canvas)) {
                let top_left =
                    Point::new(SIZE - measure_label(&text), PANEL_TOP + row * LINE_HEIGHT);
                overlay.draw_label(top_left, color, &text);
            }
        }
    }

    /// Returns each line's color and text.
    fn format_panel(&self, game: &Game, canvas: &Canvas) -> Vec<(Color, String)> {
        let iter_monsters =
            || game.floor.entities.iter().filter(|entity| entity.is_living_monster());
        let awake_count = iter_monsters().filter(|monster| !monster.is_asleep).count();
        let (light_count, light_capacity) = canvas.get_light_usage();
        let counts = [
            // The pool never fills its last slot.
            format!("entities {}/{}", game.floor.entities.get_count(), CAPACITY - 1),
            format!("awake {awake_count}/{}", iter_monsters().count()),
            format!("lights {light_count}/{light_capacity}"),
            format!("audio {} ms", self.audio_latency_ms),
        ];
        let legend = LAYERS.iter().zip(self.is_layer_visible).map(|(layer, is_visible)| {
            let color = if is_visible { Color::GREEN } else { Color::GREY };
            (color, format!("{:?} {}", layer.key, layer.name))
        });
        let timings = self.timings.lines.iter().map(|line| (Color::WHITE, line.clone()));
        let counts = counts.map(|count| (Color::YELLOW, count));
        let network = self.network_lines.iter().map(|line| (Color::BLUE, line.clone()));
        timings.chain(counts).chain(network).chain(legend).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_toggles_a_distinct_overlay() {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
        let mut inspector = Inspector::default();
        game.enter_floor(1);
        inspector.run_tick(&mut game, Input::default());
        canvas.draw_frame(&game);
        let mut frames = vec![canvas.rgba.to_vec()];
        for key in LAYERS.map(|layer| layer.key).into_iter().chain([KeyCode::F3]) {
            let handled = [false, true].map(|is_repeat| inspector.handle_key(key, is_repeat));
            assert_eq!(handled, [true; 2], "whether a press and a repeat of {key:?} were handled");
            inspector.render_frame(&game, &mut canvas);
            let frame = canvas.rgba.to_vec();
            assert!(!frames.contains(&frame), "expected a new frame for {key:?}, got a repeat");
            frames.push(frame);
            inspector.handle_key(key, false);
            inspector.render_frame(&game, &mut canvas);
            let is_restored = canvas.rgba[..] == frames[0];
            assert!(is_restored, "expected the plain frame after a second {key:?}, got another");
        }
    }
}
