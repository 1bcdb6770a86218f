//! Stores the packed rows by column, and reads them back under the names of the definitions.
//!
//! Columns compress better than rows, and are indexed without a multiplication.

use super::groups::assign_save_slot;
use super::kinds::ROWS;
use super::{Kind, Movement, RenderStyle, Role, Targeting, Trait};
use crate::glyphs::{Color, Sprite, Text};
use crate::table::{Table, new_table};

type Column<T> = Table<T, { Kind::COUNT }>;

/// Builds a table with one element per kind at compile time, from the kind's row and index.
macro_rules! build_column {
    (|$row:ident, $index:ident| $value:expr) => {{
        let mut column = [const {
            let ($row, $index) = (ROWS[0], 0);
            $value
        }; Kind::COUNT];
        let mut $index = 0;
        while $index < Kind::COUNT {
            let $row = ROWS[$index];
            column[$index] = $value;
            $index += 1;
        }
        new_table(column)
    }};
}

/// Defines a static column for a field of the packed row, and one accessor for each of its meanings.
macro_rules! define_columns {
    ($($column:ident: $element:ty = $field:ident => $($accessor:ident),+ -> $result:ty;)*) => {
        $(pub static $column: Column<$element> = build_column!(|row, _index| row.$field);)*

        impl Kind {
            $($(pub fn $accessor(self) -> $result {
                $column[self as usize].into()
            })+)*
        }

        /// Every table in this file. The lab's live reload updates only these.
        #[cfg(feature = "hot-reload")]
        pub static TABLE_SET: crate::table::TableSet = crate::table::TableSet {
            schema: super::kinds::NAMES,
            tables: &[
                $(&$column,)*
                &LINKS[0], &LINKS[1], &LINKS[2], &LINKS[3], &COLORS, &SPRITE_OFFSETS, &SAVE_SLOT_OFFSETS,
                &DESCRIPTIONS, &DEFINITION_SOURCES,
            ],
        };
    };
}

define_columns! {
    ROLES: Role = role => get_role -> Role;
    MOVEMENTS: Movement = movement => get_movement -> Movement;
    TARGETINGS: Targeting = targeting => get_targeting -> Targeting;
    STYLES: RenderStyle = style => get_style -> RenderStyle;
    MAGNITUDES: i16 = magnitude
        => get_magnitude, get_bonus_per_level, get_value, get_strength, get_dwell_ticks -> i32;
    RADII: u8 = radius => get_radius -> i32;
    SPEEDS: u8 = speed => get_speed -> i32;
    LIFETIMES: u8 = lifetime_ticks => get_lifetime_ticks -> i32;
    COUNTS: u8 = count => get_count -> i32;
    SPREADS: u8 = spread => get_spread -> i32;
    MAX_HITS: u8 = max_hits => get_max_hits -> i32;
    IMPULSES: u8 = impulse => get_knockback, get_lunge_speed -> i32;
    RHYTHMS: u8 = rhythm => get_attack_beats, get_part -> i32;
    TRAITS: u8 = traits => get_trait_mask -> i32;
    LIGHT_RADII: u8 = light_radius => get_light_radius -> i32;
}

static LINKS: [Column<u8>; 4] = [
    build_column!(|row, _index| row.links[0] as u8),
    build_column!(|row, _index| row.links[1] as u8),
    build_column!(|row, _index| row.links[2] as u8),
    build_column!(|row, _index| row.links[3] as u8),
];
pub static COLORS: Column<u8> = build_column!(|row, _index| row.color.get_index() as u8);
// Sprites and save slots mostly follow the order of kinds, so their offsets compress into runs.
static SPRITE_OFFSETS: Column<i8> =
    build_column!(|row, index| (row.sprite as i8).wrapping_sub(index as i8));
static SAVE_SLOT_OFFSETS: Column<i8> =
    build_column!(|_row, index| (assign_save_slot(index) as i32 - index as i32) as i8);

const DESCRIPTIONS_LENGTH: usize = {
    let (mut length, mut index) = (0, 0);
    while index < Kind::COUNT {
        length += ROWS[index].description.len() + 1;
        index += 1;
    }
    length
};
/// Every description, NUL-terminated and concatenated, which saves a pointer and a length for each.
static DESCRIPTIONS: Table<u8, DESCRIPTIONS_LENGTH> = {
    let (mut text, mut start, mut index) = ([0; DESCRIPTIONS_LENGTH], 0, 0);
    while index < Kind::COUNT {
        let description = ROWS[index].description.as_bytes();
        let (_, rest) = text.split_at_mut(start);
        rest.split_at_mut(description.len()).0.copy_from_slice(description);
        start += description.len() + 1;
        index += 1;
    }
    new_table(text)
};

/// The source text of every definition, NUL-terminated, for the lab's effect editor.
#[cfg(feature = "hot-reload")]
pub static DEFINITION_SOURCES: Table<u8, { super::kinds::SOURCES.len() }> =
    new_table(*super::kinds::SOURCES.as_bytes().as_array().unwrap());

impl Kind {
    pub fn has_trait(self, flag: Trait) -> bool {
        self.get_trait_mask() & flag as i32 != 0
    }

    fn get_link(self, link_index: i32) -> Self {
        Self::from_index(LINKS[link_index as usize][self as usize].into())
    }

    /// The attack for even bars at `attack_index` 0, for odd bars at 1, and at close range at 2.
    pub fn get_attack(self, attack_index: i32) -> Self {
        self.get_link(attack_index)
    }

    /// The script of a boss for `stage_index`, in `0..3`.
    pub fn get_stage(self, stage_index: i32) -> Self {
        self.get_link(stage_index)
    }

    /// The charm that an evolution requires.
    pub fn get_required_charm(self) -> Self {
        self.get_link(0)
    }

    pub fn get_drop(self) -> Self {
        self.get_link(3)
    }

    /// The instrument of a ready-made band at `member_index`, in `0..4`.
    pub fn get_band_member(self, member_index: i32) -> Self {
        self.get_link(member_index)
    }

    pub fn get_color(self) -> Color {
        Color::from_index(COLORS[self as usize].into())
    }

    pub fn get_sprite(self) -> Sprite {
        Sprite::from_index((self as i32 + i32::from(SPRITE_OFFSETS[self as usize])) & 0xff)
    }

    /// Its index in a save's counts, which is stable when a kind is appended to any group.
    pub fn get_save_slot(self) -> usize {
        (self as i32 + i32::from(SAVE_SLOT_OFFSETS[self as usize])) as usize
    }

    /// Its card, codex page or notification.
    pub fn get_description(self) -> Text {
        let (mut start, mut remaining_count) = (0, self as i32);
        while remaining_count != 0 {
            remaining_count -= i32::from(DESCRIPTIONS[start] == 0);
            start += 1;
        }
        Text(&DESCRIPTIONS[start..])
    }
}
