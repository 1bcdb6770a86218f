//! Invariants of the game's own sprites, palette and font.

use crate::color_vision::{DICHROMACIES, measure_distance};
use crate::harness::{PALETTE, SPRITES};
use std::collections::BTreeSet;
use std::sync::LazyLock;
use thirteen_below_glyphs::{CELL_SIZE, Glyphs, Sprite};

static GLYPHS: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::bake(SPRITES, PALETTE).unwrap());

fn find_sprites_by_suffix(suffix: &str) -> Vec<&'static Sprite> {
    let sprites: Vec<_> =
        GLYPHS.sprites.iter().filter(|sprite| sprite.name.ends_with(suffix)).collect();
    assert!(!sprites.is_empty(), "expected sprites named *{suffix}, found none");
    sprites
}

fn uses_color(sprite: &Sprite, color_name: &str) -> bool {
    let mut pixels = sprite.cell.0.as_flattened().iter();
    pixels.any(|&index| GLYPHS.palette.colors[usize::from(index)].name == color_name)
}

fn find_names_by_color(color_name: &str) -> Vec<&'static str> {
    let sprites = GLYPHS.sprites.iter().filter(|sprite| uses_color(sprite, color_name));
    sprites.map(|sprite| sprite.name.as_str()).collect()
}

#[test]
fn no_sprite_uses_the_danger_color() {
    assert_eq!(find_names_by_color("hurt"), [""; 0], "sprites that use `hurt`");
}

#[test]
fn danger_color_stands_out_from_grounds_and_the_heart_with_dichromacy() {
    let colors = &GLYPHS.palette.colors;
    let danger = colors.iter().find(|color| color.name == "hurt").unwrap();
    for sprite in ["Ground", "Heart"].into_iter().flat_map(find_sprites_by_suffix) {
        // Darkness steps a pixel down its color's ramp.
        let lit = colors.iter().filter(|color| uses_color(sprite, &color.name));
        for color in lit.flat_map(|color| [color, &colors[usize::from(color.darker)]]) {
            for (dichromacy, matrix) in DICHROMACIES {
                let found = measure_distance([danger.rgb, color.rgb], matrix);
                let (sprite, color) = (&sprite.name, &color.name);
                assert!(
                    found >= 20.0,
                    "{sprite}, {color}, {dichromacy}: expected 20 or more, found {found}"
                );
            }
        }
    }
}

#[test]
fn each_ground_has_its_own_main_color() {
    let get_main_color = |ground: &Sprite| {
        let pixels = ground.cell.0.as_flattened();
        (0..16).max_by_key(|&color| pixels.iter().filter(|&&pixel| pixel == color).count())
    };
    let found: Vec<_> = find_sprites_by_suffix("Ground").into_iter().map(get_main_color).collect();
    let distinct_count = BTreeSet::from_iter(&found).len();
    assert_eq!(distinct_count, found.len(), "distinct colors in {found:?}");
}

#[test]
fn no_monster_uses_the_hero_color() {
    assert_eq!(
        find_names_by_color("blue"),
        ["Guitar", "Hero", "DeepWall", "DeepLitter"],
        "sprites that use `blue`"
    );
}

#[test]
fn grounds_and_walls_are_opaque() {
    for tile in ["Ground", "Wall"].into_iter().flat_map(find_sprites_by_suffix) {
        assert!(!uses_color(tile, "ink"), "expected {} to be opaque, found a hole", tile.name);
    }
}

#[test]
fn boss_quadrants_touch_their_seams() {
    for (suffix, seam_row) in [("Top", CELL_SIZE - 1), ("Jaw", 0)] {
        for Sprite { name, cell } in find_sprites_by_suffix(suffix) {
            let last_column = cell.0.map(|row| row[CELL_SIZE - 1]);
            assert_ne!(last_column, [0; CELL_SIZE], "expected a pixel in {name}'s last column");
            assert_ne!(cell.0[seam_row], [0; CELL_SIZE], "expected a pixel in {name}'s seam row");
        }
    }
}

#[test]
fn three_darkening_steps_reach_night_or_ink() {
    let colors = &GLYPHS.palette.colors;
    for color in colors {
        let darkest = &(0..3).fold(color, |color, _| &colors[usize::from(color.darker)]).name;
        assert!(
            darkest == "ink" || darkest == "night",
            "expected {} to darken to night or ink, found {darkest}",
            color.name
        );
    }
}

#[test]
fn every_letter_has_a_distinct_bitmap() {
    let get_bitmap = |ascii: u8| GLYPHS.letters[usize::from(ascii - b' ')];
    assert_eq!(get_bitmap(b'L'), 0b10000_11111, "bitmap of L");
    // As in most fonts of this size, 0 equals O and 5 equals S.
    for characters in [" +-%!.,/:ABCDEFGHIJKLMNOPQRSTUVWXYZ", " +-%!.,/:0123456789"] {
        let bitmaps: BTreeSet<_> = characters.bytes().map(get_bitmap).collect();
        assert_eq!(bitmaps.len(), characters.len(), "distinct bitmaps in {characters:?}");
    }
}
