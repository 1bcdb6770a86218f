//! `cargo xtask sheet`: an image of every sprite on every biome's ground, with its packed size.

mod layout;

use anyhow::Result;
use serde_json::json;
use std::path::{Path, PathBuf};
use thirteen_below_glyphs::{self as glyphs, Glyphs, TextFile};
use xtask::workspace::find_root;

/// Draws every sprite on every biome's ground, with its name and its packed cost in bytes
#[derive(clap::Args)]
pub struct Options {
    /// The PNG to write. Without it, only the costs are printed
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The PNG's scale factor
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=16))]
    scale: u8,
    /// Recipes to bake in place of glyphs/sprites.txt
    #[arg(long, value_name = "FILE")]
    sprites: Option<PathBuf>,
    /// List an emoji's colors, in the order in which `paint` replaces them
    #[arg(long, conflicts_with_all = ["out", "sprites"])]
    emoji: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn report_sprites(options: &Options) -> Result<()> {
    if let Some(emoji) = &options.emoji {
        return list_colors(emoji, options.json);
    }
    let baked = bake_sprites(options.sprites.as_deref())?;
    let costs = estimate_costs(&baked)?;
    if let Some(out) = &options.out {
        let image = layout::draw_sheet(&baked, &costs).upscale(options.scale.into());
        fs_err::write(out, image.encode_png()?)?;
    }
    print_report(&baked, &costs, options.json);
    Ok(())
}

fn bake_sprites(recipes: Option<&Path>) -> Result<Glyphs> {
    let directory = find_root()?.join("glyphs");
    let Some(path) = recipes else { return Ok(Glyphs::read(directory)?) };
    let (sprites, palette) =
        (fs_err::read_to_string(path)?, fs_err::read_to_string(directory.join("palette.txt"))?);
    let sprites = TextFile { name: &path.to_string_lossy(), text: &sprites };
    Ok(Glyphs::bake(sprites, TextFile { name: "palette.txt", text: &palette })?)
}

/// Each sprite's size under the entry's packer, in bytes. It depends on the sprites before it.
fn estimate_costs(baked: &Glyphs) -> Result<Vec<f64>> {
    let config = pack13k::ModelConfig::read(&find_root()?.join("xtask/tuning/model.json"))?;
    let costs = pack13k::estimate_pixel_costs(&baked.encode_sheet(), &config);
    let cells = costs.chunks(glyphs::CELL_SIZE * glyphs::CELL_SIZE);
    Ok(cells.map(|cell| cell.iter().copied().map(f64::from).sum()).collect())
}

fn print_report(baked: &Glyphs, costs: &[f64], as_json: bool) {
    let rows = baked.sprites.iter().map(|sprite| &sprite.name).zip(costs);
    let total: f64 = costs.iter().sum();
    if as_json {
        let sprites: Vec<_> =
            rows.map(|(name, cost)| json!({"name": name, "bytes": cost})).collect();
        println!("{}", json!({"sprites": sprites, "total": total}));
    } else {
        let table: String = rows.map(|(name, cost)| format!("{cost:7.1}  {name}\n")).collect();
        println!("{table}{total:7.1}  packed bytes in total");
    }
}

fn list_colors(emoji: &str, as_json: bool) -> Result<()> {
    let palette = bake_sprites(None)?.palette;
    let colors = glyphs::get_emoji_colors(emoji)?;
    let rows = colors.into_iter().map(|rgb @ [red, green, blue]| {
        let nearest = &palette.colors[usize::from(palette.find_nearest(rgb))].name;
        (format!("{red:02x}{green:02x}{blue:02x}"), nearest)
    });
    if as_json {
        let rows: Vec<_> = rows.map(|(rgb, name)| json!({"rgb": rgb, "nearest": name})).collect();
        println!("{}", json!(rows));
    } else {
        rows.for_each(|(rgb, nearest)| println!("{rgb}  {nearest}"));
    }
    Ok(())
}
