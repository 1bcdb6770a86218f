//! Bakes the art and the music as `build.rs` does, but into bytes and not Rust source.

use super::{Source, Update};
use anyhow::Result;
use thirteen_below::table::TableSet;
use thirteen_below::{audio, glyphs};
use thirteen_below_glyphs::Glyphs;
use thirteen_below_music::Score;

pub fn bake_glyphs() -> Result<Update> {
    let baked = Glyphs::read(Source::Glyphs.get_directory())?;
    Ok(create_update(&glyphs::TABLE_SET, &baked.get_schema(), baked.encode_tables()))
}

pub fn bake_music() -> Result<Update> {
    let score = Score::read(Source::Music.get_directory())?;
    Ok(create_update(&audio::TABLE_SET, &score.get_schema(), score.encode_tables()))
}

fn create_update(table_set: &'static TableSet, schema: &str, contents: Vec<Vec<u8>>) -> Update {
    if schema == table_set.schema {
        Update::Tables(table_set, contents)
    } else {
        Update::SchemaChanged
    }
}
