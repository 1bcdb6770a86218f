//! Bakes the art and the music as `build.rs` does, but into bytes and not Rust source.

use super::Update;
use anyhow::Result;
use thirteen_below::{audio, glyphs};
use thirteen_below_glyphs::Glyphs;
use thirteen_below_music::Score;

pub fn bake_glyphs(directory: &str) -> Result<Option<Update>> {
    let (baked, table_set) = (Glyphs::read(directory)?, &glyphs::TABLE_SET);
    let is_compatible = baked.get_schema() == table_set.schema;
    Ok(is_compatible.then(|| Update::Tables(table_set, baked.encode_tables().into())))
}

pub fn bake_music(directory: &str) -> Result<Option<Update>> {
    let (score, table_set) = (Score::read(directory)?, &audio::TABLE_SET);
    let is_compatible = score.get_schema() == table_set.schema;
    Ok(is_compatible.then(|| Update::Tables(table_set, score.encode_tables())))
}
