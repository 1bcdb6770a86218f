//! Bakes the text files of `glyphs/` and `music/` into Rust source for the core, and computes the
//! build's ID.

#[path = "src/source_hash.rs"]
mod source_hash;

use serde_json::{Value, json};
use std::{env, fs, path::Path};
use thirteen_below_glyphs::{CELL_SIZE, Glyphs};
use thirteen_below_music::{Column, Error, Score, Tables};

fn main() {
    // Cargo runs this script in the package's root. The paths are relative, so that a copy of
    // `target/` holds no reference to the checkout that it came from.
    println!("cargo::rerun-if-changed=glyphs");
    println!("cargo::rerun-if-changed=music");
    for path in source_hash::INCLUDED_PATHS {
        println!("cargo::rerun-if-changed={path}");
    }
    match source_hash::hash_sources(Path::new("")) {
        Ok(hash) => println!("cargo::rustc-env=SOURCE_HASH={hash:08x}"),
        Err(error) => println!("cargo::error={error}"),
    }
    if let Err(error) = bake_assets() {
        println!("cargo::error={error}");
    }
}

fn bake_assets() -> Result<(), Error> {
    let (glyphs, score) = (Glyphs::read("glyphs")?, Score::read("music")?);
    write_output("glyphs.rs", &glyphs.to_rust());
    write_output("music.rs", &score.to_rust());
    // `cargo xtask size` finds each table in the wasm by its contents, to attribute its cost.
    let tables = [describe_glyph_tables(&glyphs), describe_music_tables(&score.encode())];
    write_output("assets.json", &json!(tables.concat()).to_string());
    Ok(())
}

fn write_output(file_name: &str, contents: &str) {
    let output_directory = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&output_directory).join(file_name), contents).expect("OUT_DIR is writable");
}

fn describe_glyph_tables(glyphs: &Glyphs) -> Vec<Value> {
    let items = (glyphs.sprites.iter().enumerate())
        .map(|(index, sprite)| (sprite.name.as_str(), index * CELL_SIZE * CELL_SIZE));
    let [palette, darker, sheet, folds] = glyphs.encode_tables();
    let letters = glyphs.letters.iter().flat_map(|bitmap| bitmap.to_le_bytes()).collect();
    describe_tables("sprites", "sprite", &sheet, items, &[folds, letters, palette, darker])
}

fn describe_music_tables(tables: &Tables) -> Vec<Value> {
    let items = (tables.cell_spans.iter())
        .map(|span| (span.song.as_deref().unwrap_or("tracks that songs share"), span.offset));
    let concatenate =
        |columns: &[Column]| columns.iter().flat_map(|column| column.values.clone()).collect();
    let other_tables = [
        tables.tempos.clone(),
        tables.parts.clone(),
        tables.registers.clone(),
        concatenate(&tables.timbres),
        concatenate(&tables.tracks),
    ];
    describe_tables("music", "song", &tables.cells, items, &other_tables)
}

/// Describes the tables of one `part` of the size report. `itemized_table` holds `items` of one
/// `sort`, each given by its name and its offset.
fn describe_tables<'a>(
    part: &str,
    sort: &str,
    itemized_table: &[u8],
    items: impl Iterator<Item = (&'a str, usize)>,
    other_tables: &[Vec<u8>],
) -> Vec<Value> {
    let items: Vec<_> =
        items.map(|(name, offset)| json!({"name": name, "offset": offset})).collect();
    let itemized = json!({"part": part, "bytes": itemized_table, "sort": sort, "items": items});
    let others = other_tables.iter().map(|bytes| json!({"part": part, "bytes": bytes}));
    others.chain([itemized]).collect()
}
