//! Bakes test recipes in the game's palette.

use thirteen_below_glyphs::{Cell, Error, Glyphs, TextFile};

pub const SPRITES: TextFile =
    TextFile { name: "sprites.txt", text: include_str!("../../../sprites.txt") };
pub const PALETTE: TextFile =
    TextFile { name: "palette.txt", text: include_str!("../../../palette.txt") };

pub fn bake_text(text: &str) -> Result<Glyphs, Error> {
    Glyphs::bake(TextFile { text, ..SPRITES }, PALETTE)
}

/// Bakes one sprite from the lines of `steps`.
pub fn bake_cell(steps: &str) -> Cell {
    bake_text(&format!("sprite Test\n{steps}")).unwrap().sprites.remove(0).cell
}
