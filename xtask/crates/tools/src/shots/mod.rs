//! `cargo xtask shots`: an animation and a screenshot of each biome from the bot's play, and the
//! pictures that a jam's form and a store page ask for.

mod animation;
mod scenes;

use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;
use thirteen_below::devtools::image::IndexedImage;
use xtask::workspace::find_root;

/// Each biome's name, and the floor on which it is recorded.
const BIOMES: [(&str, i32); 4] = [("graves", 3), ("caves", 5), ("deep", 8), ("forge", 13)];
/// The name, the width and the height in the title's pixels, and the scale of each cover: 800×500
/// and 320×320 for js13kGames, and 630×500 for itch.io.
const COVERS: [(&str, usize, usize, usize); 3] =
    [("cover.png", 160, 100, 5), ("thumbnail.png", 160, 160, 2), ("itch-cover.png", 126, 100, 5)];
/// The files are upscaled, because browsers blur an image that they enlarge.
const SCALE: usize = 3;

/// Records play.gif, title.png, the covers and a screenshot of each biome from the bot's play
#[derive(clap::Args)]
pub struct Options {
    /// The output directory [default: docs/pictures]
    #[arg(long, value_name = "DIRECTORY")]
    out: Option<PathBuf>,
    /// The seed of the floors and of the bot's choices
    #[arg(long, default_value_t = 3)]
    seed: u32,
    /// Print the list of files as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let directory = match &options.out {
        Some(directory) => directory.clone(),
        None => find_root()?.join("docs/pictures"),
    };
    fs::create_dir_all(&directory)
        .with_context(|| format!("cannot create {}", directory.display()))?;
    let directory = directory.canonicalize()?;
    let mut paths = Vec::new();
    let mut write_output = |name: &str, bytes: Vec<u8>| {
        let path = directory.join(name);
        fs_err::write(&path, bytes)?;
        if !options.json {
            println!("{}", path.display());
        }
        paths.push(path);
        anyhow::Ok(())
    };

    let mut frames = scenes::record_opening(options.seed);
    write_output("title.png", frames[0].upscale(SCALE).encode_png()?)?;
    for (name, width, height, scale) in COVERS {
        write_output(
            name,
            crop_top_center(&frames[0], width, height).upscale(scale).encode_png()?,
        )?;
    }
    for (name, depth) in BIOMES {
        let clip = scenes::record_fight(options.seed, depth);
        write_output(&format!("{name}.png"), clip[clip.len() / 2].upscale(SCALE).encode_png()?)?;
        frames.extend(clip);
    }
    write_output("play.gif", animation::encode_gif(&frames, SCALE)?)?;
    if options.json {
        println!("{}", serde_json::json!({ "files": paths }));
    }
    Ok(())
}

fn crop_top_center(image: &IndexedImage, width: usize, height: usize) -> IndexedImage {
    let rows = image.pixels.chunks(image.width).take(height);
    let pixels = rows.flat_map(|row| &row[(image.width - width) / 2..][..width]).copied().collect();
    IndexedImage { width, pixels }
}
