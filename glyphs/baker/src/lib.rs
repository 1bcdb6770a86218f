//! Bakes the game's sprites, palette and font.
//!
//! A sprite is a recipe that stamps emoji into a 16×16 cell; `docs/glyphs.md` in the game's
//! repository describes the format. The fonts are embedded and rasterized in software, so every
//! system bakes the same bytes. The caller supplies the recipes and the palette.

mod cell;
mod emit;
mod emoji;
mod font;
mod palette;
mod rasterize;
mod recipe;
mod stamp;

use std::fs;
use std::path::Path;

pub use cell::{CELL_SIZE, Cell};
pub use emoji::{UnknownEmoji, get_emoji_colors};
pub use font::MICRO_5;
pub use palette::{Color, Palette};
pub use thirteen_below_tokenizer::{Error, TextFile};

/// One baked recipe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sprite {
    /// The name of its variant in the generated `Sprite` enum.
    pub name: String,
    pub cell: Cell,
}

/// The baked sprites, palette and font.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glyphs {
    pub palette: Palette,
    pub sprites: Vec<Sprite>,
    /// A bitmap for each ASCII code from space to `Z`: columns from the left, five bits each, with
    /// the lowest bit at the top.
    pub letters: Vec<u32>,
}

impl Glyphs {
    /// Bakes `sprites.txt` and `palette.txt` from `directory`.
    ///
    /// # Errors
    /// Reports the file, the line and the cause of the first error.
    pub fn read(directory: impl AsRef<Path>) -> Result<Self, Error> {
        let read_file = |file_name| {
            let path = directory.as_ref().join(file_name);
            let text = fs::read_to_string(&path).map_err(|error| Error::from_io(&path, &error))?;
            Ok::<_, Error>((path.display().to_string(), text))
        };
        let (sprites, palette) = (read_file("sprites.txt")?, read_file("palette.txt")?);
        let [sprites, palette] = [&sprites, &palette].map(|(name, text)| TextFile { name, text });
        Self::bake(sprites, palette)
    }

    /// Bakes the recipes of `sprite_file` in the colors of `palette_file`.
    ///
    /// # Errors
    /// Reports the file, the line and the cause of the first error.
    pub fn bake(sprite_file: TextFile, palette_file: TextFile) -> Result<Self, Error> {
        let palette = Palette::parse(palette_file, &stamp::OPTIONS)?;
        let recipes = recipe::parse_recipes(sprite_file, &palette)?;
        let sprites = rasterize::rasterize_recipes(&recipes)?;
        Ok(Self { palette, sprites, letters: font::rasterize_letters() })
    }
}
