//! Equivalent spellings bake identically, and an error reports its file, line and cause.

use crate::harness::{PALETTE, SPRITES, bake_cell, bake_text};
use fastrand::Rng;
use thirteen_below_glyphs::{Error, Glyphs, Palette, TextFile};

fn parse_palette(text: &str) -> Result<Palette, Error> {
    let sprites = TextFile { text: "sprite Dot\n⬜ 0 0 1 1", ..SPRITES };
    Glyphs::bake(sprites, TextFile { text, ..PALETTE }).map(|glyphs| glyphs.palette)
}

#[track_caller]
fn assert_error<T>(result: Result<T, Error>, location: &str, cause: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(
        message.as_ref().is_some_and(|text| text.starts_with(location) && text.contains(cause)),
        "expected an error at {location:?} containing {cause:?}, found {message:?}"
    );
}

/// `text` with a random byte-order mark, line ending, separators and letter case.
fn randomize_format(text: &str, rng: &mut Rng) -> String {
    let line_ending = rng.choice(["\n", "\r\n", "\r"]).unwrap();
    let mut output = String::from(rng.choice(["", "\u{feff}"]).unwrap());
    for line in text.lines() {
        let is_upper_case = rng.bool() && !line.starts_with("sprite");
        for word in line.split_whitespace() {
            output += &if is_upper_case { word.to_ascii_uppercase() } else { word.into() };
            output += rng.choice([" ", "\t", "  \t ", "\u{a0}", ", "]).unwrap();
        }
        output += &line_ending.repeat(rng.usize(1..4));
    }
    output
}

#[test]
fn formatting_does_not_change_the_baked_bytes() {
    let expected = Glyphs::bake(SPRITES, PALETTE).unwrap();
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let sprites = TextFile { text: &randomize_format(SPRITES.text, &mut rng), ..SPRITES };
        let palette = TextFile { text: &randomize_format(PALETTE.text, &mut rng), ..PALETTE };
        let found = Glyphs::bake(sprites, palette).unwrap();
        assert!(found == expected, "seed {seed}: expected the same glyphs from\n{}", sprites.text);
    }
}

#[test]
fn equivalent_spellings_bake_the_same_cell() {
    for (spelling, canonical) in [
        ("0 0 16 16 # flip", "0 0 16 16"),
        ("0 0 16 16 #f8b888", "0 0 16 16"),
        ("0 0 16 16 paint rust # f8b888", "0 0 16 16 paint rust"),
        ("0 0 16 16 paint rust #add eyes", "0 0 16 16 paint rust"),
        ("0 0 16 16 paint rust #1 fan", "0 0 16 16 paint rust"),
        ("0 0 16 16 paint rust flip #f8b888", "0 0 16 16 paint rust flip"),
        ("0 0 16 16 paint rust #f8b888 upend", "0 0 16 16 paint rust skin upend"),
        ("0 0 16 16 paint gray", "0 0 16 16 paint grey"),
        ("0px, 0px, 16px, 16px crop 0% 0% 50% 100%", "0 0 16 16 crop 0 0 50 100"),
        ("−2 +1 16.0 16", "-2 1 16 16"),
    ] {
        let [found, expected] = [spelling, canonical].map(|text| bake_cell(&format!("🍄 {text}")));
        assert_eq!(found, expected, "{spelling}");
    }
}

#[test]
fn hexadecimal_paint_equals_the_named_color() {
    let colors = parse_palette(PALETTE.text).unwrap().colors;
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let (mut names, mut spellings) = (String::new(), String::new());
        for _ in 0..rng.usize(1..=3) {
            let color = &colors[rng.usize(1..colors.len())];
            let hex = color.rgb.map(|channel| format!("{channel:02x}")).concat();
            let choices = [format!("#{hex}"), format!("#{}", hex.to_uppercase()), hex];
            names += &format!(" {}", color.name);
            spellings += &format!(" {}", rng.choice(choices).unwrap());
        }
        let bake_paints = |paints| bake_cell(&format!("🍄 0 0 16 16 paint{paints} upend"));
        assert_eq!(bake_paints(&spellings), bake_paints(&names), "{spellings}");
    }
}

#[test]
fn palette_accepts_every_hexadecimal_notation() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..20 {
        let expected: [[u8; 3]; 16] = std::array::from_fn(|_| [(); 3].map(|()| rng.u8(..)));
        let lines = expected.iter().enumerate().map(|(index, [red, green, blue])| {
            let prefix = rng.choice(["", "#", "0x"]).unwrap();
            format!("c{index} {prefix}{red:02x}{green:02X}{blue:02x} c0 #123456 is a comment\n")
        });
        let colors = parse_palette(&lines.collect::<String>()).unwrap().colors;
        assert_eq!(
            colors.iter().map(|color| color.rgb).collect::<Vec<_>>(),
            expected,
            "parsed colors"
        );
    }
    let text = String::from_iter((0..16).map(|index| format!("c{index} #f80 c0\n")));
    assert_eq!(
        parse_palette(&text).unwrap().colors[0].rgb,
        [0xff, 0x88, 0x00],
        "color parsed from #f80"
    );
}

