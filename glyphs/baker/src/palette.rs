//! Parses the sixteen named colors, and the ramps along which darkness steps them.

use thirteen_below_tokenizer::{Error, TextFile, Token};

pub(crate) const COLOR_COUNT: usize = 16;

/// One line of the palette file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Color {
    /// In lower case.
    pub name: String,
    pub rgb: [u8; 3],
    /// The index of the next darker color on this one's ramp.
    pub darker: u8,
}

impl Color {
    /// The bytes red, green, blue and 255.
    pub fn to_rgba(&self) -> [u8; 4] {
        let [red, green, blue] = self.rgb;
        [red, green, blue, u8::MAX]
    }
}

/// Sixteen colors, of which the first is transparent in a sprite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    pub colors: Vec<Color>,
}

impl Palette {
    /// Parses lines of a name, a hexadecimal color and the name of a darker color. No color may
    /// have one of the `reserved_names`.
    pub(crate) fn parse(file: TextFile, reserved_names: &[&str]) -> Result<Self, Error> {
        let mut palette = Self { colors: Vec::new() };
        let mut darker_names = Vec::new();
        // The second column is required, so a `#` there cannot start a comment.
        for tokens in file.tokenize_with(|_, index| index == 1) {
            let [name, rgb, darker_name] = tokens[..] else {
                let cause = "expected a name, a color and a darker name, as in `rust b05434 bark`";
                return Err(tokens[0].make_error(cause));
            };
            if !name.is_identifier() || name.find_in(reserved_names).is_some() {
                let expected = "a color name of letters and digits that is not a keyword";
                return Err(name.make_mismatch_error(expected));
            }
            palette.add_color(name, rgb)?;
            darker_names.push(darker_name);
        }
        if darker_names.len() < COLOR_COUNT {
            let count = darker_names.len();
            return Err(file.make_error(format!("expected {COLOR_COUNT} colors, found {count}")));
        }
        // A darker color may be defined on a later line.
        for (index, darker_name) in darker_names.into_iter().enumerate() {
            palette.colors[index].darker = palette.resolve_color(darker_name)?;
        }
        Ok(palette)
    }

    fn add_color(&mut self, name: Token, rgb: Token) -> Result<(), Error> {
        if self.colors.len() == COLOR_COUNT {
            return Err(name.make_error(format!("too many colors: a palette has {COLOR_COUNT}")));
        }
        if self.colors.iter().any(|color| name.is(&color.name)) {
            return Err(name.make_error(format!("duplicate color name `{}`", name.text)));
        }
        let rgb =
            parse_rgb(rgb.text).ok_or_else(|| rgb.make_mismatch_error("six hexadecimal digits"))?;
        self.colors.push(Color { name: name.text.to_ascii_lowercase(), rgb, darker: 0 });
        Ok(())
    }

    /// The index of the color that `token` gives by its name or by its exact hexadecimal value.
    pub(crate) fn resolve_color(&self, token: Token) -> Result<u8, Error> {
        let normalize_name = |name: &str| name.to_ascii_lowercase().replace("gray", "grey");
        let rgb = parse_rgb(token.text);
        let index = (self.find_index(|color| token.is(&color.name)))
            .or_else(|| {
                self.find_index(|color| normalize_name(&color.name) == normalize_name(token.text))
            })
            .or_else(|| self.find_index(|color| Some(color.rgb) == rgb));
        index.ok_or_else(|| match rgb {
            Some(rgb) => token.make_error(format!(
                "`{}` is not in the palette: the nearest color is `{}`, and a comment starts with `# `",
                token.text,
                self.colors[usize::from(self.find_nearest(rgb))].name
            )),
            None => {
                let names: Vec<_> = self.colors.iter().map(|color| color.name.as_str()).collect();
                token.make_mismatch_error(format!("a color ({})", names.join(", ")))
            }
        })
    }

    fn find_index(&self, predicate: impl Fn(&Color) -> bool) -> Option<u8> {
        self.colors.iter().position(predicate).map(|index| index as u8)
    }

    /// The index of the opaque color that is perceptually nearest to `rgb`.
    pub fn find_nearest(&self, rgb: [u8; 3]) -> u8 {
        const CHANNEL_WEIGHTS: [u32; 3] = [3, 4, 2];
        let get_distance = |color: &Color| -> u32 {
            let get_error = |channel: usize| u32::from(color.rgb[channel].abs_diff(rgb[channel]));
            (0..3).map(|channel| CHANNEL_WEIGHTS[channel] * get_error(channel).pow(2)).sum()
        };
        let opaque_colors = (0..).zip(&self.colors).skip(1);
        opaque_colors.min_by_key(|(_, color)| get_distance(color)).map_or(0, |(index, _)| index)
    }
}

/// Parses `rrggbb`, `0xrrggbb`, `#rrggbb` or `#rgb`.
fn parse_rgb(text: &str) -> Option<[u8; 3]> {
    let digits = ["#", "0x", "0X", ""].iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let digits = digits.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    match digits.collect::<Option<Vec<_>>>()?[..] {
        [r1, r0, g1, g0, b1, b0] => Some([r1 << 4 | r0, g1 << 4 | g0, b1 << 4 | b0]),
        [red, green, blue] if text.starts_with('#') => Some([red, green, blue].map(|n| n * 0x11)),
        _ => None,
    }
}
