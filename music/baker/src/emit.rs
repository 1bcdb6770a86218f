//! Generates the Rust source that the game's `score` module includes.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use thirteen_below_tokenizer::capitalize;

use crate::{Column, Score, Tables};

impl Score {
    /// The enums `Song`, `Part` and `Effect`, and the encoded tables, as Rust source.
    pub fn to_rust(&self) -> String {
        let (band, tables) = (&self.band, self.encode());
        let part_names = band.parts.iter().map(|part| &part.name);
        let effect_names = band.effects.iter().map(|effect| &effect.name);
        let items = [
            emit_enum("Song", "A song, from `music/NAME.txt`.", &band.songs),
            emit_enum("Part", "An instrument's part, from `music/band.txt`.", part_names),
            emit_enum("Effect", "A sound effect, from `music/band.txt`.", effect_names),
            emit_bytes("TEMPOS", &tables.tempos),
            emit_bytes("PARTS", &tables.parts),
            emit_bytes("REGISTERS", &tables.registers),
            emit_columns("Timbre", &tables.timbres),
            emit_columns("Track", &tables.tracks),
            emit_bytes("CELLS", &tables.cells),
            emit_table_set(&self.get_schema(), &tables),
        ];
        quote!(#(#items)*).to_string()
    }

    /// The parts of the score that are compiled into code. A running game can load the tables of
    /// another score only if the schemas are equal.
    pub fn get_schema(&self) -> String {
        let names: Vec<_> = self.band.get_timbre_names().collect();
        let (parts, effects) = names.split_at(self.band.parts.len());
        format!("songs {:?}, parts {parts:?}, effects {effects:?}", self.band.songs)
    }

    /// The contents of each table of the generated `TABLE_SET`, in its order.
    pub fn encode_tables(&self) -> Vec<Vec<u8>> {
        let Tables { tempos, parts, registers, cells, timbres, tracks, .. } = self.encode();
        let columns = timbres.into_iter().chain(tracks).map(|column| column.values);
        [tempos, parts, registers, cells].into_iter().chain(columns).collect()
    }
}

fn emit_enum<'a>(
    name: &str,
    documentation: &str,
    variants: impl IntoIterator<Item = &'a String>,
) -> TokenStream {
    let name = format_ident!("{name}");
    let variants: Vec<_> =
        variants.into_iter().map(|variant| format_ident!("{}", capitalize(variant))).collect();
    let count = variants.len();
    quote! {
        #[doc = #documentation]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Contiguous, bytemuck::Zeroable)]
        #[repr(i32)]
        pub enum #name { #(#variants),* }

        impl #name {
            pub const ALL: [Self; #count] = [#(Self::#variants),*];
        }
    }
}

fn emit_table_set(schema: &str, tables: &Tables) -> TokenStream {
    let [timbre_fields, track_fields] = [&tables.timbres, &tables.tracks]
        .map(|columns| columns.iter().map(|column| format_ident!("{}", column.name)));
    quote! {
        /// The tables that the lab replaces when a file in `music/` changes.
        #[cfg(feature = "hot-reload")]
        pub static TABLE_SET: crate::table::TableSet = crate::table::TableSet {
            schema: #schema,
            tables: &[
                &TEMPOS, &PARTS, &REGISTERS, &CELLS,
                #(&TIMBRES.#timbre_fields,)* #(&TRACKS.#track_fields,)*
            ],
        };
    }
}

fn emit_bytes(name: &str, bytes: &[u8]) -> TokenStream {
    let (name, length, bytes) = (format_ident!("{name}"), bytes.len(), Literal::byte_string(bytes));
    quote!(pub static #name: Table<u8, #length> = new_table(*#bytes);)
}

/// For the `row_name` `Track`, emits `TRACK_COUNT`, and `TRACKS` of the game's type `Tracks`.
fn emit_columns(row_name: &str, columns: &[Column]) -> TokenStream {
    let type_name = format_ident!("{row_name}s");
    let table_name = format_ident!("{}S", row_name.to_uppercase());
    let count_name = format_ident!("{}_COUNT", row_name.to_uppercase());
    let row_count = columns[0].values.len();
    let fields = columns.iter().map(|Column { name, values }| {
        let name = format_ident!("{name}");
        quote!(#name: new_table([#(#values),*]))
    });
    quote! {
        const #count_name: usize = #row_count;
        pub static #table_name: #type_name = #type_name { #(#fields),* };
    }
}
