//! Times whole ticks and whole frames in a crowd, natively and in Chromium.

use super::{TRIAL_COUNT, list_crowd_cases, measure_milliseconds};
use crate::wasm::WasmModules;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::hint::black_box;
use thirteen_below::devtools::scene;
use thirteen_below::render::Canvas;
use thirteen_below::sim::Game;

/// A row is the mean over this many seeds.
const SEED_COUNT: u32 = 3;
/// Ticks in a trial: more than a beat, and too few for a crowd to change shape.
const TICK_COUNT: u32 = 32;
/// Every trial runs the same ticks, so the minimum is taken for each slice of this many. A slice is
/// short enough to run without preemption, and long enough for a browser's timer.
const SLICE_TICKS: u32 = 4;

#[derive(Serialize)]
pub struct Row {
    pub monsters: usize,
    pub shape: String,
    pub native: Times,
    pub wasm: Times,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Times {
    pub tick: f64,
    /// A tick and its rendering.
    pub frame: f64,
}

pub fn measure_crowds(modules: &WasmModules, first_seed: u32) -> Result<Vec<Row>> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    let mut canvas: Box<Canvas> = bytemuck::zeroed_box();
    let input = scene::get_crowd_input();
    let (mut rows, mut scenes) = (Vec::new(), Vec::new());
    for (count, shape) in list_crowd_cases() {
        let mut native = Times::default();
        for seed in (0..SEED_COUNT).map(|index| first_seed.wrapping_add(index)) {
            let mut time_step = |step: &mut dyn FnMut(&mut Game)| {
                let mut min_times = [f64::INFINITY; (TICK_COUNT / SLICE_TICKS) as usize];
                for _ in 0..TRIAL_COUNT {
                    scene::set_up_crowd(&mut game, seed, count, shape);
                    for min_time in &mut min_times {
                        let run_slice = || (0..SLICE_TICKS).for_each(|_| step(&mut game));
                        *min_time = min_time.min(measure_milliseconds(run_slice));
                    }
                }
                min_times.iter().sum::<f64>() / f64::from(TICK_COUNT * SEED_COUNT)
            };
            native.tick += time_step(&mut |game| game.update(input));
            native.frame += time_step(&mut |game| {
                game.update(input);
                black_box(&mut canvas).draw_frame(game);
            });
            let awake_count = scene::count_awake_monsters(&game);
            ensure!(awake_count >= count, "expected {count} awake monsters, found {awake_count}");
            let (shape, checksum) = (shape as u8, game.get_checksum());
            scenes.push(
                json!({ "seed": seed, "count": count, "shape": shape, "checksum": checksum }),
            );
        }
        let shape = format!("{shape:?}");
        rows.push(Row { monsters: count, shape, native, wasm: Times::default() });
    }

    let request = json!({
        "scenes": scenes,
        "tickCount": TICK_COUNT,
        "sliceTicks": SLICE_TICKS,
        "trialCount": TRIAL_COUNT,
        "steer": [input.steer.x(), input.steer.y()],
    });
    let wasm_times: Vec<Times> = modules.run_script("bench-crowds.js", &request)?;
    for (row, times_by_seed) in rows.iter_mut().zip(wasm_times.chunks(SEED_COUNT as usize)) {
        for times in times_by_seed {
            row.wasm.tick += times.tick / f64::from(SEED_COUNT);
            row.wasm.frame += times.frame / f64::from(SEED_COUNT);
        }
    }
    Ok(rows)
}
