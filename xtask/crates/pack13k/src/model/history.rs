//! The features of the bytes decoded so far, from which contexts are hashed.
//!
//! Each wasm instruction, and each byte outside the code, appends one record of features.

use super::features::{Feature, SectionKind};
use super::section::Section;
use super::syntax::{CodeSyntax, count_immediates};
use super::tree::HASH_BITS;
use rustc_hash::FxHashMap;

const CONTEXT_MULTIPLIER: u32 = 2531;
const TOKEN_MULTIPLIER: u32 = 259;

#[derive(Clone, Default)]
pub struct History {
    words: Vec<u32>,
    script: ScriptState,
    code: CodeState,
    data_token: u32,
}

#[derive(Clone, Default)]
struct ScriptState {
    token: u32,
    punctuation: u32,
    word: u32,
    last_word: u32,
    quotes: u32,
    /// The open brackets, with the innermost last.
    brackets: Vec<Bracket>,
    successors: Successors,
    /// The last four bytes.
    suffix: u32,
    /// For each suffix, the number of the record that last followed it, counted from 1.
    positions: FxHashMap<u32, usize>,
    match_position: Option<usize>,
    match_byte: Option<u32>,
    match_length: u32,
}

#[derive(Clone, Copy, Default)]
struct Bracket {
    byte: u32,
    callee: u32,
    comma_count: u32,
}

#[derive(Clone, Default)]
struct CodeState {
    header: Vec<u8>,
    token: u32,
    opcode: u8,
    operand: u32,
    immediates: u32,
    /// The operand slots that are still to be filled, with the next one last.
    slots: Vec<u32>,
    successors: Successors,
    fillers: Successors,
    filler_key: u32,
    function_index: u32,
    block_depth: u32,
}

/// The bytes that last followed each key.
#[derive(Clone, Default)]
struct Successors(FxHashMap<u32, u32>);

impl Successors {
    fn push(&mut self, key: u32, byte: u32) {
        let bytes = self.0.entry(key).or_default();
        *bytes = push_byte(*bytes, byte);
    }

    fn get(&self, key: u32) -> u32 {
        self.0.get(&key).copied().unwrap_or(0)
    }
}

/// How one section turns the history into context hashes.
pub struct ContextHasher<'a> {
    /// The features of each record, from its last word to its first.
    pub features: Vec<Feature>,
    /// For each context, the distance of each term from the end of the history, in words.
    pub distances: Vec<Vec<usize>>,
    pub seed: u32,
    pub row_length: u32,
    pub syntax: &'a CodeSyntax,
}

impl History {
    /// Appends `section`. Returns each context's hash before each byte.
    pub fn hash_contexts(&mut self, section: &Section, hasher: &ContextHasher) -> Vec<Vec<u32>> {
        let create_list = |_| Vec::with_capacity(section.bytes.len());
        let mut hashes: Vec<_> = hasher.distances.iter().map(create_list).collect();
        for (next_position, &byte) in (section.start_position + 1..).zip(&section.bytes) {
            for (hashes, distances) in hashes.iter_mut().zip(&hasher.distances) {
                let hash = distances.iter().fold(hasher.seed, |hash, &distance| {
                    let word = self.words.iter().nth_back(distance).copied().unwrap_or(0);
                    hash.wrapping_mul(CONTEXT_MULTIPLIER) ^ word
                });
                hashes.push(hash % (1 << HASH_BITS));
            }
            match section.kind {
                SectionKind::Script => self.script.push(byte, hasher, &mut self.words),
                SectionKind::Code => self.code.push(byte, hasher, &mut self.words),
                _ => self.push_data(byte.into(), next_position, hasher),
            }
        }
        hashes
    }

    /// Drops all but the last `word_count` words, which makes the history quick to clone.
    pub fn truncate_front(&mut self, word_count: usize) {
        self.words.drain(..self.words.len().saturating_sub(word_count));
    }

    fn push_data(&mut self, byte: u32, next_position: u32, hasher: &ContextHasher) {
        self.data_token = if byte >= b'A'.into() { extend_hash(self.data_token, byte) } else { 0 };
        self.words.extend(hasher.features.iter().rev().map(|feature| match feature {
            Feature::Token => self.data_token,
            Feature::Class => (byte + 31) >> 5,
            Feature::Block => next_position >> 6,
            Feature::Column => next_position % hasher.row_length,
            Feature::Page => next_position >> 8,
            _ => byte,
        }));
    }
}

