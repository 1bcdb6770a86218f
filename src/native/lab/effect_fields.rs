//! The fields that the effect editor changes, and the source text of an edited definition.

use bytemuck::CheckedBitPattern;
use std::fmt::Debug;
use thirteen_below::glyphs::{Color, PALETTE};
use thirteen_below::sim::content::columns;
use thirteen_below::sim::{Group, Kind, Movement, RenderStyle};
use thirteen_below::table::RawTable;

/// A field of the definitions that is stored in a column of single bytes.
pub struct Field {
    /// Its name in `kinds.rs`.
    pub name: &'static str,
    column: &'static dyn RawTable,
    /// Returns a value as a Rust expression, or None if it is invalid.
    format_value: fn(u8) -> Option<String>,
}

pub static FIELDS: [Field; 8] = [
    Field { name: "count", column: &columns::COUNTS, format_value: format_positive },
    Field { name: "spread", column: &columns::SPREADS, format_value: format_number },
    Field { name: "speed", column: &columns::SPEEDS, format_value: format_number },
    Field { name: "radius", column: &columns::RADII, format_value: format_positive },
    Field { name: "lifetime_ticks", column: &columns::LIFETIMES, format_value: format_positive },
    Field { name: "movement", column: &columns::MOVEMENTS, format_value: format_movement },
    Field { name: "style", column: &columns::STYLES, format_value: format_style },
    Field { name: "color", column: &columns::COLORS, format_value: format_color },
];

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Field {
    /// Whether the definition type of `kind` has this field.
    pub fn applies_to(&self, kind: Kind) -> bool {
        !kind.is_in(Group::Shockwave) || ["radius", "color"].contains(&self.name)
    }

    pub fn get_value(&self, kind: Kind) -> u8 {
        self.column.get_bytes()[kind as usize]
    }

    /// Adds `step` to the value, unless that leaves the valid range. Returns whether it changed.
    pub fn adjust_value(&self, kind: Kind, step: i32) -> bool {
        let value = u8::try_from(i32::from(self.get_value(kind)) + step).ok();
        let Some(value) = value.filter(|&value| (self.format_value)(value).is_some()) else {
            return false;
        };
        let mut bytes = self.column.get_bytes().to_vec();
        bytes[kind as usize] = value;
        self.column.replace_bytes(&bytes);
        true
    }

    pub fn format_label(&self, kind: Kind) -> String {
        let expression = self.format_expression(kind);
        let value = expression.rsplit("::").next().unwrap_or_default();
        format!("{} {value}", self.name.trim_end_matches("_ticks"))
    }

    fn format_expression(&self, kind: Kind) -> String {
        let value = self.get_value(kind);
        (self.format_value)(value).unwrap_or_else(|| value.to_string())
    }
}

/// Returns the definition of `kind` from `kinds.rs` on one line, with the current value of each of
/// `edited_fields`.
pub fn format_definition<'a>(kind: Kind, edited_fields: impl Iterator<Item = &'a Field>) -> String {
    let sources = String::from_utf8_lossy(&columns::DEFINITION_SOURCES);
    let source = sources.split('\0').nth(kind as usize).expect("every effect has a definition");
    let mut source = source.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    for field in edited_fields {
        set_source_field(&mut source, field.name, &field.format_expression(kind));
    }
    format!("{kind:?}: {source},")
}

/// Sets a field of the struct expression `source`. The field's old value has no comma or brace.
fn set_source_field(source: &mut String, name: &str, value: &str) {
    let prefix = format!(" {name}: ");
    if let Some(start) = source.find(&prefix).map(|index| index + prefix.len()) {
        let length = source[start..].find([',', '}']).expect("the struct has a closing brace");
        let end = start + source[start..start + length].trim_end().len();
        source.replace_range(start..end, value);
    } else {
        let base = source.rfind(" ..").expect("a struct that omits a field has a base");
        source.insert_str(base, &format!("{prefix}{value},"));
    }
}

fn format_number(value: u8) -> Option<String> {
    Some(value.to_string())
}

fn format_positive(value: u8) -> Option<String> {
    (value > 0).then(|| value.to_string())
}

fn format_movement(value: u8) -> Option<String> {
    format_variant::<Movement>("Movement", value)
}

fn format_style(value: u8) -> Option<String> {
    format_variant::<RenderStyle>("RenderStyle", value)
}

fn format_variant<T: CheckedBitPattern + Debug>(type_name: &str, value: u8) -> Option<String> {
    let variant: T = bytemuck::checked::try_cast(value).ok()?;
    Some(format!("{type_name}::{variant:?}"))
}

fn format_color(value: u8) -> Option<String> {
    let color = (usize::from(value) < PALETTE.len()).then(|| Color::from_index(value.into()))?;
    Some(format!("Color::{}", color.get_name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_field_is_replaced_or_inserted_before_the_base() {
        let mut source = "A { light_radius: 9, radius: 3, count: 2 }".to_owned();
        set_source_field(&mut source, "radius", "14");
        set_source_field(&mut source, "count", "5");
        assert_eq!(source, "A { light_radius: 9, radius: 14, count: 5 }", "replaced");
        let mut source = r#"A { description: "WAIT ...", ..A::DEFAULT }"#.to_owned();
        set_source_field(&mut source, "speed", "7");
        assert_eq!(source, r#"A { description: "WAIT ...", speed: 7, ..A::DEFAULT }"#, "inserted");
    }
}
