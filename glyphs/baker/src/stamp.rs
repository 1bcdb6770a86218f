//! Parses a stamp: the step of a recipe that draws one emoji.

use thirteen_below_tokenizer::{Error, Token};

use crate::emoji::Emoji;
use crate::palette::Palette;

pub(crate) const OPTIONS: [&str; 8] =
    ["paint", "crop", "flip", "upend", "turn", "lean", "inside", "behind"];
/// The largest magnitude of any number in a recipe.
const MAX_MAGNITUDE: f64 = 256.0;
/// In a `paint` list, hides the layers of one color.
const HIDDEN: &str = "-";

/// One emoji, stretched over a rectangle of the cell.
pub(crate) struct Stamp {
    pub emoji: Emoji,
    /// The rectangle's left, top, width and height, in pixels.
    pub destination: [f32; 4],
    /// The left, top, right and bottom of the source rectangle, in percent of the emoji.
    pub crop: [f32; 4],
    /// The palette index for each of the emoji's colors. `None` hides that color's layers.
    pub paints: Vec<Option<u8>>,
    pub flip_x: bool,
    pub flip_y: bool,
    /// A quarter turn clockwise, applied before the flips.
    pub rotate: bool,
    /// The offset of the rectangle's top edge to the right of its bottom edge, in pixels.
    pub shear: f32,
    pub blend_mode: BlendMode,
}

/// Which pixels of the cell a stamp may paint.
#[derive(Clone, Copy)]
pub(crate) enum BlendMode {
    Over,
    Inside,
    Behind,
}

impl Stamp {
    pub fn parse(emoji_token: Token, tokens: &[Token], palette: &Palette) -> Result<Self, Error> {
        let emoji = Emoji::find(emoji_token.text)
            .map_err(|error| emoji_token.make_error(error.to_string()))?;
        let (arguments, mut tokens) = split_at_option(tokens);
        let descriptions = ["a left", "a top", "a width", "a height"];
        let destination @ [_, _, width, height] =
            parse_numbers(emoji_token, arguments, descriptions, "px")?;
        if width <= 0.0 || height <= 0.0 {
            let cause = format!("expected a width and a height above zero, found {width}×{height}");
            return Err(emoji_token.make_error(cause));
        }
        let mut stamp = Self {
            paints: emoji.colors.iter().map(|&rgb| Some(palette.find_nearest(rgb))).collect(),
            emoji,
            destination,
            crop: [0.0, 0.0, 100.0, 100.0],
            flip_x: false,
            flip_y: false,
            rotate: false,
            shear: 0.0,
            blend_mode: BlendMode::Over,
        };
        while let Some((&option, remainder)) = tokens.split_first() {
            if remainder.iter().any(|token| token.is(option.text)) {
                return Err(option.make_error(format!("duplicate option `{}`", option.text)));
            }
            let arguments;
            (arguments, tokens) = split_at_option(remainder);
            stamp.apply_option(option, arguments, palette)?;
        }
        Ok(stamp)
    }

    fn apply_option(
        &mut self,
        option: Token,
        arguments: &[Token],
        palette: &Palette,
    ) -> Result<(), Error> {
        match (option.text.to_ascii_lowercase().as_str(), arguments, self.blend_mode) {
            ("paint", ..) => {
                self.paints = parse_paints(option, arguments, self.paints.len(), palette)?;
            }
            ("crop", ..) => self.crop = parse_crop(option, arguments)?,
            ("lean", ..) => [self.shear] = parse_numbers(option, arguments, ["an offset"], "px")?,
            (_, &[extra, ..], _) => return Err(make_option_error(extra)),
            ("flip", ..) => self.flip_x = true,
            ("upend", ..) => self.flip_y = true,
            ("turn", ..) => self.rotate = true,
            ("inside", _, BlendMode::Over) => self.blend_mode = BlendMode::Inside,
            ("behind", _, BlendMode::Over) => self.blend_mode = BlendMode::Behind,
            _ => return Err(option.make_error("a stamp cannot be both `inside` and `behind`")),
        }
        Ok(())
    }
}

