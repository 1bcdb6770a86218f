//! The driver that plays back a replay, with pause, single steps, variable speed and rewind.

use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::interpolation::SlowMotion;
use crate::overlay::{LINE_HEIGHT, Overlay};
use crate::report_error;
use miniquad::KeyCode;
use std::ops::RangeInclusive;
use thirteen_below::devtools::replay::{Mismatch, Playback, Replay, format_duration};
use thirteen_below::glyphs::Color;
use thirteen_below::input::Input;
use thirteen_below::point::Point;
use thirteen_below::render::SIZE;
use thirteen_below::sim::{Game, TICKS_PER_SECOND};

/// The speed is a power of two, from 1/8 to 64.
const SPEED_EXPONENTS: RangeInclusive<i32> = -3..=6;
const SEEK_TICKS: usize = 5 * TICKS_PER_SECOND as usize;

pub struct Viewer {
    playback: Playback,
    is_paused: bool,
    /// Negative in slow motion.
    speed_exponent: i32,
    slow_motion: SlowMotion,
    /// The first checksum mismatch. After it, the game differs from the recorded one.
    mismatch: Option<Mismatch>,
}

impl Viewer {
    pub fn new(replay: Replay, game: &mut Game) -> Self {
        Self {
            playback: Playback::new(replay, game),
            is_paused: false,
            speed_exponent: 0,
            slow_motion: SlowMotion::NONE,
            mismatch: None,
        }
    }

    fn get_tick_count(&self) -> usize {
        self.playback.replay.inputs.len()
    }

    fn is_playing(&self) -> bool {
        !self.is_paused && self.playback.get_tick() < self.get_tick_count()
    }

    fn set_speed_exponent(&mut self, exponent: i32) {
        if SPEED_EXPONENTS.contains(&exponent) {
            self.speed_exponent = exponent;
            self.slow_motion = SlowMotion::new(1 << (-exponent).max(0));
        }
    }

    /// Pauses at the first mismatch only, so that the user can continue past it.
    fn handle_result(&mut self, result: Result<(), Mismatch>) {
        if let (None, Err(mismatch)) = (self.mismatch, result) {
            report_error(mismatch);
            (self.mismatch, self.is_paused) = (Some(mismatch), true);
        }
    }

    fn seek_to(&mut self, game: &mut Game, tick: usize) {
        let mut result = self.playback.seek_to(game, tick);
        while self.mismatch.is_some() && result.is_err() {
            result = self.playback.seek_to(game, tick);
        }
        self.handle_result(result);
    }
}

impl Driver for Viewer {
    fn run_tick(&mut self, game: &mut Game, _: Input, inspector: &mut Inspector) {
        if !self.slow_motion.advance_tick() {
            return;
        }
        for _ in 0..1 << self.speed_exponent.max(0) {
            if !self.is_paused {
                let result =
                    self.playback.play_tick(game, |game, input| inspector.run_tick(game, input));
                self.handle_result(result);
            }
        }
    }

    /// The progress bar also moves while the recorded game is paused.
    fn poll(&mut self, _: &mut Game) -> bool {
        self.is_playing()
    }

    /// A paused replay shows the exact positions of its tick.
    fn get_slow_motion(&self) -> SlowMotion {
        if self.is_paused { SlowMotion::NONE } else { self.slow_motion }
    }

    fn draw_overlay(&self, _: &Game, overlay: &mut Overlay) {
        let (tick, tick_count) = (self.playback.get_tick(), self.get_tick_count());
        let state = match (tick == tick_count, self.playback.replay.finished) {
            (true, true) => "end".into(),
            (true, false) => "unfinished".into(),
            _ if self.is_paused => "paused".into(),
            _ if self.slow_motion.period > 1 => format!("x1/{}", self.slow_motion.period),
            _ => format!("x{}", 1 << self.speed_exponent),
        };
        let (time, duration) = (format_duration(tick), format_duration(tick_count));
        let status = format!("{time}/{duration} tick {tick} {state}");
        overlay.draw_label(Point::new(0, SIZE - LINE_HEIGHT - 2), Color::WHITE, &status);
        let bar_width = (tick * SIZE as usize / tick_count.max(1)) as i32;
        overlay.draw_line(Point::new(0, SIZE - 1), Point::new(bar_width, SIZE - 1), Color::YELLOW);
        if let Some(Mismatch { tick, .. }) = self.mismatch {
            let warning = format!("checksum mismatch at tick {tick}");
            overlay.draw_label(Point::new(0, SIZE - 2 * LINE_HEIGHT - 2), Color::HURT, &warning);
        }
    }

