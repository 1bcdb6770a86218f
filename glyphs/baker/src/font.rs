//! Rasterizes the game's capitals, digits and punctuation from the Micro 5 font.

/// The Micro 5 font file.
pub const MICRO_5: &[u8] = include_bytes!("../fonts/Micro5.ttf");
/// The font size at which one of the font's dots is one pixel.
const NATIVE_SIZE: f32 = 11.0;
const HEIGHT: i32 = 5;
const PUNCTUATION: &[u8] = b"+-%!.,/:";
/// Three columns. The font's own C has two, and reads as a bracket.
const CAPITAL_C: u32 = 0b10001_10001_01110;
/// Four columns with a diagonal. The font's own N has three, and reads as a lowercase n.
const CAPITAL_N: u32 = 0b11111_00100_00010_11111;

/// The bitmaps of the ASCII codes from space to `Z`, with 0 for those that the game never prints.
pub(crate) fn rasterize_letters() -> Vec<u32> {
    let font = fontdue::Font::from_bytes(MICRO_5, fontdue::FontSettings::default())
        .expect("the bundled Micro 5 font is valid");
    let get_bitmap = |ascii: u8| match ascii {
        b'C' => CAPITAL_C,
        b'N' => CAPITAL_N,
        _ if ascii.is_ascii_alphanumeric() || PUNCTUATION.contains(&ascii) => {
            rasterize_letter(&font, ascii)
        }
        _ => 0,
    };
    (b' '..=b'Z').map(get_bitmap).collect()
}

fn rasterize_letter(font: &fontdue::Font, ascii: u8) -> u32 {
    let (metrics, coverage) = font.rasterize(char::from(ascii), NATIVE_SIZE);
    let pixels: Vec<_> = (0..coverage.len())
        .filter(|&index| coverage[index] >= 128)
        .map(|index| ((index % metrics.width) as i32, (index / metrics.width) as i32))
        .map(|(x, y)| (x, y + HEIGHT - metrics.ymin - metrics.height as i32))
        .collect();
    let left = pixels.iter().map(|&(x, _)| x).min().unwrap_or(0);
    // A letter is raised by its descent, which merges its top two rows.
    let descent = pixels.iter().map(|&(_, y)| y + 1 - HEIGHT).fold(0, i32::max);
    pixels.iter().fold(0, |bits, (x, y)| bits | 1 << ((x - left) * HEIGHT + (y - descent).max(0)))
}
