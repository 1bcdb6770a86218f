//! Encodes baked glyphs as tables, and generates the Rust source that the game includes.

use quote::{format_ident, quote};

use crate::Glyphs;

impl Glyphs {
    /// The sprite sheet: one byte per pixel, cell after cell. The right half of a symmetric sprite
    /// is 0.
    pub fn encode_sheet(&self) -> Vec<u8> {
        self.sprites.iter().flat_map(|sprite| sprite.cell.to_folded().0).flatten().collect()
    }

    /// For each sprite, the sum of a pixel's x and its reflection's x, or 32 if it is asymmetric.
    fn encode_folds(&self) -> Vec<u8> {
        self.sprites.iter().map(|sprite| sprite.cell.find_fold() as u8).collect()
    }

    /// The contents of the generated `TABLE_SET`, in its order, as native-endian bytes.
    pub fn encode_tables(&self) -> [Vec<u8>; 4] {
        let colors = &self.palette.colors;
        let rgba_values = colors.iter().map(|color| u32::from_le_bytes(color.to_rgba()));
        [
            rgba_values.flat_map(u32::to_ne_bytes).collect(),
            colors.iter().map(|color| color.darker).collect(),
            self.encode_sheet(),
            self.encode_folds(),
        ]
    }

    /// The names of the sprites and colors, which are compiled into code and not into tables.
    pub fn get_schema(&self) -> String {
        let sprite_names = self.sprites.iter().map(|sprite| sprite.name.as_str());
        let color_names = self.palette.colors.iter().map(|color| color.name.as_str());
        sprite_names.chain(color_names).collect::<Vec<_>>().join(" ")
    }

    /// The enum `Sprite`, `Color`'s constants, and the tables.
    pub fn to_rust(&self) -> String {
        let names: Vec<_> = self.sprites.iter().map(|sprite| &sprite.name).collect();
        let variants: Vec<_> = names.iter().map(|name| format_ident!("{name}")).collect();
        let colors = &self.palette.colors;
        let color_names: Vec<_> = colors.iter().map(|color| color.name.to_uppercase()).collect();
        let color_constants = color_names.iter().map(|name| format_ident!("{name}"));
        let color_indices = 0..colors.len() as i32;
        let rgba_values = colors.iter().map(|color| u32::from_le_bytes(color.to_rgba()));
        let darker_indices = colors.iter().map(|color| color.darker);
        let (sheet, folds, letters) = (self.encode_sheet(), self.encode_folds(), &self.letters);
        let (sprite_count, sheet_length) = (names.len(), sheet.len());
        let (fold_count, letter_count) = (folds.len(), letters.len());
        let schema = self.get_schema();
        let source = quote! {
            /// The recipes of `glyphs/sprites.txt`, in file order.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Contiguous, Zeroable)]
            #[repr(i32)]
            pub enum Sprite { #(#variants),* }

            impl Sprite {
                pub const ALL: [Self; #sprite_count] = [#(Self::#variants),*];
                pub const fn get_name(self) -> &'static str { [#(#names),*][self as usize] }
            }

            impl Color {
                #(pub const #color_constants: Self = Self(#color_indices);)*
                /// The name of its constant.
                pub const fn get_name(self) -> &'static str { [#(#color_names),*][self.0 as usize] }
            }

            /// Each color as the bytes red, green, blue and 255.
            pub static PALETTE: Table<u32, 16> = new_table([#(#rgba_values),*]);
            /// The index of the next darker color on each color's ramp.
            pub static DARKER: Table<u8, 16> = new_table([#(#darker_indices),*]);
            static SHEET: Table<u8, #sheet_length> = new_table([#(#sheet),*]);
            static FOLDS: Table<u8, #fold_count> = new_table([#(#folds),*]);
            static LETTERS: [u32; #letter_count] = [#(#letters),*];

            #[cfg(feature = "hot-reload")]
            pub static TABLE_SET: crate::table::TableSet = crate::table::TableSet {
                schema: #schema,
                tables: &[&PALETTE, &DARKER, &SHEET, &FOLDS],
            };
        };
        source.to_string()
    }
}
