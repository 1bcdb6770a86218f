//! Static tables that the lab can replace while the game runs.
//!
//! Without the `hot-reload` feature, as in the entry and the tools, a [`Table`] is a plain array.
//! With it, a table dereferences to its latest contents, whose length may differ from `N`. So code
//! takes a table's length from `len()`.

#[cfg(not(feature = "hot-reload"))]
pub type Table<T, const N: usize> = [T; N];

#[cfg(not(feature = "hot-reload"))]
pub const fn new_table<T, const N: usize>(values: [T; N]) -> Table<T, N> {
    values
}

#[cfg(feature = "hot-reload")]
pub use replaceable::{RawTable, Table, TableSet, new_table};

#[cfg(feature = "hot-reload")]
mod replaceable {
    use bytemuck::{CheckedBitPattern, NoUninit};
    use core::ops::Deref;
    use crossbeam_utils::atomic::AtomicCell;
    use std::prelude::rust_2024::*;

    pub struct Table<T: 'static, const N: usize> {
        baked: [T; N],
        /// A thin pointer, so that a read is one atomic load.
        replacement: AtomicCell<Option<&'static Vec<T>>>,
    }

    pub const fn new_table<T, const N: usize>(values: [T; N]) -> Table<T, N> {
        Table { baked: values, replacement: AtomicCell::new(None) }
    }

    impl<T, const N: usize> Deref for Table<T, N> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            self.replacement.load().map_or(&self.baked, Vec::as_slice)
        }
    }

    /// A table of any element type, as native-endian bytes.
    pub trait RawTable: Sync {
        fn get_bytes(&self) -> &[u8];

        /// # Panics
        /// If `bytes` is not a sequence of valid elements.
        fn replace_bytes(&self, bytes: &[u8]);
    }

    impl<T: CheckedBitPattern + NoUninit + Sync, const N: usize> RawTable for Table<T, N> {
        fn get_bytes(&self) -> &[u8] {
            bytemuck::cast_slice(self)
        }

        /// Leaks the values, because the audio thread may hold a reference at any time.
        fn replace_bytes(&self, bytes: &[u8]) {
            let elements = bytes.chunks(size_of::<T>());
            let values = elements.map(bytemuck::checked::pod_read_unaligned).collect();
            self.replacement.store(Some(Box::leak(Box::new(values))));
        }
    }

    /// All the tables that one source defines.
    pub struct TableSet {
        /// Everything about the source that is compiled into code, such as its enums' variants.
        /// Only tables from a source with an equal schema may replace these.
        pub schema: &'static str,
        pub tables: &'static [&'static dyn RawTable],
    }
}
