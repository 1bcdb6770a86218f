//! The page's approximate parse of wasm. It gets rare instructions wrong, which keeps its code short.

/// In a module with regular types, a type's index modulo this is its parameter count.
pub const TYPE_CYCLE_LENGTH: usize = 6;

/// What the page knows about a module's code before it decodes any.
#[derive(Clone, Debug, Default)]
pub struct CodeSyntax {
    /// Number of leading bytes that are coded in their own order.
    pub header_length: usize,
    /// The type index of function `n` is the module's byte at this offset plus `n`.
    pub type_index_offset: isize,
    /// Parameter count for each type index. `None` if the types are regular.
    pub parameter_counts: Option<Vec<u8>>,
    /// The byte that stands for a function's size.
    pub size_marker: Option<u8>,
}

impl CodeSyntax {
    /// Returns the operand count of an instruction. `header` is what has been decoded of the header.
    pub fn count_operands(&self, opcode: u8, last_byte: u8, header: &[u8]) -> u8 {
        match opcode {
            0x10 => self.count_parameters(last_byte, header).unwrap_or(0),
            // select
            0x1b => 3,
            // if, br_if, br_table; local.set, local.tee, loads; i32.eqz; conversions
            0x04 | 0x0d | 0x0e | 0x21..=0x35 | 0x45 | 0xa7.. => 1,
            // other control flow, local.get; constants
            0x00..=0x20 | 0x3f..=0x44 => 0,
            _ => 2,
        }
    }

    fn count_parameters(&self, function_index: u8, header: &[u8]) -> Option<u8> {
        let offset = usize::try_from(self.type_index_offset + isize::from(function_index)).ok()?;
        let type_index = *header.get(offset)?;
        match &self.parameter_counts {
            Some(counts) => counts.get(usize::from(type_index)).copied(),
            None => Some(type_index % TYPE_CYCLE_LENGTH as u8),
        }
    }
}

/// Returns how many LEB128 numbers follow `opcode`.
pub fn count_immediates(opcode: u8) -> u32 {
    match opcode {
        // block, loop, if, br, br_if, call; variables; memory.size, memory.grow, integer constants
        0x02..=0x04 | 0x0c | 0x0d | 0x10 | 0x20..=0x27 | 0x3f..=0x42 => 1,
        // loads and stores
        0x28..=0x3e => 2,
        // f32.const, of whose four bytes typically one has its high bit set
        0x43 => 3,
        _ => 0,
    }
}

/// Splits `code` into instructions, and omits a last one that is incomplete.
pub fn split_instructions(mut code: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let mut length = 1;
        for _ in 0..count_immediates(*code.first()?) {
            length += code[length..].iter().position(|&byte| byte < 0x80)? + 1;
        }
        code.split_off(..length)
    })
}

/// Returns the instructions of `code` from the last to the first, each with its bytes in order.
pub fn reverse_instructions(code: &[u8]) -> Vec<u8> {
    let mut instructions: Vec<_> = split_instructions(code).collect();
    instructions.reverse();
    instructions.concat()
}
