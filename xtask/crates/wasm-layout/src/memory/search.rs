//! Searches the order and the addresses of the blocks.
//!
//! Running an optimizer for each trial would be slow. So the code is optimized once, with every
//! block at a probe address that no ordinary constant is near, and each trial substitutes addresses.
//! That is close enough to rank layouts. A build always relocates before it optimizes.

use super::{Memory, MemoryLayout, ZEROED_ALIGNMENT, ZEROED_BLOCK, merge_data_segments};
use crate::instruction::op;
use crate::mutation::move_random_run;
use crate::{Code, Layout};
use anyhow::Result;
use fastrand::Rng;
use pack13k::tune::{Search, create_workers};
use pack13k::{Input, Model, ModelConfig, SectionKind, wasm};

const FIRST_PROBE_ADDRESS: usize = 0x3000_0000;
const PROBE_SPACING: usize = 1 << 23;
/// Code may hold an address this far before a block, with an index to make up the difference.
const PROBE_MARGIN: usize = 1 << 20;
/// An optimizer may assume that no pointer is lower.
const MIN_START_ADDRESS: usize = 1024;
/// Only the low seven bits of an address change its first byte, so a larger shift gains nothing.
const MAX_SHIFT: usize = 128;

/// An instruction whose immediate is `sign * (address of block + offset)`.
struct Reference {
    function: usize,
    instruction: usize,
    block: usize,
    offset: i64,
    sign: i64,
}

impl Memory<'_> {
    /// Returns the addresses to relocate to for [`Self::tune_layout`].
    pub fn get_probe_addresses(&self) -> Vec<usize> {
        (0..self.blocks.len()).map(|block| FIRST_PROBE_ADDRESS + block * PROBE_SPACING).collect()
    }

    /// Improves `layout` until the deadline. `code` is the module at its probe addresses, after
    /// optimization, and `sprites` the contents of its sprite table. `save` receives each improvement.
    ///
    /// # Errors
    /// `save` fails.
    pub fn tune_layout(
        &self,
        code: Code,
        sprites: &[u8],
        (layout, config): (&MemoryLayout, &ModelConfig),
        search: &mut Search,
        mut save: impl FnMut(&MemoryLayout) -> Result<()>,
    ) -> Result<()> {
        let references = self.find_references(&code);
        let arrangement = code.load_layout(&Layout::default()).0;
        let mut contents = self.blocks.iter().map(|block| block.contents.clone());
        let sprite_block =
            contents.position(|range| range.is_some_and(|range| self.module[range] == *sprites));
        let measure = |(code, model): &mut (Code, Model), layout: &MemoryLayout| -> Result<f32> {
            let addresses = self.assign_addresses(layout);
            for &Reference { function, instruction, block, offset, sign } in &references {
                code.functions[function].code[instruction].immediate =
                    sign * (addresses[block] as i64 + offset);
            }
            let data = merge_data_segments(&self.relocate(&addresses)?)?;
            let module = wasm::replace_sections(&code.arrange(&arrangement)?.bytes, &[&data])?;
            let mut pixels = 0..0;
            for segment in wasm::parse_data_segments(&module)? {
                let address = sprite_block.map(|block| addresses[block]).zip(segment.address);
                if let Some(offset) =
                    address.and_then(|(sprites, start)| sprites.checked_sub(start))
                {
                    let start = segment.range.start + offset;
                    pixels = start..start + sprites.len();
                }
            }
            let input = Input { module, pixels, ..Input::default() };
            let kinds = [SectionKind::Code, SectionKind::Data];
            Ok(model.estimate_module_costs(&input, &kinds, config).iter().sum())
        };

        let mut best = layout.clone();
        let order = self.sort_blocks(layout).0.into_iter();
        best.order = order.map(|block| self.blocks[block].name.clone()).collect();
        best.min_addresses.retain(|name, _| best.order.contains(name));
        save(&best)?;
        let mut workers = create_workers(|| (code.clone(), Model::default()));
        let mut best_size = measure(&mut workers[0], &best)?;
        while let Some((size, candidate)) = search.find_success(&mut workers, |worker, random| {
            let candidate = self.mutate_layout(&best, random);
            let size = measure(worker, &candidate);
            (!size.as_ref().is_ok_and(|&size| size >= best_size)).then_some((size, candidate))
        }) {
            let size = size?;
            search.saved_bytes += best_size - size;
            (best, best_size) = (candidate, size);
            save(&best)?;
        }
        Ok(())
    }

    fn find_references(&self, code: &Code) -> Vec<Reference> {
        let mut references = Vec::new();
        for (function, instructions) in
            code.functions.iter().map(|function| &function.code).enumerate()
        {
            for (index, instruction) in instructions.iter().enumerate() {
                let (opcode, value) = (instruction.opcode, instruction.immediate);
                let distance =
                    (value.unsigned_abs() as usize + PROBE_MARGIN).checked_sub(FIRST_PROBE_ADDRESS);
                if let Some(distance) = distance
                    && (opcode == op::CONST || op::LOADS_AND_STORES.contains(&opcode))
                    && let Some(block) = self.blocks.get(distance / PROBE_SPACING)
                    && distance % PROBE_SPACING < block.addresses.len() + 2 * PROBE_MARGIN
                {
                    let offset = (distance % PROBE_SPACING) as i64 - PROBE_MARGIN as i64;
                    let (block, sign) = (distance / PROBE_SPACING, value.signum());
                    references.push(Reference {
                        function,
                        instruction: index,
                        block,
                        offset,
                        sign,
                    });
                }
            }
        }
        references
    }

    fn mutate_layout(&self, layout: &MemoryLayout, random: &mut Rng) -> MemoryLayout {
        let mut layout = layout.clone();
        match random.u8(..10) {
            0 => layout.start_address = MIN_START_ADDRESS + random.usize(..MAX_SHIFT),
            1 => {
                layout.min_addresses.remove(ZEROED_BLOCK);
                let lowest = self.assign_addresses(&layout)[self.blocks.len() - 1];
                // The gap lets the tables grow without moving the state.
                let address = lowest + MAX_SHIFT + random.usize(..2 * MAX_SHIFT);
                layout
                    .min_addresses
                    .insert(ZEROED_BLOCK.into(), address.next_multiple_of(ZEROED_ALIGNMENT));
            }
            _ => move_random_run(&mut layout.order, random),
        }
        layout
    }
}
