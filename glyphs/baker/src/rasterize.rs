//! Rasterizes recipes into cells of palette indices.
//!
//! Only IEEE 754's exactly rounded operations are used, so the pixels do not depend on the system.

use thirteen_below_tokenizer::capitalize;

use crate::cell::Cell;
use crate::emoji::{Mask, Masks, rasterize_masks};
use crate::palette::COLOR_COUNT;
use crate::recipe::{Recipe, Step};
use crate::stamp::{BlendMode, Stamp};
use crate::{Error, Sprite};

/// Samples along each axis of a pixel. It is odd, so that a symmetric edge cannot cause a tie.
const SAMPLES_PER_AXIS: usize = 5;
const SAMPLES_PER_PIXEL: usize = SAMPLES_PER_AXIS * SAMPLES_PER_AXIS;

pub(crate) fn rasterize_recipes(recipes: &[Recipe]) -> Result<Vec<Sprite>, Error> {
    let masks = rasterize_masks(recipes.iter().flat_map(Recipe::get_emoji));
    recipes.iter().map(|recipe| rasterize_recipe(recipe, &masks)).collect()
}

fn rasterize_recipe(recipe: &Recipe, masks: &Masks) -> Result<Sprite, Error> {
    let mut cell = Cell::default();
    for step in &recipe.steps {
        match step {
            Step::Stamp(stamp) => Sampler::new(stamp, masks).paint_cell(&mut cell),
            Step::Mirror { axis_half_pixels } => cell.mirror(*axis_half_pixels),
        }
    }
    let name = capitalize(recipe.name.text);
    if cell.is_blank() {
        return Err(recipe.name.make_error(format!("`{name}` paints no pixel inside its cell")));
    }
    Ok(Sprite { name, cell })
}

/// A stamp with the masks of its visible layers.
struct Sampler<'a> {
    stamp: &'a Stamp,
    /// Each visible layer's mask and palette index, from the top layer down.
    layers: Vec<(&'a Mask, u8)>,
    /// The left, top, right and bottom of the union of those layers.
    bounds: [f32; 4],
}

impl<'a> Sampler<'a> {
    fn new(stamp: &'a Stamp, masks: &'a Masks) -> Self {
        let layers: Vec<_> = (stamp.emoji.layers.iter().rev())
            .filter_map(|layer| Some((&masks[&layer.shape], stamp.paints[layer.color_index]?)))
            .collect();
        let bounds = (layers.iter().map(|(mask, _)| mask.get_bounds()))
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        Self { stamp, layers, bounds: bounds.unwrap_or_default() }
    }

    fn paint_cell(&self, cell: &mut Cell) {
        for (y, row) in cell.0.iter_mut().enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let is_writable = match self.stamp.blend_mode {
                    BlendMode::Over => true,
                    BlendMode::Inside => *pixel != 0,
                    BlendMode::Behind => *pixel == 0,
                };
                if is_writable && let Some(color) = self.sample_pixel(x as f32, y as f32) {
                    *pixel = color;
                }
            }
        }
    }

    /// The color of most samples in the pixel at `x`, `y`, if the stamp covers over half of it.
    fn sample_pixel(&self, x: f32, y: f32) -> Option<u8> {
        let Stamp { destination: [left, top, width, height], shear, .. } = *self.stamp;
        let is_outside_rows = y + 1.0 <= top || y >= top + height;
        let is_outside_columns =
            x + 1.0 <= left + shear.min(0.0) || x >= left + width + shear.max(0.0);
        if is_outside_rows || is_outside_columns {
            return None;
        }
        let get_offset = |index: usize| (index as f32 + 0.5) / SAMPLES_PER_AXIS as f32;
        let mut counts = [0; COLOR_COUNT];
        for index in 0..SAMPLES_PER_PIXEL {
            let v = (y + get_offset(index / SAMPLES_PER_AXIS) - top) / height;
            let sheared_left = left + shear * (1.0 - v);
            let u = (x + get_offset(index % SAMPLES_PER_AXIS) - sheared_left) / width;
            if let Some(color) = self.sample_point(u, v) {
                counts[usize::from(color)] += 1;
            }
        }
        let is_covered = 2 * counts.iter().sum::<usize>() > SAMPLES_PER_PIXEL;
        let (color, _) = (0..).zip(counts).max_by_key(|&(_, count)| count)?;
        is_covered.then_some(color)
    }

    /// The color at the texture coordinates `u`, `v`, which run from 0 to 1 across the stamp.
    fn sample_point(&self, u: f32, v: f32) -> Option<u8> {
        if u < 0.0 || v < 0.0 || u >= 1.0 || v >= 1.0 {
            return None;
        }
        let Stamp { crop, flip_x, flip_y, rotate, .. } = *self.stamp;
        let u = if flip_x { 1.0 - u } else { u };
        let v = if flip_y { 1.0 - v } else { v };
        let (u, v) = if rotate { (v, 1.0 - u) } else { (u, v) };
        let x = lerp(self.bounds[0], self.bounds[2], lerp(crop[0], crop[2], u) / 100.0);
        let y = lerp(self.bounds[1], self.bounds[3], lerp(crop[1], crop[3], v) / 100.0);
        self.layers.iter().find(|(mask, _)| mask.contains(x, y)).map(|&(_, color)| color)
    }
}

fn lerp(start: f32, end: f32, fraction: f32) -> f32 {
    start + (end - start) * fraction
}
