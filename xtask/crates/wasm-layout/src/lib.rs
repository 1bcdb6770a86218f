//! Chooses among equivalent forms of a module for the one that packs smallest: the addresses of its
//! data, the order of its functions and types, the locals of its values, the form of single
//! instructions, and the order of independent statements.

mod effects;
mod flip;
mod function;
mod instruction;
pub mod memory;
mod mutation;
mod search;
mod similarity;
mod stored;
mod webs;

pub use search::tune_layout;
pub use stored::Layout;

use anyhow::Result;
use function::{Choices, Function};
use instruction::{Instruction, op};
use pack13k::TYPE_CYCLE_LENGTH;
use pack13k::attribution::Mapping;
use pack13k::wasm::{self, SectionId};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{Encode, FunctionSection, Module, RawSection, Section, TypeSection};
use wasmparser::{FuncType, Parser, ValType, Validator, WasmFeatures};

/// A module, disassembled for rewriting.
#[derive(Clone)]
pub struct Code {
    module: Vec<u8>,
    /// Sorted by name.
    functions: Vec<Function>,
    /// The index in `module` of each of `functions`.
    function_indices: Vec<usize>,
    /// For each function, the source function of each instruction.
    sources: Vec<Vec<String>>,
    signatures: Vec<(usize, usize)>,
    types: TypeSection,
    /// The index in `types` of each type of `module`.
    type_indices: Vec<u32>,
}

/// A value for every choice in one [`Code`].
#[derive(Clone, PartialEq)]
pub struct Arrangement {
    /// Indices into `Code::functions`.
    order: Vec<usize>,
    choices: Vec<Choices>,
}

/// A rewritten module.
pub struct Arranged {
    pub bytes: Vec<u8>,
    placements: Vec<Placement>,
}

/// Where one instruction went.
struct Placement {
    old_offset: usize,
    /// Offset from the start of the code section's contents.
    new_offset: usize,
}

impl Arranged {
    /// Returns the origin of each instruction, given the origin of each byte of the original module.
    pub fn map_origins(&self, old_origins: &[usize]) -> Vec<Mapping> {
        let map = |placement: &Placement| Mapping {
            offset: placement.new_offset,
            origin: old_origins[placement.old_offset],
        };
        self.placements.iter().map(map).collect()
    }
}

impl Code {
    /// Disassembles `module`, which has no custom sections. A [`Layout`] is keyed by the results of `get_function_name`, which
    /// takes a function's index, and of `get_source_name`, which takes an instruction's offset.
    ///
    /// # Errors
    /// The module is invalid, or uses exceptions, tail calls or GC types.
    pub fn parse(
        module: &[u8],
        get_function_name: impl Fn(usize) -> String,
        get_source_name: impl Fn(usize) -> String,
    ) -> Result<Self> {
        let validated = Validator::new_with_features(WasmFeatures::WASM2).validate_all(module)?;
        let validated = validated.as_ref();
        let signatures: Vec<_> = (0..validated.function_count())
            .map(|index| validated[validated.core_function_at(index)].unwrap_func())
            .map(|ty| (ty.params().len(), ty.results().len()))
            .collect();
        let old_types = wasm::parse_types(module)?;
        let import_count = wasm::count_imported_functions(module)?;
        let bodies =
            wasm::parse_bodies(module)?.into_iter().zip(wasm::parse_function_types(module)?);
        let mut functions = Vec::new();
        for (index, (body, type_index)) in (import_count..).zip(bodies) {
            let (name, ty) =
                (get_function_name(index), (type_index, &old_types[type_index as usize]));
            functions.push((index, Function::parse(module, &body, name, ty, &signatures)?));
        }
        functions.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        let (function_indices, functions): (_, Vec<_>) = functions.into_iter().unzip();
        let get_sources = |function: &Function| {
            function.code.iter().map(|instruction| get_source_name(instruction.offset)).collect()
        };
        let sources = functions.iter().map(get_sources).collect();
        let (types, type_indices) = sort_types(&old_types)?;
        let module = module.into();
        Ok(Self { module, functions, function_indices, sources, signatures, types, type_indices })
    }

