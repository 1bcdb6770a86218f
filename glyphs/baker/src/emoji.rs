//! Finds emoji in the Twemoji font and rasterizes their colored layers.

use fontdue::{Font, FontSettings};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use ttf_parser::colr::{ClipBox, CompositeMode, Paint, Painter};
use ttf_parser::gsub::{LigatureSubstitution, SubstitutionSubtable};
use ttf_parser::{Face, GlyphId, RgbaColor, Transform};

const TWEMOJI: &[u8] = include_bytes!("../fonts/Twemoji.ttf");
/// Pixels per em at which layers are rasterized: eight per pixel of a full cell.
const RASTER_SIZE: f32 = 128.0;
const TEXT_STYLE: char = '\u{fe0e}';
const EMOJI_STYLE: char = '\u{fe0f}';

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(TWEMOJI, 0).expect("the bundled Twemoji font is valid"));

/// An emoji as the font stores it: single-color layers, from the bottom up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Emoji {
    pub layers: Vec<Layer>,
    /// Each color once, in the order in which the layers first use them.
    pub colors: Vec<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layer {
    pub shape: GlyphId,
    /// An index into [`Emoji::colors`].
    pub color_index: usize,
}

/// The error for a string that is not an emoji of the bundled font.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the Twemoji font has no emoji `{0}` ({codes})", codes = format_code_points(.0))]
pub struct UnknownEmoji(pub String);

fn format_code_points(text: &str) -> String {
    const MAX_CODE_POINTS: usize = 12;
    let codes = text.chars().map(|code| format!("U+{:04X}", u32::from(code)));
    codes.take(MAX_CODE_POINTS).collect::<Vec<_>>().join(" ")
}

/// The colors of `emoji`, in the order in which a recipe's `paint` replaces them.
///
/// # Errors
/// If the font has no such emoji.
pub fn get_emoji_colors(emoji: &str) -> Result<Vec<[u8; 3]>, UnknownEmoji> {
    Emoji::find(emoji).map(|emoji| emoji.colors)
}

impl Emoji {
    /// Looks up one emoji, with or without variation selectors, skin tones and joiners.
    pub fn find(text: &str) -> Result<Self, UnknownEmoji> {
        let mut emoji = Self::default();
        let black = RgbaColor::new(0, 0, 0, 255);
        find_glyph(text)
            .and_then(|glyph| FACE.paint_color_glyph(glyph, 0, black, &mut emoji))
            .ok_or_else(|| UnknownEmoji(text.into()))?;
        Ok(emoji)
    }
}

fn find_glyph(text: &str) -> Option<GlyphId> {
    let codes = text.chars().filter(|&code| code != TEXT_STYLE && code != EMOJI_STYLE);
    let glyphs: Vec<_> = codes.map(|code| FACE.glyph_index(code)).collect::<Option<_>>()?;
    let (&first, rest) = glyphs.split_first()?;
    if rest.is_empty() {
        return Some(first);
    }
    // The font encodes some sequences with selectors, so they are dropped from both sides.
    let selector = FACE.glyph_index(EMOJI_STYLE);
    get_ligature_tables()
        .filter_map(|table| table.ligature_sets.get(table.coverage.get(first)?))
        .flatten()
        .find(|ligature| {
            let components = ligature.components.into_iter();
            components.filter(|&component| Some(component) != selector).eq(rest.iter().copied())
        })
        .map(|ligature| ligature.glyph)
}

fn get_ligature_tables() -> impl Iterator<Item = LigatureSubstitution<'static>> {
    let lookups = FACE.tables().gsub.into_iter().flat_map(|table| table.lookups);
    lookups.flat_map(|lookup| lookup.subtables.into_iter()).filter_map(|table| match table {
        SubstitutionSubtable::Ligature(table) => Some(table),
        _ => None,
    })
}

