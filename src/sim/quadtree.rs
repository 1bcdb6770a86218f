//! The spatial index behind every proximity query.
//!
//! The tree is linear: points are sorted along a Z-order curve, so each node at any level is one
//! contiguous range, and a query needs neither pointers nor a descent from the root.

use crate::point::Point;
use bytemuck::Zeroable;
use core::hash::{Hash, Hasher};

/// The maximum number of points.
pub const CAPACITY: usize = 1 << 14;
/// The root spans `0..ROOT_WIDTH` on each axis, and every point must lie within it.
pub const ROOT_WIDTH: i32 = 1 << 15;
pub const LEAF_WIDTH: i32 = 1 << 10;
const LEAF_COUNT: usize = count_leaves(ROOT_WIDTH);
/// The bits of a leaf index that encode its column. The other bits encode its row.
const COLUMN_MASK: usize = LEAF_COUNT / 3;

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    position: Point,
    index: usize,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Quadtree {
    /// The start of each leaf's range in `entries`, followed by the end of the last range.
    leaf_starts: [usize; LEAF_COUNT + 1],
    entries: [Entry; CAPACITY],
    /// The output of the last query, with one spare element for a trailing miss.
    results: [usize; CAPACITY + 1],
}

impl Quadtree {
    /// Replaces the points with `get_position(0..count)`, using a counting sort.
    pub fn rebuild(&mut self, count: usize, get_position: impl Fn(usize) -> Point) {
        self.leaf_starts.fill(0);
        for index in 0..count {
            self.leaf_starts[get_leaf_index(get_position(index).to_bits())] += 1;
        }
        for leaf in 0..LEAF_COUNT {
            self.leaf_starts[leaf + 1] += self.leaf_starts[leaf];
        }
        for index in 0..count {
            let position = get_position(index);
            let start = &mut self.leaf_starts[get_leaf_index(position.to_bits())];
            *start -= 1;
            self.entries[*start] = Entry { position, index };
        }
    }

    /// Fills the result buffer with up to `limit` points nearer than `radius` to `center`, and
    /// returns their count. `limit` is at least 1. [`Self::get_result`] reads the buffer.
    pub fn collect_within(&mut self, center: Point, radius: i32, limit: usize) -> usize {
        // At the first level whose nodes are wider than the circle, it overlaps at most 2×2 nodes.
        let (mut half_width, mut node_leaves) = (LEAF_WIDTH / 2, 1);
        while half_width <= radius && node_leaves < LEAF_COUNT {
            half_width *= 2;
            node_leaves *= 4;
        }
        // Toggling the bits in which the bounding box's corners differ enumerates those nodes.
        let (bits, margin) = (center.to_bits(), Point::new(radius, radius).to_bits());
        let differing_bits = get_leaf_index(bits.wrapping_sub(margin) ^ bits.wrapping_add(margin));
        // The center's own node comes first: in a crowd it reaches `limit` by itself.
        let (mut count, mut axis_mask) = (0, 0);
        loop {
            let first_leaf =
                (get_leaf_index(bits) ^ differing_bits & axis_mask) & node_leaves.wrapping_neg();
            for slot in self.leaf_starts[first_leaf]..self.leaf_starts[first_leaf + node_leaves] {
                let entry = self.entries[slot];
                // Storing misses too avoids an unpredictable branch.
                self.results[count] = entry.index;
                count +=
                    usize::from((entry.position - center).get_length_squared() < radius * radius);
                if count == limit {
                    return count;
                }
            }
            if differing_bits & !axis_mask < node_leaves {
                return count;
            }
            // The sequence is: no axis, the column, the row, both.
            let has_one_column = differing_bits & COLUMN_MASK < node_leaves;
            axis_mask += if has_one_column { 2 * COLUMN_MASK } else { COLUMN_MASK };
        }
    }

    /// The point index at `result_index` in the output of the last [`Self::collect_within`].
    pub fn get_result(&self, result_index: usize) -> usize {
        self.results[result_index]
    }

    /// The number of points in the node of this `width` whose top left is `corner`.
    pub fn count_points(&self, corner: Point, width: i32) -> usize {
        let first_leaf = get_leaf_index(corner.to_bits());
        self.leaf_starts[first_leaf + count_leaves(width)] - self.leaf_starts[first_leaf]
    }

    #[cfg(feature = "netplay")]
    pub(super) fn copy_live_state(&mut self, source: &Self) {
        let point_count = source.leaf_starts[LEAF_COUNT];
        self.leaf_starts = source.leaf_starts;
        self.entries[..point_count].copy_from_slice(&source.entries[..point_count]);
    }
}

// The tree is rebuilt from the entities on every tick, so it adds nothing to a checksum.
impl Hash for Quadtree {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

const fn count_leaves(node_width: i32) -> usize {
    (node_width / LEAF_WIDTH).pow(2) as usize
}

/// The Morton code of the leaf that contains the point with these [bits](Point::to_bits).
fn get_leaf_index(point_bits: i32) -> usize {
    let mut bits = (point_bits >> LEAF_WIDTH.ilog2()) & 0x001f_001f;
    bits = (bits | bits << 4) & 0x0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333;
    bits = (bits | bits << 1) & 0x5555_5555;
    (bits | bits >> 15) as usize % LEAF_COUNT
}
