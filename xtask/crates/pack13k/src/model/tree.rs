//! The statistics of one context. Each hash has a binary tree, with a node for each prefix of a byte
//! that has followed it. They depend on no other context, so a search computes them once.

use super::section::Section;

/// Width of a context hash.
pub const HASH_BITS: u32 = 18;

/// The node that predicts one bit, and its log odds of a 0 at that time.
#[derive(Clone, Copy)]
pub struct Visit {
    pub node: u32,
    pub log_odds: f32,
}

/// One context's visits for the bits of one section.
pub struct Trace {
    pub visits: Vec<Visit>,
    /// Exceeds every node index in `visits`.
    pub node_count: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    log_odds: f32,
    counts: [u32; 2],
    /// Node indices. Zero for none.
    children: [u32; 2],
}

#[derive(Default)]
pub struct ContextTree {
    /// The root node for each hash. Zero for none.
    roots: Vec<u32>,
    nodes: Vec<Node>,
    count_prior: f64,
    count_step: f64,
}

impl ContextTree {
    pub fn reset(&mut self, [count_prior, count_step]: [f64; 2]) {
        self.roots.clear();
        self.roots.resize(1 << HASH_BITS, 0);
        self.nodes.clear();
        self.nodes.push(Node::default());
        (self.count_prior, self.count_step) = (count_prior, count_step);
    }

    pub fn count_nodes(&self) -> usize {
        self.nodes.len() - 1
    }

    /// Counts the bits of `section`, whose bytes each follow one of `hashes`.
    pub fn train(&mut self, section: &Section, hashes: &[u32]) -> Trace {
        let mut visits = Vec::with_capacity(hashes.len() * section.bit_count);
        for (&byte, &hash) in section.bytes.iter().zip(hashes) {
            let mut parent: Option<(u32, u8)> = None;
            for shift in (0..section.bit_count).rev() {
                let new_index = self.nodes.len() as u32;
                let link = match parent {
                    None => &mut self.roots[hash as usize],
                    Some((index, bit)) => &mut self.nodes[index as usize].children[bit as usize],
                };
                let index = if *link == 0 { new_index } else { *link };
                *link = index;
                if index == new_index {
                    self.nodes.push(Node::default());
                }
                let (node, bit) = (&mut self.nodes[index as usize], byte >> shift & 1);
                visits.push(Visit { node: index, log_odds: node.log_odds });
                let count = &mut node.counts[usize::from(bit)];
                // A harmonic series stands in for the logarithm of each count.
                let divisor = self.count_prior + self.count_step * f64::from(*count);
                node.log_odds =
                    (f64::from(node.log_odds) + (0.5 - f64::from(bit)) / divisor) as f32;
                *count += 1;
                parent = Some((index, bit));
            }
        }
        Trace { visits, node_count: self.nodes.len() }
    }

    /// Undoes the call of [`Self::train`] that returned `trace`, but keeps its nodes allocated.
    pub fn roll_back(&mut self, section: &Section, trace: &Trace) {
        for (byte, visits) in section.bytes.iter().zip(trace.visits.chunks(section.bit_count)).rev()
        {
            for (shift, visit) in visits.iter().rev().enumerate() {
                let node = &mut self.nodes[visit.node as usize];
                node.log_odds = visit.log_odds;
                node.counts[usize::from(byte >> shift & 1)] -= 1;
            }
        }
    }
}
