//! Lays the sprites out in a grid, each under a caption and repeated on every ground tile.

use thirteen_below::devtools::image::{FONT_HEIGHT, IndexedImage};
use thirteen_below_glyphs::{CELL_SIZE, Cell, Glyphs};

const COLUMN_COUNT: usize = 5;
/// The side of a swatch: a cell with a border for its outline and some ground.
const SWATCH_SIZE: usize = CELL_SIZE + 4;
const CAPTION_HEIGHT: usize = 9;
const MARGIN: usize = 4;
/// The minimum width of a grid column, in swatches, which leaves room for a caption.
const MIN_SWATCH_COUNT: usize = 4;

pub fn draw_sheet(glyphs: &Glyphs, costs: &[f64]) -> IndexedImage {
    let default_ground = Cell([[glyphs.palette.find_nearest([64, 64, 96]); CELL_SIZE]; CELL_SIZE]);
    let grounds = glyphs.sprites.iter().filter(|sprite| sprite.name.ends_with("Ground"));
    let mut grounds: Vec<_> = grounds.map(|sprite| &sprite.cell).collect();
    if grounds.is_empty() {
        grounds.push(&default_ground);
    }
    let column_width = grounds.len().max(MIN_SWATCH_COUNT) * SWATCH_SIZE + MARGIN;
    let row_height = CAPTION_HEIGHT + SWATCH_SIZE;
    let row_count = glyphs.sprites.len().div_ceil(COLUMN_COUNT);
    let mut image =
        IndexedImage::new(COLUMN_COUNT * column_width + MARGIN, row_count * row_height + MARGIN);

    for (index, (sprite, cost)) in glyphs.sprites.iter().zip(costs).enumerate() {
        let left = MARGIN + index % COLUMN_COUNT * column_width;
        let top = CAPTION_HEIGHT + index / COLUMN_COUNT * row_height;
        let (caption, caption_top) = (format!("{} {cost:.0}", sprite.name), top - FONT_HEIGHT - 1);
        // Erases the overflow of the previous caption.
        image.fill_rect(left - MARGIN, caption_top, image.width, FONT_HEIGHT, 0);
        image.draw_text(left, caption_top, &caption, 1, glyphs.palette.find_nearest([255; 3]));
        // The game draws terrain without an outline.
        let is_terrain = ["Ground", "Wall", "Litter"].iter().any(|end| sprite.name.ends_with(end));
        for (ground_index, ground) in grounds.iter().enumerate() {
            let left = left + ground_index * SWATCH_SIZE;
            draw_swatch(&mut image, &sprite.cell, !is_terrain, ground, left, top);
        }
    }
    image
}

fn draw_swatch(
    image: &mut IndexedImage,
    sprite: &Cell,
    has_outline: bool,
    ground: &Cell,
    left: usize,
    top: usize,
) {
    let inset = (SWATCH_SIZE - CELL_SIZE) / 2;
    let get_sprite_pixel = |x: usize, y: usize| {
        let pixel = sprite.0.get(y.checked_sub(inset)?)?.get(x.checked_sub(inset)?)?;
        Some(*pixel).filter(|&color| color != 0)
    };
    for (x, y) in (0..SWATCH_SIZE.pow(2)).map(|index| (index % SWATCH_SIZE, index / SWATCH_SIZE)) {
        let neighbors =
            [(x + 1, y), (x, y + 1), (x.saturating_sub(1), y), (x, y.saturating_sub(1))];
        let is_outline =
            has_outline && neighbors.iter().any(|&(x, y)| get_sprite_pixel(x, y).is_some());
        let ground_pixel =
            ground.0[(y + CELL_SIZE - inset) % CELL_SIZE][(x + CELL_SIZE - inset) % CELL_SIZE];
        image.pixels[(top + y) * image.width + left + x] =
            get_sprite_pixel(x, y).unwrap_or(if is_outline { 0 } else { ground_pixel });
    }
}
