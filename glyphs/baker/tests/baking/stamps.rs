//! The effect of each step and option of a recipe.

use crate::harness::bake_cell;
use thirteen_below_glyphs::{CELL_SIZE, Cell, get_emoji_colors};

const WHITE: u8 = 5;
const RUST: u8 = 7;
const YELLOW: u8 = 9;
const BLUE: u8 = 13;
const LAST_INDEX: usize = CELL_SIZE - 1;

fn build_cell(pixel: impl Fn(usize, usize) -> u8) -> Cell {
    Cell(std::array::from_fn(|y| std::array::from_fn(|x| pixel(x, y))))
}

fn get_used_colors(cell: &Cell) -> Vec<u8> {
    (1..16).filter(|color| cell.0.as_flattened().contains(color)).collect()
}

fn bake_emoji(emoji: &str) -> Cell {
    bake_cell(&format!("{emoji} 0 0 16 16"))
}

#[test]
fn square_fills_its_rectangle_and_is_clipped_to_the_cell() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (width, height) = (random.i32(1..=12), random.i32(1..=12));
        let (left, top) = (random.i32(1 - width..16), random.i32(1 - height..16));
        let is_inside =
            |x, y| (left..left + width).contains(&x) && (top..top + height).contains(&y);
        assert_eq!(
            bake_cell(&format!("⬜ {left} {top} {width} {height} paint blue")),
            build_cell(|x, y| if is_inside(x as i32, y as i32) { BLUE } else { 0 }),
            "{left} {top} {width} {height}"
        );
    }
}

#[test]
fn flips_and_turns_move_every_pixel() {
    for emoji in ["🐌", "🎸", "🔥"] {
        let Cell(plain) = bake_emoji(emoji);
        let bake_with = |option| bake_cell(&format!("{emoji} 0 0 16 16 {option}"));
        assert_eq!(
            bake_with("flip"),
            build_cell(|x, y| plain[y][LAST_INDEX - x]),
            "{emoji} with `flip`"
        );
        assert_eq!(
            bake_with("upend"),
            build_cell(|x, y| plain[LAST_INDEX - y][x]),
            "{emoji} with `upend`"
        );
        assert_eq!(
            bake_with("turn"),
            build_cell(|x, y| plain[LAST_INDEX - x][y]),
            "{emoji} with `turn`"
        );
    }
}

#[test]
fn sheared_rectangle_is_a_diagonal_line() {
    let line = build_cell(|x, y| if x + y == 7 { WHITE } else { 0 });
    assert_eq!(bake_cell("⬜ -0.5 0 1 8 paint white lean 8"), line, "cell with `lean 8`");
}

#[test]
fn crop_stretches_the_source_over_the_rectangle() {
    // The flag of Ukraine is blue above and yellow below.
    assert_eq!(
        bake_cell("🇺🇦 0 0 16 16 crop 20 10 80 40 paint blue yellow"),
        build_cell(|_, _| BLUE),
        "cell cropped to the upper stripe"
    );
    assert_eq!(
        bake_cell("🇺🇦 0 0 16 16 crop 20 60 80 90"),
        build_cell(|_, _| YELLOW),
        "cell cropped to the lower stripe"
    );
}

#[test]
fn paint_replaces_colors_in_order_and_its_last_name_repeats() {
    assert_eq!(get_emoji_colors("🍄").unwrap().len(), 3, "color count of the emoji");
    let Cell(shroom) = bake_cell("🍄 0 0 16 16 paint rust blue white");
    assert_eq!([shroom[14][8], shroom[4][8]], [RUST, BLUE], "colors of the stem and the cap");
    assert_eq!(get_used_colors(&Cell(shroom)), [WHITE, RUST, BLUE], "colors from three names");
    assert_eq!(
        get_used_colors(&bake_cell("🍄 0 0 16 16 paint rust blue")),
        [RUST, BLUE],
        "colors from two names"
    );
}

#[test]
fn hidden_color_is_excluded_from_the_bounds() {
    let Cell(cap) = bake_cell("🍄 0 0 16 16 paint - blue");
    assert_eq!(get_used_colors(&Cell(cap)), [BLUE], "colors without the hidden stem");
    assert_eq!(cap[LAST_INDEX][8], BLUE, "color of the cap's last row");
}

#[test]
fn blend_modes_select_pixels_and_ink_erases() {
    let bake_row = |second| bake_cell(&format!("⬜ 0 0 2 1 paint rust\n⬜ 1 0 2 1 {second}")).0[0];
    assert_eq!(bake_row("paint blue")[..3], [RUST, BLUE, BLUE], "default blend mode");
    assert_eq!(bake_row("paint blue inside")[..3], [RUST, BLUE, 0], "blend mode `inside`");
    assert_eq!(bake_row("paint blue behind")[..3], [RUST, RUST, BLUE], "blend mode `behind`");
    assert_eq!(bake_row("paint ink")[..3], [RUST, 0, 0], "row erased with `ink`");
}

#[test]
fn mirror_axis_lies_between_pixels_or_on_one() {
    let bake_row =
        |x| bake_cell(&format!("⬜ 0 0 9 1 paint rust\n⬜ 1 0 1 1 paint blue\nmirror {x}")).0[0];
    assert_eq!(bake_row("2")[..5], [RUST, BLUE, BLUE, RUST, 0], "row with `mirror 2`");
    assert_eq!(bake_row("2.5")[..6], [RUST, BLUE, RUST, BLUE, RUST, 0], "row with `mirror 2.5`");
}

#[test]
fn variation_selectors_are_ignored() {
    let spellings = [
        ("\u{2764}\u{fe0f}", "\u{2764}"),
        ("\u{2764}\u{fe0e}", "\u{2764}"),
        ("💀\u{fe0f}", "💀"),
        ("🧙\u{200d}♀\u{fe0f}", "🧙\u{200d}♀"),
        ("🏳\u{fe0f}\u{200d}🌈", "🏳\u{200d}🌈"),
        ("#\u{fe0f}\u{20e3}", "#\u{20e3}"),
    ];
    for (with, without) in spellings {
        assert_eq!(bake_emoji(with), bake_emoji(without), "{with}");
    }
}

#[test]
fn skin_tone_changes_the_color_and_keeps_the_shape() {
    let (plain, dark) = (bake_emoji("✊"), bake_emoji("✊🏾"));
    assert_eq!([plain.0[12][8], dark.0[12][8]], [YELLOW, RUST], "colors of the two skin tones");
    assert_eq!(
        bake_cell("✊ 0 0 16 16 paint blue"),
        bake_cell("✊🏾 0 0 16 16 paint blue"),
        "silhouettes of the two skin tones"
    );
}

#[test]
fn joined_sequence_differs_from_each_component() {
    for joined in
        ["🏴\u{200d}☠\u{fe0f}", "👩🏽\u{200d}🎤", "🐻\u{200d}❄\u{fe0f}", "👨\u{200d}👩\u{200d}👧"]
    {
        for part in joined.split('\u{200d}') {
            assert_ne!(bake_emoji(joined), bake_emoji(part), "{joined}");
        }
    }
    let rainbow = bake_emoji("🏳\u{fe0f}\u{200d}🌈");
    assert_eq!(get_used_colors(&rainbow).len(), 6, "color count of the rainbow flag");
}
