//! Finds the functions that resemble each other. They tend to pack smaller side by side.

use super::function::Function;
use std::collections::{BTreeMap, BTreeSet};

const NEIGHBOR_COUNT: usize = 8;

/// Returns, for each function, those that share the most rare pairs of instructions with it.
pub fn find_similar_functions(functions: &[Function]) -> Vec<Vec<usize>> {
    let mut users = BTreeMap::<_, BTreeSet<usize>>::new();
    for (index, function) in functions.iter().enumerate() {
        for pair in function.code.array_windows::<2>() {
            let key = pair.map(|instruction| {
                let is_local = instruction.get_local().is_some();
                (instruction.opcode, (!is_local).then_some(instruction.immediate))
            });
            users.entry(key).or_default().insert(index);
        }
    }
    let mut scores = vec![vec![0.0; functions.len()]; functions.len()];
    for users in users.values() {
        for (&a, &b) in users.iter().flat_map(|a| users.iter().map(move |b| (a, b))) {
            scores[a][b] += 1.0 / users.len() as f32 / (functions[b].code.len() as f32).sqrt();
        }
    }
    let select_neighbors = |(index, scores): (usize, Vec<f32>)| {
        let mut others: Vec<_> = (0..functions.len()).filter(|&other| other != index).collect();
        others.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        others.truncate(NEIGHBOR_COUNT);
        others
    };
    scores.into_iter().enumerate().map(select_neighbors).collect()
}