/// A COLRv0 font only ever outlines a glyph and fills it with one color.
impl Painter<'_> for Emoji {
    fn outline_glyph(&mut self, shape: GlyphId) {
        self.layers.push(Layer { shape, color_index: 0 });
    }

    fn paint(&mut self, paint: Paint) {
        if let (Paint::Solid(fill), Some(layer)) = (paint, self.layers.last_mut()) {
            let rgb = [fill.red, fill.green, fill.blue];
            layer.color_index = self.colors.iter().take_while(|&&color| color != rgb).count();
            if layer.color_index == self.colors.len() {
                self.colors.push(rgb);
            }
        }
    }

    fn push_clip(&mut self) {}
    fn push_clip_box(&mut self, _: ClipBox) {}
    fn pop_clip(&mut self) {}
    fn push_layer(&mut self, _: CompositeMode) {}
    fn pop_layer(&mut self) {}
    fn push_transform(&mut self, _: Transform) {}
    fn pop_transform(&mut self) {}
}

/// One layer's coverage, in pixels from the glyph's origin, with y running down.
pub(crate) struct Mask {
    metrics: fontdue::Metrics,
    coverage: Vec<u8>,
}

impl Mask {
    /// The left, top, right and bottom of the outline.
    pub fn get_bounds(&self) -> [f32; 4] {
        let fontdue::OutlineBounds { xmin, ymin, width, height } = self.metrics.bounds;
        [xmin, -ymin - height, xmin + width, -ymin]
    }

    pub fn contains(&self, x: f32, y: f32) -> bool {
        let fontdue::Metrics { xmin, ymin, width, height, .. } = self.metrics;
        let (column, row) = (x - xmin as f32, y + ymin as f32 + height as f32);
        (column >= 0.0 && row >= 0.0)
            && (column < width as f32 && row < height as f32)
            && self.coverage[row as usize * width + column as usize] >= 128
    }
}

pub(crate) type Masks = BTreeMap<GlyphId, Mask>;

/// Returns the mask of the shape of every layer of `emoji`.
pub(crate) fn rasterize_masks<'a>(emoji: impl Iterator<Item = &'a Emoji>) -> Masks {
    let shapes: BTreeSet<_> =
        emoji.flat_map(|emoji| &emoji.layers).map(|layer| layer.shape).collect();
    let settings =
        FontSettings { scale: RASTER_SIZE, load_substitutions: false, ..Default::default() };
    let font = Font::from_bytes(build_font_subset(&shapes), settings)
        .expect("only the character map differs from the bundled font");
    let masks = shapes.into_iter().map(|shape| {
        let (metrics, coverage) = font.rasterize_indexed(shape.0, RASTER_SIZE);
        (shape, Mask { metrics, coverage })
    });
    masks.collect()
}

/// Twemoji with a character map that lists only `shapes`.
///
/// fontdue loads only the glyphs that the character map references. The font's own map references
/// no layer, and a map of all layers would take seconds to load in a build script.
fn build_font_subset(shapes: &BTreeSet<GlyphId>) -> Vec<u8> {
    const TABLE_DIRECTORY_OFFSET: usize = 12;
    const TABLE_RECORD_SIZE: usize = 16;
    let count = shapes.len() as u16;
    // Version 0 with one Unicode subtable at byte 12, which is of format 6: a run of glyphs.
    let header = [0, 1, 0, 3, 0, 12, 6, 10 + 2 * count, 0, u16::from(b'!'), count];
    let words = header.into_iter().chain(shapes.iter().map(|shape| shape.0));
    let map: Vec<u8> = words.flat_map(u16::to_be_bytes).collect();

    let mut font = [TWEMOJI, &map].concat();
    let record = font[TABLE_DIRECTORY_OFFSET..]
        .as_chunks_mut::<TABLE_RECORD_SIZE>()
        .0
        .iter_mut()
        .find(|record| record.starts_with(b"cmap"))
        .expect("every font has a character map");
    record[8..12].copy_from_slice(&(TWEMOJI.len() as u32).to_be_bytes());
    record[12..].copy_from_slice(&(map.len() as u32).to_be_bytes());
    font
}