impl ScriptState {
    fn push(&mut self, character: u8, hasher: &ContextHasher, words: &mut Vec<u32>) {
        let byte = u32::from(character);
        self.successors.push(self.word, byte);
        if character.is_ascii_alphanumeric() || character == b'_' {
            self.word = extend_hash(self.word, byte);
        } else if self.word != 0 {
            self.last_word = std::mem::take(&mut self.word);
        }
        if character >= b'A' {
            self.token = extend_hash(self.token, byte);
        } else {
            (self.token, self.punctuation) = (0, push_byte(self.punctuation, byte));
        }
        match (character, self.brackets.last_mut()) {
            (b'(' | b'[' | b'{', _) => {
                self.brackets.push(Bracket { byte, callee: self.last_word, comma_count: 0 });
            }
            (b')' | b']' | b'}', _) => drop(self.brackets.pop()),
            (b',', Some(bracket)) => bracket.comma_count += 1,
            (b'"', _) => self.quotes ^= 1,
            _ => {}
        }
        self.update_match(byte, words, hasher.features.len());

        let bracket = self.brackets.last().copied().unwrap_or_default();
        words.extend(hasher.features.iter().rev().map(|feature| match feature {
            Feature::Symbol if self.word != 0 => byte >> 5,
            Feature::Word => self.word,
            Feature::Token => self.token,
            Feature::Class => byte >> 5,
            Feature::Punctuation => self.punctuation,
            Feature::LastWord => self.last_word,
            Feature::Match => self.match_byte.unwrap_or(0),
            Feature::Callee => bracket.callee,
            Feature::Bracket => bracket.byte,
            Feature::Argument => bracket.comma_count,
            Feature::MatchLength => self.match_length.leading_zeros(),
            Feature::Quotes => self.quotes,
            Feature::Successor => self.successors.get(self.word) & 0xff,
            Feature::Successors => self.successors.get(self.word),
            _ => byte,
        }));
    }

    /// Follows the match while it predicts, and otherwise moves to the suffix's last occurrence.
    fn update_match(&mut self, byte: u32, words: &[u32], record_length: usize) {
        self.suffix = self.suffix << 8 ^ byte;
        let occurrence = self.positions.insert(self.suffix, words.len() / record_length + 2);
        (self.match_length, self.match_position) = if self.match_byte == Some(byte) {
            (self.match_length + 1, self.match_position.map(|position| position + 1))
        } else {
            (0, occurrence)
        };
        let get_byte = |position| words.get(position * record_length - 1).copied();
        self.match_byte = self.match_position.and_then(get_byte);
    }
}

impl CodeState {
    fn push(&mut self, code_byte: u8, hasher: &ContextHasher, words: &mut Vec<u32>) {
        let (byte, syntax) = (u32::from(code_byte), hasher.syntax);
        if self.header.len() < syntax.header_length {
            self.header.push(code_byte);
        }
        self.fillers.push(self.filler_key, byte);
        self.successors.push(self.token, byte);
        if self.immediates > 0 {
            // The record of an unfinished instruction is replaced.
            words.truncate(words.len() - hasher.features.len());
            self.immediates -= u32::from(byte < 0x80);
            self.operand = extend_hash(self.operand, byte);
        } else {
            (self.opcode, self.token, self.operand) = (code_byte, 0, 0);
            self.immediates = count_immediates(code_byte);
            self.function_index += u32::from(syntax.size_marker == Some(code_byte));
            // `end` opens a block, which `block`, `loop` or `if` closes.
            let depth_change = i32::from(byte == 0x0b) - i32::from((0x02..=0x04).contains(&byte));
            self.block_depth = self.block_depth.wrapping_add_signed(depth_change);
        }
        self.token = extend_hash(self.token, byte);
        let opcode = u32::from(self.opcode);
        if self.immediates == 0 {
            self.slots.pop();
            let indices = 0..syntax.count_operands(self.opcode, code_byte, &self.header).into();
            self.slots.extend(indices.rev().map(|index: u32| byte << 10 ^ opcode << 2 ^ index));
        }

        let get_slot = |depth| self.slots.iter().nth_back(depth).copied().unwrap_or(0);
        let pending_token = if self.immediates > 0 { self.token } else { 0 };
        self.filler_key = get_slot(0) ^ pending_token << 9;
        words.extend(hasher.features.iter().rev().map(|feature| match feature {
            Feature::Token => self.token,
            Feature::Opcode => opcode,
            Feature::Slot => get_slot(0),
            Feature::PendingToken => pending_token,
            Feature::SlotOpcode => get_slot(0) & 0x3ff,
            Feature::PendingOpcode => opcode * u32::from(self.immediates > 0),
            Feature::Immediates => self.immediates,
            Feature::Operand => self.operand,
            Feature::NextSlot => get_slot(1),
            Feature::StackDepth => self.slots.len() as u32,
            Feature::Successor => self.successors.get(self.token) & 0xff,
            Feature::Successors => self.successors.get(self.token),
            Feature::Filler => self.fillers.get(self.filler_key) & 0xff,
            Feature::Fillers => self.fillers.get(self.filler_key),
            Feature::LastCall => self.successors.get(0x10) & 0xff,
            Feature::LastRead => self.successors.get(0x20),
            Feature::LastWrite => self.successors.get(0x21),
            Feature::Function => self.function_index,
            Feature::BlockDepth => self.block_depth,
            _ => byte,
        }));
    }
}

fn extend_hash(hash: u32, byte: u32) -> u32 {
    hash.wrapping_mul(TOKEN_MULTIPLIER) ^ byte
}

/// Shifts `byte` in, so that the bits that a context hash keeps hold the last two bytes.
fn push_byte(bytes: u32, byte: u32) -> u32 {
    bytes << (HASH_BITS / 2) ^ byte
}
