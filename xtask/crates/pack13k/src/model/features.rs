//! The kinds of section, and the features that a context may use in each.

use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum SectionKind {
    Script,
    /// A module up to the end of its code section.
    Code,
    Data,
    /// An image at one byte a pixel, row by row.
    Pixels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    Byte,
    /// Hash of the current run of bytes from `A` up, or of the instruction as far as it has been read.
    Token,
    /// The byte's high bits.
    Class,
    /// The last two bytes below `A`.
    Punctuation,
    /// The byte that last followed the current word or instruction.
    Successor,
    /// The last two such bytes.
    Successors,

    /// Hash of the current identifier or number, otherwise zero.
    Word,
    /// Hash of the last word that is complete.
    LastWord,
    /// Within a word the byte's class, otherwise the byte.
    Symbol,
    /// The innermost open bracket.
    Bracket,
    /// The last word before that bracket.
    Callee,
    /// The number of commas since that bracket.
    Argument,
    /// The parity of the number of double quotes.
    Quotes,
    /// The byte that followed an earlier occurrence of the last four bytes.
    Match,
    /// The logarithm of the number of bytes that this occurrence has predicted.
    MatchLength,

    /// Position of the next byte, divided by 64.
    Block,
    /// Position of the next byte, divided by 256.
    Page,
    /// Position of the next byte within a row.
    Column,

    Opcode,
    /// Hash of the immediates alone, so that a load can learn from a store.
    Operand,
    /// Number of immediates that are still to come.
    Immediates,
    /// The opcode while immediates are still to come, otherwise zero.
    PendingOpcode,
    /// The token while immediates are still to come, otherwise zero.
    PendingToken,
    /// The operand slot that is being filled: its index, and its consumer's opcode and last byte.
    Slot,
    /// The slot without that last byte.
    SlotOpcode,
    /// The slot below it on the stack.
    NextSlot,
    /// Number of open slots.
    StackDepth,
    /// The byte that last came at this point of this slot.
    Filler,
    /// The last two such bytes.
    Fillers,
    /// The index of the last function called.
    LastCall,
    /// The last two locals that were read.
    LastRead,
    /// The last two locals that were set.
    LastWrite,
    /// Number of functions so far.
    Function,
    /// Number of open blocks, plus one for each function so far.
    BlockDepth,
}

impl SectionKind {
    pub const ALL: [Self; 4] = [Self::Script, Self::Code, Self::Data, Self::Pixels];

    /// Returns the features that a record can hold, from its last word to its first.
    pub fn get_features(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Script => &[
                Byte,
                Symbol,
                Word,
                Token,
                Class,
                Punctuation,
                LastWord,
                Match,
                Callee,
                Bracket,
                Argument,
                MatchLength,
                Quotes,
                Successor,
                Successors,
            ],
            Self::Data | Self::Pixels => &[Byte, Token, Class, Block, Column, Page],
            Self::Code => &[
                Byte,
                Token,
                Opcode,
                Slot,
                PendingToken,
                SlotOpcode,
                PendingOpcode,
                Immediates,
                Operand,
                NextSlot,
                StackDepth,
                Successor,
                Successors,
                Filler,
                Fillers,
                LastCall,
                LastRead,
                LastWrite,
                Function,
                BlockDepth,
            ],
        }
    }

    /// Returns the features of a record that holds `used` and those that the page always computes.
    pub(crate) fn select_features(self, used: impl Iterator<Item = Feature>) -> Vec<Feature> {
        let used: Vec<_> = used.chain([Feature::Byte, Feature::Page]).collect();
        self.get_features().iter().copied().filter(|feature| used.contains(feature)).collect()
    }
}