    fn handle_key(&mut self, game: &mut Game, key: KeyCode, is_repeat: bool) -> bool {
        let tick = self.playback.get_tick();
        match key {
            KeyCode::Space | KeyCode::Escape | KeyCode::P => self.is_paused ^= !is_repeat,
            KeyCode::Up => self.set_speed_exponent(self.speed_exponent + 1),
            KeyCode::Down => self.set_speed_exponent(self.speed_exponent - 1),
            KeyCode::Left => self.seek_to(game, tick.saturating_sub(SEEK_TICKS)),
            KeyCode::Right => self.seek_to(game, tick + SEEK_TICKS),
            KeyCode::Home => self.seek_to(game, 0),
            KeyCode::End => self.seek_to(game, self.get_tick_count()),
            KeyCode::Comma | KeyCode::Period => {
                self.is_paused = true;
                let step = if key == KeyCode::Comma { -1 } else { 1 };
                self.seek_to(game, tick.saturating_add_signed(step));
            }
            _ => {}
        }
        true
    }

    fn is_audible(&self) -> bool {
        self.is_playing() && self.speed_exponent == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Cursor;
    use thirteen_below::devtools::bot::Bot;
    use thirteen_below::devtools::replay::{InitialState, Recorder};
    use thirteen_below::input::Button;

    fn record_bot(tick_count: usize) -> Replay {
        let initial_state = InitialState { seed: 1, save: bytemuck::zeroed() };
        let mut recorder = Recorder::new(Cursor::new(Vec::new()), &initial_state).unwrap();
        let mut game: Box<Game> = bytemuck::zeroed_box();
        let mut bot = Bot::default();
        initial_state.apply_to(&mut game);
        for _ in 0..tick_count {
            let input = bot.next_input(&game);
            game.update(input);
            recorder.record_tick(input, &game).unwrap();
        }
        Replay::parse(recorder.finish(&game).unwrap().get_ref()).unwrap()
    }

    /// For each step, presses the key, runs ten window ticks, and checks the replay's position.
    #[track_caller]
    fn assert_positions(replay: Replay, steps: &[(KeyCode, usize)]) -> Viewer {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        let mut viewer = Viewer::new(replay, &mut game);
        for &(key, expected_tick) in steps {
            viewer.handle_key(&mut game, key, false);
            for _ in 0..10 {
                viewer.run_tick(&mut game, Input::default(), &mut Inspector::default());
            }
            assert_eq!(viewer.playback.get_tick(), expected_tick, "after {key:?}");
        }
        viewer
    }

    #[test]
    fn keys_pause_step_change_speed_and_seek() {
        use KeyCode::*;
        let speeds = [(F1, 10), (Up, 30), (Up, 70), (Down, 90), (Space, 90)];
        let seeks = [(Right, 390), (End, 900), (Right, 900), (Left, 600), (Comma, 599)];
        let steps = [(Period, 600), (Home, 0), (Comma, 0), (P, 20), (Period, 21)];
        let viewer = assert_positions(record_bot(900), &[speeds, seeks, steps].concat());
        assert_eq!(viewer.mismatch, None, "the mismatch");
    }

    #[test]
    fn speed_halves_down_to_one_eighth() {
        use KeyCode::*;
        let slower = [(Down, 5), (Down, 8), (Down, 10), (Down, 11), (F1, 12)];
        let faster = [(Up, 15), (Up, 20), (Up, 30), (Up, 50), (Down, 60)];
        assert_positions(record_bot(90), &[slower, faster].concat());
    }

    #[test]
    fn playback_pauses_at_first_mismatch_only() {
        let mut replay = record_bot(900);
        replay.inputs[250].button = Button::Pause;
        let steps = [(KeyCode::End, 300), (KeyCode::Right, 600), (KeyCode::Space, 610)];
        assert_eq!(
            assert_positions(replay, &steps).mismatch.unwrap().tick,
            300,
            "the mismatch's tick"
        );
    }
}
