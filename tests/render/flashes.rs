//! WCAG 2's limit of three general or red flashes per second.

use crate::frame::Frame;
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use thirteen_below::audio::Song;
use thirteen_below::devtools::image::IndexedImage;
use thirteen_below::glyphs::{Color, PALETTE};
use thirteen_below::render::SIZE;
use thirteen_below::sim::{Input, Kind, MAX_LEVEL, Relic, Screen, TICKS_PER_SECOND};

const WIDTH: usize = SIZE as usize;
/// A ninth of the picture stands for WCAG's ten degrees of view.
const AREA_WIDTH: usize = WIDTH / 3;

/// Each color on WCAG's two scales, relative luminance and saturated red. Both are normalized so
/// that a change of more than 1 counts toward a flash.
fn get_scales() -> [[f32; 16]; 2] {
    let linear_colors: [_; 16] = std::array::from_fn(|index| {
        PALETTE[index]
            .to_le_bytes()
            .map(|byte| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4))
    });
    let luminance = linear_colors.map(|[r, g, b, _]| (0.2126 * r + 0.7152 * g + 0.0722 * b) / 0.1);
    let redness = linear_colors
        .map(|[r, g, b, _]| if r / (r + g + b) >= 0.8 { (r - g - b) * 320.0 / 20.0 } else { 0.0 });
    [luminance, redness]
}

/// The frame indices at which a quarter of the area at `corner_index` changes at once on `scale`,
/// in the opposite direction to its last such change.
fn find_reversals(frames: &[Frame], corner_index: usize, scale: [f32; 16]) -> Vec<usize> {
    let (mut reversals, mut was_rising) = (Vec::new(), None);
    for (frame_index, [before, after]) in frames.array_windows().enumerate() {
        let mut net_rise_count = 0_i32;
        for row_start in (0..AREA_WIDTH).map(|row| corner_index + row * WIDTH) {
            for index in row_start..row_start + AREA_WIDTH {
                let change =
                    scale[after.0.pixels[index] as usize] - scale[before.0.pixels[index] as usize];
                net_rise_count += i32::from(change > 1.0) - i32::from(change < -1.0);
            }
        }
        let is_rising = Some(net_rise_count > 0);
        if net_rise_count.unsigned_abs() as usize > AREA_WIDTH.pow(2) / 4 && is_rising != was_rising
        {
            was_rising = is_rising;
            reversals.push(frame_index);
        }
    }
    reversals
}

/// The most flashes in any second of `frames`, in any of 25 overlapping areas. A flash is two
/// reversals.
fn count_max_flashes(frames: &[Frame]) -> usize {
    let mut max_reversal_count = 0;
    for corner_index in (0..25).map(|index| (index % 5 + index / 5 * WIDTH) * (AREA_WIDTH / 2)) {
        for scale in get_scales() {
            let reversals = find_reversals(frames, corner_index, scale);
            for (index, start) in reversals.iter().enumerate() {
                let count = reversals[index..]
                    .partition_point(|end| end - start < TICKS_PER_SECOND as usize);
                max_reversal_count = max_reversal_count.max(count);
            }
        }
    }
    max_reversal_count / 2
}

/// Three seconds of a duet's `band` at `level` in the Dragon's last stage, which is the fastest
/// tempo, in a crowd that neither kills nor dies. Both heroes dash on the spot on every beat.
fn record_fight(band: [Kind; 4], level: i32, relic: Kind) -> Vec<Frame> {
    let mut game = create_room(13);
    game.restart_song(Song::Forge);
    game.set_effective_level(Kind::Lute, 0);
    band.into_iter().for_each(|instrument| game.set_effective_level(instrument, level));
    game.set_effective_level(Kind::Tempo, MAX_LEVEL);
    (game.progress.run.relic, game.progress.save.duet_enabled) = (Relic::new(relic, 3), 1);
    spawn_posed(&mut game, Kind::Fire, 30, 20);
    let dragon = spawn_posed(&mut game, Kind::Dragon, 0, -40);
    (dragon.health, dragon.max_health) = (DUMMY_HEALTH, 4 * DUMMY_HEALTH);
    for index in 0..64 {
        let kind = [Kind::Bat, Kind::Slime, Kind::Imp][index as usize % 3];
        spawn_posed(&mut game, kind, index % 8 * 8 - 12, index / 8 * 8 - 28).health = DUMMY_HEALTH;
    }
    Vec::from_iter((0..3 * TICKS_PER_SECOND).map(|_| {
        game.progress.run.health = 3;
        let action_mask = if game.floor.rhythm.get_starting_beat().is_some() { 3 } else { 0 };
        game.update(Input { action_mask, ..Input::default() });
        assert_eq!(game.screen, Screen::Play, "the screen during the fight");
        Frame::render_game(&game)
    }))
}

#[track_caller]
fn assert_no_flashing(band: [Kind; 4]) {
    for (level, relic) in
        [(MAX_LEVEL, Kind::Echo), (EVOLVED_LEVEL, Kind::Flourish), (EVOLVED_LEVEL, Kind::Choir)]
    {
        let label = format!("the flashes per second of {band:?} at level {level} with {relic:?}");
        assert_in_range(&label, count_max_flashes(&record_fight(band, level, relic)), ..=3);
    }
}

#[test]
fn detector_counts_general_and_red_flashes() {
    // RUST and GREY are too close in luminance for a general flash.
    for colors in [[Color::INK, Color::GREY], [Color::RUST, Color::GREY]] {
        let frames = Vec::from_iter((0..TICKS_PER_SECOND as usize).map(|tick| {
            let pixels = vec![colors[tick / 6 % 2].get_index() as u8; WIDTH * WIDTH];
            Frame(IndexedImage { width: WIDTH, pixels })
        }));
        assert_eq!(count_max_flashes(&frames), 4, "flashes between {colors:?}");
    }
}

#[test]
fn band_of_rings_and_rays_flashes_at_most_three_times_per_second() {
    assert_no_flashing([Kind::Drum, Kind::Bell, Kind::Horn, Kind::Guitar]);
}

#[test]
fn band_of_notes_and_beams_flashes_at_most_three_times_per_second() {
    assert_no_flashing([Kind::Lute, Kind::Maracas, Kind::Keys, Kind::Violin]);
}