#[test]
fn invalid_recipe_reports_file_line_and_cause() {
    for (line, cause) in [
        ("🫩 0 0 8 8", "no emoji `🫩` (U+1FAE9)"),
        ("💀\u{200d}🔥 0 0 8 8", "no emoji"),
        ("💀💀 0 0 8 8", "no emoji"),
        ("💀🏽 0 0 8 8", "no emoji"),
        ("é 0 0 8 8", "no emoji"),
        ("skull 0 0 8 8", "expected `sprite`, `mirror` or an emoji"),
        ("💀 0 0 8", "a height after `💀`, found 3 values"),
        ("💀 0 0 8 8,5", "expected a height from -256 to 256 px, found `8,5`"),
        ("💀 0 0 8 NaN", "found `NaN`"),
        ("💀 0 0 8 9999", "from -256 to 256"),
        ("💀 0 0 0 8", "above zero"),
        ("💀 0 0 8 8 flop", "expected an option (paint,"),
        ("💀 0 0 8 8 flip 2", "behind), found `2`"),
        ("💀 0 0 8 8 flip flip", "duplicate option `flip`"),
        ("💀 0 0 8 8 inside behind", "both"),
        ("💀 0 0 8 8 paint", "expected 1 to 2 colors after `paint` for this emoji, found 0"),
        ("💀 0 0 8 8 paint ink ink ink", "found 3"),
        ("💀 0 0 8 8 paint teal", "found `teal`"),
        ("💀 0 0 8 8 paint rust #f8b889", "not in the palette: the nearest color is `skin`"),
        ("💀 0 0 8 8 paint rust #fff flip", "`#fff` is not in the palette"),
        ("💀 0 0 8 8 paint rust #f8b888ff", "found `#f8b888ff`"),
        ("💀 0 0 8 8 crop 0 0 101 50", "from 0 to 100"),
        ("💀 0 0 8 8 crop 50 0 50 50", "less than"),
        ("mirror 7.2", "whole or half pixel"),
        ("mirror 16", "inside the cell"),
        ("sprite", "one name"),
        ("sprite 2nd", "expected a sprite name"),
        ("sprite Self", "expected a sprite name"),
        ("sprite aLL", "expected a sprite name"),
        ("sprite BAT", "first defined on line 1"),
        ("sprite Empty", "paints no pixel"),
        ("sprite Outside\n💀 16 0 8 8", "paints no pixel"),
    ] {
        let text = format!("sprite Bat\r\n🦇 4 4 8 8\r\n\r\n{line}");
        assert_error(bake_text(&text), "sprites.txt:4: ", cause);
    }
    assert_error(bake_text("💀 0 0 8 8"), "sprites.txt:1: ", "`sprite Name` line before");
    assert_error(bake_text("# nothing"), "sprites.txt: ", "at least one");
    assert_error(Glyphs::read("missing"), "missing", "sprites.txt: ");
}

#[test]
fn sprite_and_step_limits_are_exact() {
    let make_sprites =
        |count| (0..count).map(|n| format!("sprite S{n}\n⬜ 0 0 1 1\n")).collect::<String>();
    assert_eq!(
        bake_text(&make_sprites(256)).unwrap().sprites.len(),
        256,
        "sprite count at the limit"
    );
    assert_error(bake_text(&make_sprites(257)), "sprites.txt:513: ", "the limit is 256");
    let make_steps = |count| format!("sprite Test\n{}", "⬜ 0 0 1 1\n".repeat(count));
    assert_eq!(
        bake_text(&make_steps(64)).unwrap().sprites.len(),
        1,
        "sprite count at the step limit"
    );
    assert_error(bake_text(&make_steps(65)), "sprites.txt:66: ", "the limit is 64");
}

#[test]
fn invalid_palette_reports_line_and_cause() {
    let fifteen_lines: String = (0..15).map(|n| format!("c{n} 000000 c0\n")).collect();
    for (suffix, location, cause) in [
        ("", "palette.txt: ", "expected 16 colors, found 15"),
        ("last 000000", "palette.txt:16: ", "expected a name"),
        ("last 00000 c0", "palette.txt:16: ", "six hexadecimal digits"),
        ("last #00000g c0", "palette.txt:16: ", "six hexadecimal digits"),
        ("C3 000000 c0", "palette.txt:16: ", "duplicate"),
        ("flip 000000 c0", "palette.txt:16: ", "not a keyword"),
        ("last 000000 teal", "palette.txt:16: ", "found `teal`"),
        ("last 000000 c0\nextra 000000 c0", "palette.txt:17: ", "too many colors"),
    ] {
        assert_error(parse_palette(&(fifteen_lines.clone() + suffix)), location, cause);
    }
}

#[test]
fn mutated_recipe_bakes_or_reports_an_existing_line() {
    let recipes: Vec<_> =
        SPRITES.text.split("\n\n").filter(|block| block.starts_with("sprite")).collect();
    let edge_cases =
        ["-", "0", "-256", "256", "1e-40", "inf", "\n", "#", "#é", "\u{200d}", "\u{fe0f}", "🏽"];
    let valid_words: Vec<_> = SPRITES.text.split_whitespace().collect();
    let mut rng = Rng::with_seed(13);
    let mut error_count = 0;
    for _ in 0..400 {
        let mut words: Vec<_> = rng.choice(&recipes).unwrap().split(' ').collect();
        let index = rng.usize(..words.len());
        let replacements = if rng.bool() { &edge_cases[..] } else { &valid_words };
        words[index] = rng.choice(replacements).unwrap();
        let text = words.join(" ");
        if let Err(error) = bake_text(&text) {
            error_count += 1;
            assert!(error.line <= Some(text.lines().count()), "{error} is past the end of\n{text}");
        }
    }
    assert!((40..360).contains(&error_count), "expected 40..360 errors, found {error_count}");
}
