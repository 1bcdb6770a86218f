//! Rewrites single instructions into an equivalent form.

use super::instruction::{Instruction, Signatures, op};

/// Rewrites `code[index]` into its other form, if it has one. Only it and its operands change.
/// Returns the index of the first instruction that changed.
pub fn flip_instruction(
    code: &mut [Instruction],
    index: usize,
    signatures: &Signatures,
) -> Option<usize> {
    let (operand, opcode) = (code[index.checked_sub(1)?], code[index].opcode);
    let constant = (operand.opcode == op::CONST).then_some(operand.immediate as i32);
    let (opcode, constant) = match (opcode, constant) {
        (op::SELECT, _) => {
            let negation = negate_comparison(operand.opcode)?;
            let condition_start = find_expression_start(code, index, signatures)?;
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

/// Returns the start of the expression that ends just before `end`.
fn find_expression_start(
    code: &[Instruction],
    end: usize,
    signatures: &Signatures,
) -> Option<usize> {
    let (mut start, mut missing_count) = (end, 1);
    while missing_count > 0 {
        start = start.checked_sub(1)?;
        missing_count = missing_count - 1 + code[start].count_operands(signatures)?;
    }
    Some(start)
}

/// Swaps the two expressions before `end`, unless one affects the other. Returns their start.
fn swap_operands(code: &mut [Instruction], end: usize, signatures: &Signatures) -> Option<usize> {
    let middle = find_expression_start(code, end, signatures)?;
    let start = find_expression_start(code, middle, signatures)?;
    let conflicts =
        |&a: &Instruction| code[middle..end].iter().any(|&b| a.affects(b) || b.affects(a));
    if code[start..middle].iter().any(conflicts) {
        return None;
    }
    code[start..end].rotate_left(middle - start);
    Some(start)
}