    /// Returns the new index of each function and type.
    fn assign_indices(&self, order: &[usize]) -> Indices<'_> {
        let import_count = self.signatures.len() - order.len();
        let mut functions: Vec<_> = (0..self.signatures.len() as u32).collect();
        for (new_index, &function) in (import_count as u32..).zip(order) {
            functions[self.function_indices[function]] = new_index;
        }
        Indices { functions, types: &self.type_indices }
    }

    /// Declaring the same number of locals in every function is cheaper than declaring few.
    fn count_declared_locals(&self, choices: &[Choices]) -> usize {
        let counts = self.functions.iter().zip(choices);
        counts.map(|(function, choices)| function.count_declared_locals(choices)).max().unwrap_or(0)
    }

    /// Returns the instructions of `function` as they are in the new module.
    fn rewrite_function(
        &self,
        function: usize,
        choices: &Choices,
        indices: &Indices,
    ) -> Vec<Instruction> {
        let mut code = self.functions[function].apply_choices(choices, &self.signatures);
        for instruction in &mut code {
            let old_index = instruction.immediate as usize;
            instruction.immediate = match instruction.opcode {
                op::CALL | op::REF_FUNC => indices.functions[old_index].into(),
                op::CALL_INDIRECT => indices.types[old_index].into(),
                _ => instruction.immediate,
            };
        }
        code
    }

    /// Assembles the module.
    pub fn arrange(&self, arrangement: &Arrangement) -> Result<Arranged> {
        let Arrangement { order, choices } = arrangement;
        let (mut indices, local_count) =
            (self.assign_indices(order), self.count_declared_locals(choices));
        let (mut declarations, mut code) = (FunctionSection::new(), Vec::new());
        let mut placements = Vec::new();
        order.len().encode(&mut code);
        for &index in order {
            let (function, first_placement) = (&self.functions[index], placements.len());
            let mut body = function.encode_locals(local_count);
            for instruction in self.rewrite_function(index, &choices[index], &indices) {
                placements
                    .push(Placement { old_offset: instruction.offset, new_offset: body.len() });
                instruction.encode(&self.module, &mut body);
            }
            declarations.function(indices.types[function.type_index as usize]);
            // If every size takes two bytes, the code that restores them is shorter.
            match body.len() {
                size @ ..0x80 => code.extend([size as u8 | 0x80, 0]),
                size => size.encode(&mut code),
            }
            placements[first_placement..].iter_mut().for_each(|new| new.new_offset += code.len());
            code.extend(body);
        }

        // Reencoding updates the indices in the imports, the exports and the tables.
        let mut reencoded = Module::new();
        indices.parse_core_module(&mut reencoded, Parser::new(0), &self.module)?;
        let code = RawSection { id: SectionId::Code as u8, data: &code };
        let sections = [&self.types as &dyn Section, &declarations, &code];
        Ok(Arranged { bytes: wasm::replace_sections(reencoded.as_slice(), &sections)?, placements })
    }
}

/// Orders the types so that the page can compute from a type's index the operand count of a call.
/// Returns them, and the new index of each old one.
fn sort_types(old_types: &[FuncType]) -> Result<(TypeSection, Vec<u32>)> {
    let create_type = |index| {
        let results = (index < TYPE_CYCLE_LENGTH).then_some(ValType::I32);
        FuncType::new(vec![ValType::I32; index % TYPE_CYCLE_LENGTH], results)
    };
    let mut types: Vec<_> = (0..2 * TYPE_CYCLE_LENGTH).map(create_type).collect();
    let others: Vec<_> = old_types.iter().filter(|ty| !types.contains(ty)).cloned().collect();
    types.extend(others);
    let mut section = TypeSection::new();
    for ty in &types {
        section.ty().func_type(&ty.clone().try_into()?);
    }
    let find_index = |old| types.iter().position(|ty| ty == old).map(|index| index as u32);
    Ok((section, old_types.iter().filter_map(find_index).collect()))
}

/// The new index of each function and of each type.
struct Indices<'a> {
    functions: Vec<u32>,
    types: &'a [u32],
}

impl Reencode for Indices<'_> {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, old_index: u32) -> Result<u32, Error> {
        Ok(self.functions[old_index as usize])
    }

    fn type_index(&mut self, old_index: u32) -> Result<u32, Error> {
        Ok(self.types[old_index as usize])
    }
}
