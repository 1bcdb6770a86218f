//! The features of the bytes decoded so far, from which contexts are hashed.
//!
//! Each wasm instruction, and each byte outside the code, appends one record of features.

use super::predictor::HASH_BITS;
use strum::{Display, EnumString};

const HASH_MASK: u32 = (1 << HASH_BITS) - 1;
const CONTEXT_MULTIPLIER: u32 = 2531;
const TOKEN_MULTIPLIER: u32 = 259;
/// Operand count of an instruction that leaves nothing on the operand stack.
const STATEMENT: u8 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum SectionKind {
    Script,
    /// A module up to the end of its code section.
    Code,
    Data,
    /// Sprites of 16×16 pixels, at one byte a pixel.
    Pixels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    Byte,
    /// Hash of the current word of text, or of the instruction as far as it has been read.
    Token,
    /// The byte's high bits.
    Class,
    /// The last two bytes that were not letters.
    Punctuation,
    /// Position of the next byte, divided by 64.
    Block,
    /// Position of the next byte, divided by the size of a sprite.
    Sprite,
    /// Position of the next byte within a row of 16.
    Column,
    Opcode,
    /// Hash of the immediates alone, so that a load can learn from a store.
    Operand,
    /// Number of immediates that are still to come.
    Immediates,
    /// The opcode while immediates are still to come, otherwise zero.
    PendingOpcode,
    /// The byte that last followed this token.
    Successor,
    /// The last two bytes that followed this token.
    Successors,
    StackDepth,
    /// The instruction that produced the value below the top of the operand stack.
    StackSecond,
}

impl SectionKind {
    pub const ALL: [Self; 4] = [Self::Script, Self::Code, Self::Data, Self::Pixels];

    /// Returns the features of one record, from its last word to its first.
    pub fn get_features(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Script => &[Byte, Token, Class, Punctuation],
            Self::Data | Self::Pixels => &[Byte, Token, Class, Block, Sprite, Column],
            Self::Code => &[
                Token,
                Opcode,
                Operand,
                Byte,
                Immediates,
                PendingOpcode,
                Successor,
                Successors,
                StackDepth,
                StackSecond,
            ],
        }
    }
}

/// Where the unpacker finds the operand count of a `call`, in the part of the module that it has
/// already decoded.
#[derive(Clone, Debug, Default)]
pub struct CallSignatures {
    /// The type index of function `n` is the module's byte at this offset plus `n`.
    pub type_index_offset: isize,
    /// Operand count for each type index. `None` if the index is itself the count.
    pub operand_counts: Option<Vec<u8>>,
}

impl CallSignatures {
    /// Returns the operand count that the model assumes for a function with this signature.
    pub fn get_operand_count(parameter_count: usize, result_count: usize) -> u8 {
        if result_count == 0 { STATEMENT } else { parameter_count.min(STATEMENT.into()) as u8 }
    }

    /// An index out of bounds gives 0, as `undefined` does in the page.
    fn look_up(&self, module: &[u8], function_index: u8) -> u8 {
        let offset = usize::try_from(self.type_index_offset + isize::from(function_index)).ok();
        let type_index = offset.and_then(|offset| module.get(offset));
        let operand_count = match &self.operand_counts {
            Some(counts) => type_index.and_then(|&index| counts.get(usize::from(index))),
            None => type_index,
        };
        operand_count.copied().unwrap_or(0)
    }
}

pub struct History<'a> {
    words: Vec<u32>,
    token: u32,
    punctuation: u32,
    call_signatures: &'a CallSignatures,
    code: Vec<u8>,
    opcode: u8,
    operand: u32,
    immediates: u32,
    /// The token of each value on the operand stack, with the top last.
    stack: Vec<u32>,
    successors: Vec<u16>,
}

impl<'a> History<'a> {
    pub fn new(call_signatures: &'a CallSignatures) -> Self {
        Self {
            words: Vec::new(),
            token: 0,
            punctuation: 0,
            call_signatures,
            code: Vec::new(),
            opcode: 0,
            operand: 0,
            immediates: 0,
            stack: Vec::new(),
            successors: vec![0; 1 << HASH_BITS],
        }
    }

    /// Hashes the words at `distances` from the end of the history.
    pub fn hash_context(&self, seed: u32, distances: &[usize]) -> u32 {
        distances.iter().fold(seed, |hash, &distance| {
            let word = self.words.iter().nth_back(distance).copied().unwrap_or(0);
            (hash * CONTEXT_MULTIPLIER) & HASH_MASK ^ word
        })
    }

    pub fn push(&mut self, kind: SectionKind, byte: u8, position: u32) {
        if kind == SectionKind::Code {
            return self.push_code(byte);
        }
        let (byte, is_letter, next) = (u32::from(byte), byte >= b'A', position + 1);
        self.token = if is_letter { extend_hash(self.token, byte) } else { 0 };
        if kind == SectionKind::Script {
            if !is_letter {
                self.punctuation = (self.punctuation << 8) & 0xffff ^ byte;
            }
            self.words.extend([self.punctuation, byte >> 5, self.token, byte]);
        } else {
            self.words.extend([
                next & 15,
                next >> 8,
                next >> 6,
                (byte + 31) >> 5,
                self.token,
                byte,
            ]);
        }
    }

    fn push_code(&mut self, byte: u8) {
        self.code.push(byte);
        let successors = &mut self.successors[self.token as usize];
        *successors = (*successors << 8) ^ u16::from(byte);
        if self.immediates > 0 {
            // The record of an unfinished instruction is replaced.
            self.words.truncate(self.words.len() - SectionKind::Code.get_features().len());
            self.immediates -= u32::from(byte < 0x80);
            self.operand = extend_hash(self.operand, byte.into());
        } else {
            (self.opcode, self.token, self.operand) = (byte, 0, 0);
            self.immediates = count_immediates(byte);
        }
        self.token = extend_hash(self.token, byte.into());
        if self.immediates == 0 {
            let operand_count = self.count_operands(byte);
            self.stack.truncate(self.stack.len().saturating_sub(operand_count.into()));
            self.stack.push(self.token);
        }

        let successors = u32::from(self.successors[self.token as usize]);
        let opcode = u32::from(self.opcode);
        self.words.extend([
            self.stack.iter().nth_back(1).copied().unwrap_or(0),
            self.stack.len() as u32,
            successors,
            successors & 0xff,
            if self.immediates > 0 { opcode } else { 0 },
            self.immediates,
            byte.into(),
            self.operand,
            opcode,
            self.token,
        ]);
    }

    /// Rare opcodes share the count of their neighbors, which shortens the page's copy of this.
    fn count_operands(&self, last_byte: u8) -> u8 {
        match self.opcode {
            // call
            0x10 => self.call_signatures.look_up(&self.code, last_byte),
            // select
            0x1b => 3,
            // local.get, constants
            0x20 | 0x41..=0x44 => 0,
            // control flow, local.set, stores
            0x00..=0x21 | 0x36..=0x40 => STATEMENT,
            // local.tee, loads, i32.eqz, conversions
            0x22..=0x35 | 0x45 | 0xa7.. => 1,
            _ => 2,
        }
    }
}

/// Returns how many LEB128 numbers follow `opcode`.
fn count_immediates(opcode: u8) -> u32 {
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

fn extend_hash(hash: u32, byte: u32) -> u32 {
    (hash * TOKEN_MULTIPLIER) & HASH_MASK ^ byte
}