/// Whether `tokens[index]`, which starts with `#`, is a color of a `paint` list and not a comment.
///
/// A comment may start with a word of the letters a to f, as `#add eyes` does. Such a token is a
/// color only if the token after it could continue the stamp.
pub(crate) fn is_hex_paint(tokens: &[Token], index: usize, palette: &Palette) -> bool {
    let current_option = tokens[..index].iter().rfind(|token| is_option(token));
    let digits = tokens[index].text[1..].split(',').next().unwrap_or_default();
    let continues_stamp = |next: &Token| {
        next.text.starts_with('#') || is_option(next) || parse_paint(next, palette).is_ok()
    };
    current_option.is_some_and(|option| option.is("paint"))
        && matches!(digits.len(), 3 | 6 | 8)
        && digits.chars().all(|digit| digit.is_ascii_hexdigit())
        && (digits.contains(char::is_numeric) || tokens.get(index + 1).is_none_or(continues_stamp))
}

fn parse_paint(token: &Token, palette: &Palette) -> Result<Option<u8>, Error> {
    (!token.is(HIDDEN)).then(|| palette.resolve_color(*token)).transpose()
}

/// The last argument also applies to all remaining colors, so one argument gives a silhouette.
fn parse_paints(
    option: Token,
    arguments: &[Token],
    color_count: usize,
    palette: &Palette,
) -> Result<Vec<Option<u8>>, Error> {
    let paints = arguments.iter().map(|token| parse_paint(token, palette));
    let mut paints: Vec<_> = paints.collect::<Result<_, _>>()?;
    let Some(&last_paint) = paints.last().filter(|_| paints.len() <= color_count) else {
        return Err(option.make_error(format!(
            "expected 1 to {color_count} colors after `paint` for this emoji, found {}",
            paints.len()
        )));
    };
    paints.resize(color_count, last_paint);
    Ok(paints)
}

fn parse_crop(option: Token, arguments: &[Token]) -> Result<[f32; 4], Error> {
    let descriptions = ["a left", "a top", "a right", "a bottom"];
    let edges @ [left, top, right, bottom] = parse_numbers(option, arguments, descriptions, "%")?;
    if left < 0.0 || top < 0.0 || right > 100.0 || bottom > 100.0 {
        return Err(option.make_error("the edges of `crop` must be from 0 to 100"));
    }
    if left >= right || top >= bottom {
        let cause = "the left and top of `crop` must be less than its right and bottom";
        return Err(option.make_error(cause));
    }
    Ok(edges)
}

/// Parses the `arguments` of `keyword`: one number in `unit` for each of the `descriptions`.
pub(crate) fn parse_numbers<const N: usize>(
    keyword: Token,
    arguments: &[Token],
    descriptions: [&str; N],
    unit: &str,
) -> Result<[f32; N], Error> {
    if let Some(&extra) = arguments.get(N).filter(|token| token.is_identifier()) {
        return Err(make_option_error(extra));
    }
    let mut numbers = [0.0; N];
    for ((number, token), description) in numbers.iter_mut().zip(arguments).zip(descriptions) {
        *number = token.parse_number(description, -MAX_MAGNITUDE..=MAX_MAGNITUDE, unit)? as f32;
    }
    if arguments.len() != N {
        return Err(keyword.make_error(format!(
            "expected {} after `{}`, found {} values",
            descriptions.join(", "),
            keyword.text,
            arguments.len()
        )));
    }
    Ok(numbers)
}

fn is_option(token: &Token) -> bool {
    token.find_in(&OPTIONS).is_some()
}

fn split_at_option<'a, 'b>(tokens: &'a [Token<'b>]) -> (&'a [Token<'b>], &'a [Token<'b>]) {
    tokens.split_at(tokens.iter().position(is_option).unwrap_or(tokens.len()))
}

fn make_option_error(token: Token) -> Error {
    token.make_mismatch_error(format!("an option ({})", OPTIONS.join(", ")))
}
