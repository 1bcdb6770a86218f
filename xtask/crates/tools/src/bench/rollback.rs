//! Times what a network game does after a misprediction, natively.

use super::{find_min_time, measure_milliseconds};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::hint::black_box;
use std::{array, slice};
use thirteen_below::devtools::scene::{self, CrowdShape};
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

const MONSTER_COUNT: usize = 300;
const ROLLBACK_TICKS: usize = 8;
/// A row is the slowest of this many consecutive rollbacks, which span a bar of the band.
const WINDOW_COUNT: usize = 16;
const TRIAL_COUNT: u32 = 10;

#[derive(Default, Serialize)]
pub struct Row {
    pub shape: String,
    /// Restoring a snapshot, and then replaying the ticks with a new snapshot after each.
    pub rollback: f64,
    pub snapshot: f64,
    /// The cost of a snapshot that includes unused capacity.
    pub full_copy: f64,
}

pub fn measure_rollbacks(seed: u32) -> Result<Vec<Row>> {
    CrowdShape::ALL.into_iter().map(|shape| measure_shape(seed, shape)).collect()
}

fn measure_shape(seed: u32, shape: CrowdShape) -> Result<Row> {
    let [mut game, mut start] = array::from_fn(|_| bytemuck::zeroed_box::<Game>());
    let mut snapshots: [Box<Game>; ROLLBACK_TICKS] = array::from_fn(|_| bytemuck::zeroed_box());
    let input = Input { partner_steer: scene::get_crowd_input().steer, ..scene::get_crowd_input() };
    scene::set_up_crowd(&mut game, seed, MONSTER_COUNT, shape);
    game.progress.save.duet_enabled = 1;
    let mut row = Row { shape: format!("{shape:?}"), ..Row::default() };
    for _ in 0..WINDOW_COUNT {
        start.copy_live_state(&game);
        (0..ROLLBACK_TICKS).for_each(|_| game.update(input));
        let expected = game.get_checksum();
        row.rollback = row.rollback.max(find_best_time(|| {
            game.copy_live_state(&start);
            for snapshot in &mut snapshots {
                game.update(input);
                black_box(snapshot).copy_live_state(&game);
            }
        }));
        let found = game.get_checksum();
        ensure!(
            found == expected,
            "expected checksum {expected:08x} after a rollback, found {found:08x}"
        );
    }
    let awake_count = scene::count_awake_monsters(&game);
    ensure!(
        awake_count >= MONSTER_COUNT,
        "expected {MONSTER_COUNT} awake monsters, found {awake_count}"
    );
    row.snapshot = find_best_time(|| black_box(&mut start).copy_live_state(&game));
    row.full_copy = find_best_time(|| {
        slice::from_mut(black_box(&mut *start)).copy_from_slice(slice::from_ref(&game));
    });
    Ok(row)
}

fn find_best_time(mut operation: impl FnMut()) -> f64 {
    find_min_time(TRIAL_COUNT, || measure_milliseconds(&mut operation))
}
