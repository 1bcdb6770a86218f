//! A sprite's pixels, and the symmetry that lets the sheet store half of them.

/// The width and the height of every sprite, in pixels.
pub const CELL_SIZE: usize = 16;

/// Rows of palette indices, in which 0 is transparent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell(pub [[u8; CELL_SIZE]; CELL_SIZE]);

impl Cell {
    pub(crate) fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    /// Replaces the pixels right of a vertical axis with a reflection of those left of it.
    pub(crate) fn mirror(&mut self, axis_half_pixels: usize) {
        for row in &mut self.0 {
            for x in axis_half_pixels.div_ceil(2)..CELL_SIZE {
                row[x] = axis_half_pixels.checked_sub(x + 1).map_or(0, |source_x| row[source_x]);
            }
        }
    }

    /// The sum of each pixel's x and its reflection's x, if the cell is symmetric about its center
    /// or half a pixel left of it. Otherwise a sum so large that no pixel has a reflection.
    pub(crate) fn find_fold(&self) -> usize {
        let is_fold = |&sum: &usize| {
            let mut mirrored = self.clone();
            mirrored.mirror(sum + 1);
            mirrored == *self
        };
        [CELL_SIZE - 1, CELL_SIZE - 2].into_iter().find(is_fold).unwrap_or(2 * CELL_SIZE)
    }

    /// A copy in which the pixels that the [fold](Self::find_fold) restores are 0.
    pub(crate) fn to_folded(&self) -> Self {
        let stored_width = (self.find_fold() / 2 + 1).min(CELL_SIZE);
        let mut folded = self.clone();
        folded.0.iter_mut().for_each(|row| row[stored_width..].fill(0));
        folded
    }
}
