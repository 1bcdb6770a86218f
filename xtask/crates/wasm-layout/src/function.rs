//! One function, and the choices that leave its behavior unchanged.

use super::flip::{flip_instruction, normalize_comparisons};
use super::instruction::{Instruction, Signatures};
use super::webs::{Web, find_webs};
use anyhow::Result;
use pack13k::wasm::Body;
use std::iter::repeat_n;
use std::ops::RangeInclusive;
use wasm_encoder::Encode;
use wasmparser::{BinaryReader, FuncType};

const I32: u8 = 0x7f;

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub type_index: u32,
    pub code: Vec<Instruction>,
    pub webs: Vec<Web>,
    /// For each instruction that has another form, the instructions that flipping it changes.
    pub flip_sites: Vec<RangeInclusive<usize>>,
    parameter_count: usize,
    /// The type of each local, starting with the parameters. Any further local is an `i32`.
    local_types: Vec<u8>,
}

/// The choices for one function.
#[derive(Clone, PartialEq)]
pub struct Choices {
    /// The local of each web.
    pub locals: Vec<usize>,
    /// Whether each flip site takes its other form.
    pub flips: Vec<bool>,
}

impl Function {
    pub fn parse(
        module: &[u8],
        body: &Body,
        name: String,
        (type_index, ty): (u32, &FuncType),
        signatures: &Signatures,
    ) -> Result<Self> {
        let mut local_types = Vec::new();
        for &parameter in ty.params() {
            wasm_encoder::ValType::try_from(parameter)?.encode(&mut local_types);
        }
        let mut reader = BinaryReader::new(&module[body.range.clone()], 0);
        let _size = reader.read_var_u32()?;
        for _ in 0..reader.read_var_u32()? {
            let count = reader.read_var_u32()? as usize;
            local_types.extend(repeat_n(reader.read_u8()?, count));
        }
        let ranges = body.instructions.iter().cloned().enumerate();
        let code = ranges.map(|(index, range)| Instruction::parse(module, range, index));
        let mut code = code.collect::<Result<Vec<_>>>()?;
        normalize_comparisons(&mut code);

        let mut scratch = code.clone();
        let flip_sites = (0..code.len()).filter_map(|index| {
            let start = flip_instruction(&mut scratch, index, signatures)?;
            scratch[start..=index].copy_from_slice(&code[start..=index]);
            Some(start..=index)
        });
        let flip_sites = flip_sites.collect();
        let webs = find_webs(module, &code, local_types.len())?;
        let parameter_count = ty.params().len();
        Ok(Self { name, type_index, code, webs, flip_sites, parameter_count, local_types })
    }

    fn get_local_type(&self, local: usize) -> u8 {
        self.local_types.get(local).copied().unwrap_or(I32)
    }

    /// Returns whether `web` may use `local`, regardless of other webs.
    fn can_use_local(&self, web: &Web, local: usize) -> bool {
        let is_parameter = |local| local < self.parameter_count;
        let keeps_initial_value =
            local == web.local || !is_parameter(local) && !is_parameter(web.local);
        self.get_local_type(local) == self.get_local_type(web.local)
            && (keeps_initial_value || !web.is_live_on_entry)
    }

    /// Gives each web its `preferred` local where that is valid, and otherwise a free one.
    pub fn assign_locals(&self, preferred: &[Option<usize>]) -> Vec<usize> {
        // Only an `i32` can always find a free local, so the other webs stay where they are.
        let is_fixed = |web: &Web| {
            web.is_live_on_entry && web.local < self.parameter_count
                || self.get_local_type(web.local) != I32
        };
        let mut locals: Vec<_> =
            self.webs.iter().map(|web| is_fixed(web).then_some(web.local)).collect();
        for pass in 0..3 {
            for (index, web) in self.webs.iter().enumerate() {
                let is_free = |&local: &usize| {
                    self.can_use_local(web, local)
                        && web.neighbors.iter().all(|&neighbor| locals[neighbor] != Some(local))
                };
                locals[index] = locals[index].or_else(|| match pass {
                    0 => preferred[index].filter(is_free),
                    1 => Some(web.local).filter(is_free),
                    _ => (0..).find(is_free),
                });
            }
        }
        locals.into_iter().flatten().collect()
    }

    /// Moves a web to `local` by swapping two locals along a Kempe chain. Returns the webs that
    /// moved, or `None` and changes nothing.
    pub fn move_web(&self, locals: &mut [usize], web: usize, local: usize) -> Option<Vec<usize>> {
        let pair = [locals[web], local];
        let get_other = |local| pair[0] + pair[1] - local;
        let (mut chain, mut visited_count) = (vec![web], 0);
        while let Some(&member) = chain.get(visited_count) {
            visited_count += 1;
            let web = &self.webs[member];
            if self.get_local_type(web.local) != I32
                || !self.can_use_local(web, get_other(locals[member]))
            {
                return None;
            }
            for &neighbor in &web.neighbors {
                if pair.contains(&locals[neighbor]) && !chain.contains(&neighbor) {
                    chain.push(neighbor);
                }
            }
        }
        chain.iter().for_each(|&member| locals[member] = get_other(locals[member]));
        (pair[0] != pair[1]).then_some(chain)
    }

    /// Returns the number of locals after the parameters.
    pub fn count_declared_locals(&self, choices: &Choices) -> usize {
        let used_count = choices.locals.iter().max().map_or(0, |last| last + 1);
        used_count.saturating_sub(self.parameter_count)
    }

    /// Encodes the declaration of `count` locals.
    pub fn encode_locals(&self, count: usize) -> Vec<u8> {
        let locals = (self.parameter_count..).take(count);
        let types: Vec<_> = locals.map(|local| self.get_local_type(local)).collect();
        let runs: Vec<_> = types.chunk_by(u8::eq).collect();
        let mut bytes = Vec::new();
        runs.len().encode(&mut bytes);
        for run in runs {
            run.len().encode(&mut bytes);
            bytes.push(run[0]);
        }
        bytes
    }

    pub fn apply_choices(&self, choices: &Choices, signatures: &Signatures) -> Vec<Instruction> {
        let mut code = self.code.clone();
        for (web, &local) in self.webs.iter().zip(&choices.locals) {
            web.instructions.iter().for_each(|&index| code[index].immediate = local as i64);
        }
        for (site, _) in self.flip_sites.iter().zip(&choices.flips).filter(|(_, flip)| **flip) {
            flip_instruction(&mut code, *site.end(), signatures);
        }
        code
    }
}
