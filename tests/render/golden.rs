//! Fixed scenes against the images in `golden/`. `BLESS=1` rewrites the images.

use crate::frame::Frame;
use crate::harness::*;
use crate::room::{create_room, spawn_posed};
use std::fs;
use std::io::Cursor;
use std::path::Path;
use thirteen_below::devtools::image::{IndexedImage, get_rgb_palette};
use thirteen_below::point::Point;
use thirteen_below::sim::Kind::{self, *};
use thirteen_below::sim::{
    Button, DAMAGE_DISPLAY_TICKS, DASH_TICKS, Game, Relic, STREAK_STEP_TICKS, Screen,
    TICKS_PER_SECOND, TILE,
};

#[track_caller]
fn assert_matches_golden(name: &str, game: &Game) {
    let (frame, file_name) = (Frame::render_game(game), format!("{name}.png"));
    // Cargo runs a test in its package's directory.
    let golden_path = Path::new("tests/render/golden").join(&file_name);
    if is_blessing() {
        fs::write(&golden_path, frame.0.encode_png().unwrap()).unwrap();
    }
    let bytes = fs::read(&golden_path).unwrap_or_else(|error| panic!("{golden_path:?}: {error}"));
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut golden = Frame(IndexedImage::new(frame.0.width, frame.0.get_height()));
    reader.next_frame(&mut golden.0.pixels).unwrap();
    let is_same_palette = reader.info().palette.as_deref() == Some(&get_rgb_palette());
    if frame != golden || !is_same_palette {
        let found_path = std::env::temp_dir().join(format!("thirteen-below-{file_name}"));
        fs::write(&found_path, frame.0.encode_png().unwrap()).unwrap();
        panic!(
            "expected {golden_path:?}, found {found_path:?}: {} pixels differ, same palette: \
             {is_same_palette}. If the new frame is right, run again with BLESS=1",
            frame.count_differences(&golden)
        );
    }
}

/// A boss, a plain monster, an elite, a monster that was just hit, and two fixtures.
fn create_fight(depth: i32, monsters: [Kind; 3], fixtures: [Kind; 2]) -> Harness {
    let mut game = create_room(depth);
    let boss = game.progress.run.get_biome().boss;
    spawn_posed(&mut game, boss, 0, -36);
    spawn_posed(&mut game, monsters[0], 28, 0);
    spawn_posed(&mut game, monsters[1], 20, 22).is_elite = true;
    let victim = spawn_posed(&mut game, monsters[2], -8, 30);
    (victim.last_damage, victim.damage_ticks) = (12, DAMAGE_DISPLAY_TICKS - 6);
    spawn_posed(&mut game, fixtures[0], 48, -16);
    spawn_posed(&mut game, fixtures[1], -32, 32);
    game
}

/// A room with a full band, three charms and a rule relic.
fn create_build() -> Harness {
    let mut game = create_room(7);
    for (item, level) in
        [(Lute, 6), (Drum, 3), (Horn, 1), (Keys, 5), (Heart, 1), (Power, 2), (Tempo, 1)]
    {
        game.set_effective_level(item, level);
    }
    game.progress.run.relic = Relic::new(Choir, 2);
    game.floor.rhythm.band_mask = [Lute, Drum, Horn, Keys].map(Kind::get_bit).iter().sum();
    let position = game.floor.hero.position;
    game.floor.hero.trail =
        std::array::from_fn(|index| position - Point::new(34 * (64 - index as i32), 0));
    game
}

#[test]
fn biomes_match_golden_frames() {
    assert_matches_golden("graves", &create_fight(3, [Bat, Skull, Ghost], [Fire, Stair]));
    assert_matches_golden("caves", &create_fight(6, [Frog, Shroom, Slime], [Brazier, Home]));
    assert_matches_golden("deep", &create_fight(9, [Moth, Crab, Puffer], [Chest, Heal]));
    assert_matches_golden("forge", &create_fight(13, [Imp, Snail, Eye], [Shop, Codex]));
}

#[test]
fn title_matches_golden_frame() {
    let mut game = Harness::at_title(0);
    game.screen_age = TICKS_PER_SECOND;
    assert_matches_golden("title", &game);
}

#[test]
fn endings_match_golden_frames() {
    for (name, screen) in [("dead", Screen::Dead), ("won", Screen::Won)] {
        let mut game = create_build();
        (game.screen, game.floor.last_damage_source) = (screen, Crab);
        assert_matches_golden(name, &game);
    }
}

#[test]
fn duet_matches_golden_frame() {
    let mut game = create_room(1);
    game.progress.save.duet_enabled = 1;
    game.floor.partner.position = game.floor.hero.position + Point::new(TILE * 3 / 2, 0);
    game.set_effective_level(Heart, 11);
    assert_matches_golden("duet", &game);
}

#[test]
fn dash_matches_golden_frame() {
    let mut game = create_build();
    (game.floor.hero.facing, game.floor.hero.dash_ticks) = (RIGHT, DASH_TICKS - 2);
    game.floor.streak_ticks = 2 * STREAK_STEP_TICKS;
    assert_matches_golden("dash", &game);
}

#[test]
fn pause_menu_matches_golden_frame() {
    let mut game = create_build();
    game.press_button(Button::Pause);
    game.run_ticks(TICKS_PER_SECOND);
    assert_matches_golden("pause", &game);
}
