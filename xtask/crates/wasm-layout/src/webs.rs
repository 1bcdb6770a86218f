//! Liveness analysis. A web is a maximal set of writes and reads of one local that values connect.
//! Two webs may share a local unless they interfere, as in register allocation.

use super::instruction::{Instruction, op};
use anyhow::Result;
use petgraph::unionfind::UnionFind;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Default)]
pub struct Web {
    /// The local that the original function uses.
    pub local: usize,
    /// Indices of its instructions, in ascending order.
    pub instructions: Vec<usize>,
    /// Whether it reads the local's initial value: an argument, or zero.
    pub is_live_on_entry: bool,
    /// The webs that it interferes with.
    pub neighbors: BTreeSet<usize>,
}

/// Returns the webs of a function, in the order of their first instructions.
pub fn find_webs(module: &[u8], code: &[Instruction], local_count: usize) -> Result<Vec<Web>> {
    let successors = find_successors(module, code)?;
    let live = find_live_locals(code, &successors, local_count);
    let get_live_locals = |index: usize| {
        let flags = &live[index];
        (0..local_count).filter(move |&local| flags[local])
    };

    // There is an element for each local before each instruction, and one for each write.
    let get_element = |index: usize, local: usize| index * (local_count + 1) + local;
    let get_element_after = |index: usize, local: usize| {
        let is_written = get_written_local(code[index]) == Some(local);
        get_element(index, if is_written { local_count } else { local })
    };
    let mut sets = UnionFind::new(get_element(code.len(), 0));
    for (index, successors) in successors.iter().enumerate() {
        for &successor in successors {
            for local in get_live_locals(successor) {
                sets.union(get_element_after(index, local), get_element(successor, local));
            }
        }
    }

    let (mut webs, mut web_indices) = (Vec::<Web>::new(), HashMap::new());
    for (index, instruction) in code.iter().enumerate() {
        let Some(local) = instruction.get_local() else { continue };
        let set = sets.find_mut(get_element_after(index, local));
        let web_index = *web_indices.entry(set).or_insert_with(|| {
            webs.push(Web { local, ..Web::default() });
            webs.len() - 1
        });
        webs[web_index].instructions.push(index);
    }

    let get_web = |element| web_indices[&sets.find(element)];
    let entry_webs: Vec<_> =
        get_live_locals(0).map(|local| get_web(get_element(0, local))).collect();
    let mut pairs = Vec::new();
    for &web in &entry_webs {
        webs[web].is_live_on_entry = true;
        pairs.extend(entry_webs.iter().map(|&other| (web, other)));
    }
    for (index, &instruction) in code.iter().enumerate() {
        if get_written_local(instruction).is_some() {
            let web = get_web(get_element(index, local_count));
            let live_after = get_live_locals(index + 1);
            pairs.extend(live_after.map(|local| (web, get_web(get_element(index + 1, local)))));
        }
    }
    for (a, b) in pairs.into_iter().filter(|(a, b)| a != b) {
        webs[a].neighbors.insert(b);
        webs[b].neighbors.insert(a);
    }
    Ok(webs)
}

fn get_written_local(instruction: Instruction) -> Option<usize> {
    instruction.get_local().filter(|_| instruction.opcode != op::LOCAL_GET)
}

/// Returns, for each instruction, which locals are live before it.
fn find_live_locals(
    code: &[Instruction],
    successors: &[Vec<usize>],
    local_count: usize,
) -> Vec<Vec<bool>> {
    let mut live = vec![vec![false; local_count]; code.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (index, instruction) in code.iter().enumerate().rev() {
            for local in 0..local_count {
                let is_live = if instruction.get_local() == Some(local) {
                    instruction.opcode == op::LOCAL_GET
                } else {
                    successors[index].iter().any(|&successor| live[successor][local])
                };
                has_changed |= std::mem::replace(&mut live[index][local], is_live) != is_live;
            }
        }
    }
    live
}

/// Returns, for each instruction, the instructions that may run next.
fn find_successors(module: &[u8], code: &[Instruction]) -> Result<Vec<Vec<usize>>> {
    struct Block {
        loop_start: Option<usize>,
        /// An `if` whose `else` has not been reached.
        open_if: Option<usize>,
        /// The instructions that jump to its end.
        exits: Vec<usize>,
    }
    let mut successors = vec![Vec::new(); code.len()];
    let mut blocks = vec![Block { loop_start: None, open_if: None, exits: Vec::new() }];
    for (index, instruction) in code.iter().enumerate() {
        let opcode = instruction.opcode;
        let is_terminator =
            matches!(opcode, op::UNREACHABLE | op::ELSE | op::BR | op::BR_TABLE | op::RETURN);
        if !is_terminator && index + 1 < code.len() {
            successors[index].push(index + 1);
        }
        for depth in instruction.get_branch_depths(module)? {
            let target = blocks.iter_mut().nth_back(depth as usize).expect("the code is valid");
            match target.loop_start {
                Some(start) => successors[index].push(start),
                None => target.exits.push(index),
            }
        }
        if op::BLOCKS.contains(&opcode) {
            let (loop_start, open_if) =
                ((opcode == op::LOOP).then_some(index), (opcode == op::IF).then_some(index));
            blocks.push(Block { loop_start, open_if, exits: Vec::new() });
        } else if opcode == op::ELSE {
            let block = blocks.last_mut().expect("the code is valid");
            successors[block.open_if.take().expect("the code is valid")].push(index + 1);
            block.exits.push(index);
        } else if opcode == op::END {
            let Block { open_if, exits, .. } = blocks.pop().expect("the code is valid");
            exits.into_iter().chain(open_if).for_each(|exit| successors[exit].push(index));
        }
    }
    Ok(successors)
}
