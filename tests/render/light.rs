//! What the light reveals, and what stays visible without it.

use crate::frame::Frame;
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use thirteen_below::glyphs::Color;
use thirteen_below::render::SIZE;
use thirteen_below::sim::{Button, Kind, MAX_FUEL, TICKS_PER_SECOND};

#[test]
fn wall_blocks_lantern() {
    let frame = Frame::render_game(&create_room(1));
    assert_in_range("the lit pixels in the open", frame.count_color(Color::MOSS, 46, 0, 3), 1..);
    assert_eq!(frame.get_area(-46, 0, 3), [Color::INK; 49], "the area behind the pillar");
}

#[test]
fn fire_lights_area_behind_wall() {
    let mut game = create_room(1);
    spawn_posed(&mut game, Kind::Fire, -60, 0);
    let lit_count = Frame::render_game(&game).count_color(Color::MOSS, -46, 0, 3);
    assert_in_range("the lit pixels behind the pillar", lit_count, 1..);
}

#[test]
fn lit_area_shrinks_as_fuel_burns() {
    let [full, half, empty] = [0, MAX_FUEL / 2, MAX_FUEL].map(|fuel_burned| {
        let mut game = create_room(1);
        game.floor.fuel_burned = fuel_burned;
        Frame::render_game(&game).count_color(Color::MOSS, 0, 0, SIZE / 2)
    });
    assert_in_range("the lit pixels at half fuel", half, ..full);
    assert_in_range("the lit pixels without fuel", empty, 1..half);
}

#[test]
fn unlit_monster_shows_only_two_eyes() {
    let mut game = create_room(1);
    spawn_posed(&mut game, Kind::Skull, -56, 0).is_lit = false;
    let mut colors = Frame::render_game(&game).get_area(-56, -2, 6);
    colors.retain(|color| ![Color::INK, Color::NIGHT].contains(color));
    assert_eq!(colors, [Color::HURT, Color::HURT], "the colors of the eyes");
}

#[test]
fn wind_up_and_projectile_are_visible_in_dark_beyond_light_limit() {
    for kind in [Kind::Crab, Kind::Spore] {
        let mut game = create_room(1);
        for _ in 0..100 {
            spawn_posed(&mut game, Kind::Fire, 48, 0);
        }
        spawn_posed(&mut game, kind, -56, 0).is_winding_up = true;
        let pixel_count = Frame::render_game(&game).count_color(Color::HURT, -56, 0, 8);
        assert_in_range(&format!("the HURT pixels of {kind:?}"), pixel_count, 8..);
    }
}

#[test]
fn frame_is_static_once_pause_has_faded_in() {
    let mut game = create_room(1);
    spawn_posed(&mut game, Kind::Fire, 32, 0);
    game.floor.shake_until = i32::MAX;
    game.press_button(Button::Pause);
    game.run_ticks(TICKS_PER_SECOND / 2);
    let first_frame = Frame::render_game(&game);
    for _ in 0..TICKS_PER_SECOND {
        game.run_ticks(1);
        assert_eq!(Frame::render_game(&game).count_differences(&first_frame), 0, "changed pixels");
    }
}
