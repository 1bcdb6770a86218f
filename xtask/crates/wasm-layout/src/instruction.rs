//! One instruction, with the immediate that a layout may change.

use anyhow::{Result, ensure};
use std::ops::Range;
use wasm_encoder::Encode;
use wasmparser::BinaryReader;

pub mod op {
    use std::ops::RangeInclusive;

    pub const UNREACHABLE: u8 = 0x00;
    pub const BLOCK: u8 = 0x02;
    pub const LOOP: u8 = 0x03;
    pub const IF: u8 = 0x04;
    pub const ELSE: u8 = 0x05;
    pub const END: u8 = 0x0b;
    pub const BR: u8 = 0x0c;
    pub const BR_IF: u8 = 0x0d;
    pub const BR_TABLE: u8 = 0x0e;
    pub const RETURN: u8 = 0x0f;
    pub const CALL: u8 = 0x10;
    pub const CALL_INDIRECT: u8 = 0x11;
    pub const SELECT: u8 = 0x1b;
    pub const LOCAL_GET: u8 = 0x20;
    pub const LOCAL_SET: u8 = 0x21;
    pub const LOCAL_TEE: u8 = 0x22;
    pub const CONST: u8 = 0x41;
    pub const EQZ: u8 = 0x45;
    pub const EQ: u8 = 0x46;
    pub const NE: u8 = 0x47;
    /// Each ordering has a signed opcode, and then an unsigned one.
    pub const LT: u8 = 0x48;
    pub const GT: u8 = 0x4a;
    pub const LE: u8 = 0x4c;
    pub const GE: u8 = 0x4e;
    pub const ADD: u8 = 0x6a;
    pub const SUB: u8 = 0x6b;
    pub const MUL: u8 = 0x6c;
    pub const AND: u8 = 0x71;
    pub const XOR: u8 = 0x73;
    pub const SHL: u8 = 0x74;
    pub const REF_FUNC: u8 = 0xd2;

    pub const BLOCKS: RangeInclusive<u8> = BLOCK..=IF;
    pub const LOCALS: RangeInclusive<u8> = LOCAL_GET..=LOCAL_TEE;
    pub const LOADS: RangeInclusive<u8> = 0x28..=0x35;
    pub const STORES: RangeInclusive<u8> = 0x36..=0x3e;
    pub const LOADS_AND_STORES: RangeInclusive<u8> = 0x28..=0x3e;
    pub const ORDERINGS: RangeInclusive<u8> = LT..=GE + 1;
}

/// The parameter count and the result count of each function.
pub type Signatures = [(usize, usize)];

#[derive(Clone, Copy, PartialEq)]
pub struct Instruction {
    pub opcode: u8,
    /// The index of a local, a function, a type or a label; a constant; or a memory offset.
    pub immediate: i64,
    /// Whether `local.tee` is written as a set and a get, or `eqz` as a comparison with zero.
    pub is_expanded: bool,
    /// Position in the original function.
    pub index: usize,
    /// Offset in the original module.
    pub offset: usize,
    /// Offsets in the original module of the bytes after `immediate`.
    tail: (usize, usize),
}

impl Instruction {
    pub fn parse(module: &[u8], range: Range<usize>, index: usize) -> Result<Self> {
        let mut reader = BinaryReader::new(&module[range.clone()], 0);
        let opcode = reader.read_u8()?;
        if op::LOADS_AND_STORES.contains(&opcode) {
            let _alignment = reader.read_var_u32()?;
        }
        let immediate = match opcode {
            op::CONST => reader.read_var_i32()?.into(),
            _ if has_unsigned_immediate(opcode) => reader.read_var_u32()?.into(),
            _ => 0,
        };
        let tail = (range.start + reader.current_position(), range.end);
        let has_type_index = op::BLOCKS.contains(&opcode) && reader.read_var_s33()? >= 0;
        ensure!(!has_type_index, "a layout does not support blocks with several values");
        Ok(Self { opcode, immediate, is_expanded: false, index, offset: range.start, tail })
    }

    pub fn encode(self, module: &[u8], output: &mut Vec<u8>) {
        if self.is_expanded {
            let opcodes = match self.opcode {
                op::LOCAL_TEE => [op::LOCAL_SET, op::LOCAL_GET],
                _ => [op::CONST, op::EQ],
            };
            for opcode in opcodes {
                Self { opcode, is_expanded: false, ..self }.encode(module, output);
            }
            return;
        }
        output.push(self.opcode);
        if op::LOADS_AND_STORES.contains(&self.opcode) {
            // The alignment is only a hint, and a constant one costs nothing.
            output.push(0);
        }
        if self.opcode == op::CONST {
            (self.immediate as i32).encode(output);
        } else if has_unsigned_immediate(self.opcode) {
            (self.immediate as u32).encode(output);
        }
        output.extend(&module[self.tail.0..self.tail.1]);
    }

    /// Returns the relative depth of each label that this may branch to.
    pub fn get_branch_depths(self, module: &[u8]) -> Result<Vec<u32>> {
        let mut reader = BinaryReader::new(&module[self.tail.0..self.tail.1], 0);
        Ok(match self.opcode {
            op::BR | op::BR_IF => vec![self.immediate as u32],
            op::BR_TABLE => {
                (0..=self.immediate).map(|_| reader.read_var_u32()).collect::<Result<_, _>>()?
            }
            _ => Vec::new(),
        })
    }

    /// Returns the local that this reads or writes.
    pub fn get_local(self) -> Option<usize> {
        op::LOCALS.contains(&self.opcode).then_some(self.immediate as usize)
    }

    /// Returns the operand count, if this is part of an expression: it yields one value, and does
    /// not branch.
    pub fn count_operands(self, signatures: &Signatures) -> Option<usize> {
        match self.opcode {
            op::LOCAL_GET | op::CONST..=0x44 => Some(0),
            op::LOCAL_TEE | op::EQZ | 0x50 | 0x67..=0x69 | 0xa7..=0xc4 => Some(1),
            opcode if op::LOADS.contains(&opcode) => Some(1),
            op::EQ..=0x66 | op::ADD..=0x78 | 0x7c..=0x8a | 0x92..=0x98 => Some(2),
            op::SELECT => Some(3),
            op::CALL => match signatures[self.immediate as usize] {
                (parameter_count, 1) => Some(parameter_count),
                _ => None,
            },
            _ => None,
        }
    }

    /// Returns the operand count, if this ends a statement that does not branch.
    pub fn count_statement_operands(self, signatures: &Signatures) -> Option<usize> {
        match self.opcode {
            op::LOCAL_SET => Some(1),
            opcode if op::STORES.contains(&opcode) => Some(2),
            op::CALL => match signatures[self.immediate as usize] {
                (parameter_count, 0) => Some(parameter_count),
                _ => None,
            },
            _ => None,
        }
    }
}

fn has_unsigned_immediate(opcode: u8) -> bool {
    matches!(opcode, op::BR..=op::BR_TABLE | op::CALL | op::CALL_INDIRECT | op::REF_FUNC)
        || op::LOCALS.contains(&opcode)
        || op::LOADS_AND_STORES.contains(&opcode)
}
