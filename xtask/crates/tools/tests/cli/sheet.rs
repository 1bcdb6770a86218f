//! `sheet`.

use crate::{assert_fails_with, parse_report, run_tool};
use std::fs;
use std::io::Cursor;

#[test]
fn sprite_is_drawn_on_each_ground_with_its_cost() {
    let directory = tempfile::tempdir().unwrap();
    let recipes = "sprite Dot\n⬜ 3 3 2 1 paint hurt\nsprite Busy\n🐉 0 0 16 16 paint green rust
        sprite AGround\n⬜ -4 -4 24 24 paint moss\nsprite BGround\n⬜ -4 -4 24 24 paint bark";
    fs::write(directory.path().join("sketch.txt"), recipes).unwrap();
    let arguments = "sheet --sprites sketch.txt --out sheet.png --scale 3 --json";
    let sprites = &parse_report(&run_tool(&directory, arguments))["sprites"];
    assert_eq!(sprites[1]["name"], "Busy", "expected Busy as the second sprite, got {sprites}");
    assert!(
        sprites[1]["bytes"].as_f64() > sprites[0]["bytes"].as_f64(),
        "expected Busy to cost more than Dot: {sprites}"
    );

    let file = Cursor::new(fs::read(directory.path().join("sheet.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let (hurt, dot_area, ground_count) = (11, 2 * 3 * 3, 2);
    let (count, expected) =
        (pixels.iter().filter(|&&pixel| pixel == hurt).count(), dot_area * ground_count);
    assert_eq!(count, expected, "expected {expected} pixels of Dot, got {count}");
}

#[test]
fn invalid_recipe_is_reported_and_keeps_the_existing_output() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("sketch.txt"), "sprite Dot\n⬜ 3 3").unwrap();
    fs::write(directory.path().join("sheet.png"), "old").unwrap();
    let output = run_tool(&directory, "sheet --sprites sketch.txt --out sheet.png");
    assert_fails_with(&output, "sketch.txt:2: expected a left");
    assert_eq!(
        fs::read(directory.path().join("sheet.png")).unwrap(),
        b"old",
        "expected sheet.png to be unchanged"
    );
}

#[test]
fn emoji_colors_are_listed_from_the_bottom_layer_up() {
    let colors = parse_report(&run_tool(".", "sheet --emoji 🔥 --json"));
    assert_eq!(
        [&colors[0]["nearest"], &colors[1]["nearest"]],
        ["orange", "yellow"],
        "expected orange under yellow, got {colors}"
    );
}
