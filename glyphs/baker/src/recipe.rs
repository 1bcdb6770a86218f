//! Parses the sprite file into recipes.

use thirteen_below_tokenizer::{Error, TextFile, Token, capitalize};

use crate::cell::CELL_SIZE;
use crate::emoji::Emoji;
use crate::palette::Palette;
use crate::stamp::{self, Stamp};

/// A sprite's index is stored in one byte.
const MAX_SPRITES: usize = 256;
const MAX_STEPS: usize = 64;
/// Ends the keycap emoji #️⃣, which would otherwise start a comment.
const KEYCAP: char = '\u{20e3}';

pub(crate) struct Recipe<'a> {
    pub name: Token<'a>,
    pub steps: Vec<Step>,
}

pub(crate) enum Step {
    Stamp(Stamp),
    /// Reflects the pixels left of a vertical axis onto those right of it.
    Mirror {
        axis_half_pixels: usize,
    },
}

impl Recipe<'_> {
    pub fn get_emoji(&self) -> impl Iterator<Item = &Emoji> {
        self.steps.iter().filter_map(|step| match step {
            Step::Stamp(stamp) => Some(&stamp.emoji),
            Step::Mirror { .. } => None,
        })
    }
}

pub(crate) fn parse_recipes<'a>(
    file: TextFile<'a>,
    palette: &Palette,
) -> Result<Vec<Recipe<'a>>, Error> {
    let lines = file.tokenize_with(|tokens, index| {
        tokens[index].text.ends_with(KEYCAP) || stamp::is_hex_paint(tokens, index, palette)
    });
    let mut recipes = Vec::new();
    for tokens in lines {
        let (keyword, arguments) = (tokens[0], &tokens[1..]);
        if keyword.is("sprite") {
            let name = parse_sprite_name(keyword, arguments, &recipes)?;
            recipes.push(Recipe { name, steps: Vec::new() });
            continue;
        }
        let step = parse_step(keyword, arguments, palette)?;
        let Some(recipe) = recipes.last_mut() else {
            return Err(keyword.make_error("expected a `sprite Name` line before this step"));
        };
        if recipe.steps.len() == MAX_STEPS {
            return Err(keyword.make_error(format!("too many steps: the limit is {MAX_STEPS}")));
        }
        recipe.steps.push(step);
    }
    if recipes.is_empty() {
        return Err(file.make_error("expected at least one `sprite Name` line"));
    }
    Ok(recipes)
}

fn parse_sprite_name<'a>(
    keyword: Token,
    arguments: &[Token<'a>],
    recipes: &[Recipe],
) -> Result<Token<'a>, Error> {
    let &[name] = arguments else {
        return Err(keyword.make_error("expected one name after `sprite`, as in `sprite Bat`"));
    };
    if !name.is_identifier() || capitalize(name.text) == "ALL" {
        let expected = "a sprite name of letters and digits, other than `Self` and `ALL`";
        return Err(name.make_mismatch_error(expected));
    }
    if let Some(duplicate) = recipes.iter().find(|recipe| recipe.name.is(name.text)) {
        return Err(name.make_error(format!(
            "duplicate sprite name `{}`, first defined on line {}",
            name.text, duplicate.name.line
        )));
    }
    if recipes.len() == MAX_SPRITES {
        return Err(name.make_error(format!("too many sprites: the limit is {MAX_SPRITES}")));
    }
    Ok(name)
}

fn parse_step(keyword: Token, arguments: &[Token], palette: &Palette) -> Result<Step, Error> {
    if keyword.is("mirror") {
        let [x] = stamp::parse_numbers(keyword, arguments, ["an x"], "px")?;
        if x <= 0.0 || x >= CELL_SIZE as f32 || (2.0 * x).fract() != 0.0 {
            let expected = "an axis on a whole or half pixel inside the cell, such as 8 or 7.5";
            return Err(arguments[0].make_mismatch_error(expected));
        }
        Ok(Step::Mirror { axis_half_pixels: (2.0 * x) as usize })
    } else if keyword.text.is_ascii() {
        Err(keyword.make_mismatch_error("`sprite`, `mirror` or an emoji"))
    } else {
        Stamp::parse(keyword, arguments, palette).map(Step::Stamp)
    }
}
