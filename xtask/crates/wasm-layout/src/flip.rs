//! Rewrites single instructions and statements into an equivalent form.

use super::effects::{are_independent, find_operands_start};
use super::instruction::{Instruction, Signatures, op};

/// Rewrites `code[index]` into its other form, if it has one. The end of a statement changes
/// places with the statement before it. Returns the index of the first instruction that changed.
pub fn flip_instruction(
    code: &mut [Instruction],
    index: usize,
    signatures: &Signatures,
) -> Option<usize> {
    let (operand, opcode) = (code[index.checked_sub(1)?], code[index].opcode);
    let constant = (operand.opcode == op::CONST).then_some(operand.immediate as i32);
    let (opcode, constant) = match (opcode, constant) {
        (op::LOCAL_TEE | op::EQZ, _) => {
            code[index].is_expanded = true;
            return Some(index);
        }
        (op::END, _) => return swap_arms(code, index),
        _ if code[index].count_statement_operands(signatures).is_some() => {
            return swap_statements(code, index + 1, signatures);
        }
        (op::SELECT, _) => {
            let negation = negate_comparison(operand.opcode)?;
            let condition_start = find_operands_start(code, index, 1, signatures)?;
            let start = swap_operands(code, condition_start, signatures)?;
            code[index - 1].opcode = negation;
            return Some(start);
        }
        (op::EQ | op::NE | op::ADD | op::MUL | op::AND..=op::XOR, None) => {
            return swap_operands(code, index, signatures);
        }
        (_, None) if op::ORDERINGS.contains(&opcode) => {
            let start = swap_operands(code, index, signatures)?;
            // `<` and `>` differ in one bit, as do `<=` and `>=`.
            code[index].opcode ^= op::LT ^ op::GT;
            return Some(start);
        }
        (op::ADD, Some(constant)) => (op::SUB, constant.wrapping_neg()),
        (op::SUB, Some(constant)) => (op::ADD, constant.wrapping_neg()),
        (op::SHL, Some(constant)) => (op::MUL, 1i32.wrapping_shl(constant as u32)),
        _ => return change_strictness(code, index),
    };
    code[index].opcode = opcode;
    code[index - 1].immediate = constant.into();
    Some(index - 1)
}

/// Makes every comparison with a constant `<` or `>=`, because fewer opcodes pack smaller.
pub fn normalize_comparisons(code: &mut [Instruction]) {
    for index in 1..code.len() {
        if (op::GT..op::GE).contains(&code[index].opcode) {
            change_strictness(code, index);
        }
    }
}

fn negate_comparison(opcode: u8) -> Option<u8> {
    match opcode {
        op::EQ | op::NE => Some(opcode ^ op::EQ ^ op::NE),
        _ => op::ORDERINGS.contains(&opcode).then_some(opcode ^ op::LT ^ op::GE),
    }
}

/// Rewrites `x > 4` as `x >= 5`, and so on.
fn change_strictness(code: &mut [Instruction], index: usize) -> Option<usize> {
    let [.., constant, comparison] = &mut code[..=index] else { return None };
    if constant.opcode != op::CONST || !op::ORDERINGS.contains(&comparison.opcode) {
        return None;
    }
    let is_unsigned = comparison.opcode % 2 == 1;
    let step = if (op::GT..op::GE).contains(&comparison.opcode) { 1 } else { -1 };
    constant.immediate = if is_unsigned {
        (constant.immediate as u32).checked_add_signed(step)? as i32
    } else {
        (constant.immediate as i32).checked_add(step)?
    }
    .into();
    comparison.opcode ^= op::LT ^ op::LE;
    Some(index - 1)
}

/// Swaps the two expressions before `end`, unless one affects the other. Returns their start.
fn swap_operands(code: &mut [Instruction], end: usize, signatures: &Signatures) -> Option<usize> {
    let middle = find_operands_start(code, end, 1, signatures)?;
    let start = find_operands_start(code, middle, 1, signatures)?;
    swap_if_independent(&mut code[start..end], middle - start, signatures).then_some(start)
}

/// Swaps the two statements before `end`, unless one affects the other. Returns their start.
fn swap_statements(code: &mut [Instruction], end: usize, signatures: &Signatures) -> Option<usize> {
    let find_start = |end: usize| {
        let last = end.checked_sub(1)?;
        find_operands_start(
            code,
            last,
            code[last].count_statement_operands(signatures)?,
            signatures,
        )
    };
    let middle = find_start(end)?;
    let start = find_start(middle)?;
    swap_if_independent(&mut code[start..end], middle - start, signatures).then_some(start)
}

fn swap_if_independent(code: &mut [Instruction], middle: usize, signatures: &Signatures) -> bool {
    let (first, second) = code.split_at(middle);
    let is_independent = are_independent(first, second, signatures);
    if is_independent {
        code.rotate_left(middle);
    }
    is_independent
}

/// Swaps the arms of the `if` that ends at `end`, and negates its comparison. Returns the index of that.
fn swap_arms(code: &mut [Instruction], end: usize) -> Option<usize> {
    let (mut depth, mut middle) = (0, None);
    let start = (0..end).rfind(|&index| {
        match code[index].opcode {
            op::END => depth += 1,
            op::ELSE if depth == 0 => middle = Some(index),
            opcode => depth -= i32::from(op::BLOCKS.contains(&opcode)),
        }
        depth < 0
    })?;
    let middle = middle?;
    code[start - 1].opcode = negate_comparison(code[start - 1].opcode)?;
    code[middle..end].rotate_left(1);
    code[start + 1..end].rotate_left(middle - start - 1);
    Some(start - 1)
}
