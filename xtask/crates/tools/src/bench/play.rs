//! Times the bot's play natively, then replays it through a gamepad on the zip in Chromium.

use super::{Options, TRIAL_COUNT, find_min_time, measure_milliseconds};
use crate::probe::PAGE_LATENCY_TICKS;
use crate::wasm::WasmModules;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::hint::black_box;
use thirteen_below::audio::Synth;
use thirteen_below::devtools::{bot::Bot, scene};
use thirteen_below::input::{Button, Input};
use thirteen_below::render::Canvas;
use thirteen_below::sim::{Game, TICKS_PER_SECOND};

const TICK_COUNT: usize = 10 * TICKS_PER_SECOND as usize;
const ORDINARY_DEPTH: i32 = 5;
/// The last floor with a horde, which is played under the CPU throttle.
const THROTTLED_DEPTH: i32 = 12;
const SAMPLE_RATE: i32 = 48_000;

#[derive(Serialize)]
pub struct Measurements {
    /// The mean over the ticks played.
    pub monsters_awake: usize,
    pub throttled_monsters_awake: usize,
    /// A tick with its rendering and its audio.
    pub native_frame: f64,
    #[serde(flatten)]
    pub browser: BrowserMeasurements,
}

#[derive(Deserialize, Serialize)]
pub struct BrowserMeasurements {
    pub version: String,
    pub playing: Load,
    pub paused: Load,
    pub hidden: Load,
    pub peer: Option<Load>,
    /// As `playing` and `peer`, in a window of 1280×800 instead of 480×480.
    pub playing_large: Load,
    pub peer_large: Option<Load>,
    /// With the main thread slowed to a quarter.
    pub throttled: Load,
    /// From the start of navigation to the end of the first animation frame.
    pub first_picture: f64,
    pub peer_first_picture: Option<f64>,
}

/// Processor time per second.
#[derive(Deserialize, Serialize)]
pub struct Load {
    pub frames_per_second: f64,
    pub main_thread: f64,
    /// The sum over all the browser's processes except the GPU process.
    pub processes: f64,
    pub graphics_process: f64,
}

impl Load {
    pub fn get_frame_time(&self) -> f64 {
        self.main_thread / self.frames_per_second
    }

    pub fn get_browser_frame_time(&self) -> f64 {
        (self.processes + self.graphics_process) / self.frames_per_second
    }
}

/// The bot's play, from [`scene::set_up_fight`].
struct Fight {
    inputs: Vec<Input>,
    mean_awake_count: usize,
    /// A `Fight` of `js/bench-play.js`.
    request: Value,
}

impl Fight {
    fn record(game: &mut Game, seed: u32, depth: i32) -> Self {
        let (mut bot, mut inputs, mut awake_total) = (Bot::default(), Vec::new(), 0);
        scene::set_up_fight(game, seed, depth);
        for _ in 0..TICK_COUNT {
            let input = Input { latency_ticks: PAGE_LATENCY_TICKS, ..bot.next_input(game) };
            game.update(input);
            inputs.push(input);
            awake_total += scene::count_awake_monsters(game);
        }
        let convert_to_gamepad = |input: &Input| {
            let is_south_pressed = input.button == Button::Confirm || input.action_mask != 0;
            (input.steer.x(), input.steer.y(), is_south_pressed)
        };
        let gamepad: Vec<_> = inputs.iter().map(convert_to_gamepad).collect();
        let checksum = game.get_checksum();
        let request =
            json!({ "seed": seed, "depth": depth, "gamepad": gamepad, "checksum": checksum });
        Self { inputs, mean_awake_count: awake_total / TICK_COUNT, request }
    }
}

pub fn measure_play(modules: &WasmModules, seed: u32, options: &Options) -> Result<Measurements> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    let [fight, throttled_fight] =
        [ORDINARY_DEPTH, THROTTLED_DEPTH].map(|depth| Fight::record(&mut game, seed, depth));

    let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
    let mut samples = [0.; (SAMPLE_RATE / TICKS_PER_SECOND) as usize];
    let native = find_min_time(TRIAL_COUNT, || {
        let mut synth: Box<Synth> = bytemuck::zeroed_box();
        scene::set_up_fight(&mut game, seed, ORDINARY_DEPTH);
        measure_milliseconds(|| {
            for &input in &fight.inputs {
                game.update(input);
                black_box(&mut canvas).draw_frame(&game);
                synth.render(&game.tracker, black_box(&mut samples), SAMPLE_RATE);
            }
        })
    });

    let request = json!({
        "fight": fight.request,
        "throttledFight": throttled_fight.request,
        "peer": options.peer,
        "screenshotDirectory": options.shots,
    });
    let browser = modules.run_script("bench-play.js", &request)?;
    Ok(Measurements {
        monsters_awake: fight.mean_awake_count,
        throttled_monsters_awake: throttled_fight.mean_awake_count,
        native_frame: native / TICK_COUNT as f64,
        browser,
    })
}
