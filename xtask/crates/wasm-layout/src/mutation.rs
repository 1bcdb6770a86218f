//! Random changes to an [`Arrangement`].

use super::function::{Choices, Function};
use super::instruction::op;
use super::{Arrangement, Code};
use fastrand::Rng;

/// A web has several locals to choose from, and a flip site only one other form.
const WEB_WEIGHT: usize = 3;

/// A choice within one function.
#[derive(Clone, Copy)]
pub enum Site {
    Flip(usize),
    Web(usize),
}

impl Function {
    /// Returns the sites at the instructions whose original index passes `is_included`. Those with
    /// more values occur more often.
    pub fn list_sites(&self, is_included: impl Fn(usize) -> bool) -> Vec<Site> {
        let flips =
            (0..self.flip_sites.len()).filter(|&site| is_included(*self.flip_sites[site].end()));
        let webs = (0..self.webs.len())
            .filter(|&web| self.webs[web].instructions.iter().all(|&index| is_included(index)));
        flips.map(Site::Flip).chain(webs.flat_map(|web| [Site::Web(web); WEB_WEIGHT])).collect()
    }

    /// Gives `site` another value, if it finds a valid one.
    pub fn mutate_site(&self, choices: &mut Choices, site: Site, random: &mut Rng) {
        match site {
            Site::Flip(site) => choices.flips[site] ^= true,
            Site::Web(web) => {
                let local = random.usize(..=choices.locals.iter().max().map_or(0, |last| last + 1));
                self.move_web(&mut choices.locals, web, local);
            }
        }
    }
}

impl Code {
    /// Gives one form to all the flip sites with the opcode and the constant of a random one.
    pub(crate) fn flip_alike_sites(&self, choices: &mut [Choices], random: &mut Rng) {
        let mut sites = Vec::new();
        for (function, choices) in self.functions.iter().zip(choices) {
            for (site, is_flipped) in function.flip_sites.iter().zip(&mut choices.flips) {
                let [operand, instruction] = [1, 0].map(|back| function.code[site.end() - back]);
                if operand.opcode == op::CONST && instruction.opcode > op::CONST {
                    sites.push(((instruction.opcode, operand.immediate), is_flipped));
                }
            }
        }
        if let Some(index) = random.choice(0..sites.len()) {
            let (class, is_flipped) = (sites[index].0, !*sites[index].1);
            sites.into_iter().filter(|site| site.0 == class).for_each(|site| *site.1 = is_flipped);
        }
    }

    /// Returns `arrangement` with `count` random mutations, for testing that none changes behavior.
    pub fn shuffle(
        &self,
        arrangement: &Arrangement,
        count: usize,
        random: &mut Rng,
    ) -> Arrangement {
        let mut arrangement = arrangement.clone();
        move_random_run(&mut arrangement.order, random);
        self.flip_alike_sites(&mut arrangement.choices, random);
        for _ in 0..count {
            let index = random.usize(..self.functions.len());
            let function = &self.functions[index];
            if let Some(site) = random.choice(function.list_sites(|_| true)) {
                function.mutate_site(&mut arrangement.choices[index], site, random);
            }
        }
        arrangement
    }
}

/// Removes one element, or a few adjacent ones, at random.
fn remove_random_run<T>(order: &mut Vec<T>, random: &mut Rng) -> Vec<T> {
    let start = random.choice(0..order.len()).unwrap_or(0);
    let end = order.len().min(start + 1 + random.usize(..4) * random.usize(..3));
    order.drain(start..end).collect()
}

/// Moves one element, or a few adjacent ones, to a random position.
pub fn move_random_run<T>(order: &mut Vec<T>, random: &mut Rng) {
    let moved = remove_random_run(order, random);
    let destination = random.usize(..=order.len());
    order.splice(destination..destination, moved);
}

/// Moves a few adjacent functions next to one that resembles the first of them.
pub fn move_run_to_similar(
    order: &mut Vec<usize>,
    similar_functions: &[Vec<usize>],
    random: &mut Rng,
) {
    let moved = remove_random_run(order, random);
    let neighbor = moved.first().and_then(|&first| random.choice(&similar_functions[first]));
    let position = order.iter().position(|function| Some(function) == neighbor);
    let destination = position.map_or(0, |position| position + random.usize(..2));
    order.splice(destination..destination, moved);
}
