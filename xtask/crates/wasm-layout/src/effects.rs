//! Decides whether two pieces of straight-line code may change places. Traps are assumed not to occur.

use super::instruction::{Instruction, Signatures, op};
use std::ops::Range;

/// The bytes that each load and store accesses, by its opcode's distance from the first load's.
const ACCESS_LENGTHS: [u8; 23] =
    [4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 4, 8, 4, 8, 1, 2, 1, 2, 4];

#[derive(PartialEq)]
enum Location {
    Local(usize),
    /// Offsets from the value of a local, or from zero.
    Memory {
        base: Option<usize>,
        offsets: Range<i64>,
    },
    AnyMemory,
}

struct Access {
    location: Location,
    is_write: bool,
}

/// Returns the start of the `count` expressions that end just before `end`.
pub fn find_operands_start(
    code: &[Instruction],
    end: usize,
    count: usize,
    signatures: &Signatures,
) -> Option<usize> {
    let (mut start, mut missing_count) = (end, count);
    while missing_count > 0 {
        start = start.checked_sub(1)?;
        missing_count = missing_count - 1 + code[start].count_operands(signatures)?;
    }
    Some(start)
}

/// Returns whether neither of two expressions or statements writes what the other accesses.
pub fn are_independent(
    first: &[Instruction],
    second: &[Instruction],
    signatures: &Signatures,
) -> bool {
    let list_accesses =
        |code| (0..<[_]>::len(code)).filter_map(move |index| find_access(code, index, signatures));
    // If a base local changes between two accesses, then the accesses to that local conflict.
    !list_accesses(first).any(|a| {
        list_accesses(second)
            .any(|b| (a.is_write || b.is_write) && a.location.may_overlap(&b.location))
    })
}

fn find_access(code: &[Instruction], index: usize, signatures: &Signatures) -> Option<Access> {
    let Instruction { opcode, immediate, .. } = code[index];
    if let Some(local) = code[index].get_local() {
        return Some(Access {
            location: Location::Local(local),
            is_write: opcode != op::LOCAL_GET,
        });
    }
    if opcode == op::CALL {
        return Some(Access { location: Location::AnyMemory, is_write: true });
    }
    let length = ACCESS_LENGTHS.get(usize::from(opcode.checked_sub(*op::LOADS.start())?))?;
    let is_write = op::STORES.contains(&opcode);
    let address_end = find_operands_start(code, index, is_write.into(), signatures)?;
    let address = code[address_end - 1];
    let get_offsets = |start| start..start + i64::from(*length);
    let location = match address.opcode {
        op::LOCAL_GET => {
            Location::Memory { base: address.get_local(), offsets: get_offsets(immediate) }
        }
        op::CONST => {
            let start = i64::from(address.immediate as u32) + immediate;
            Location::Memory { base: None, offsets: get_offsets(start) }
        }
        _ => Location::AnyMemory,
    };
    Some(Access { location, is_write })
}

impl Location {
    fn may_overlap(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Local(_), _) | (_, Self::Local(_)) => self == other,
            (Self::Memory { base, offsets: a }, Self::Memory { base: other_base, offsets: b }) => {
                base != other_base || a.start < b.end && b.start < a.end
            }
            _ => true,
        }
    }
}
